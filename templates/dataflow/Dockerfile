# One image serves as the template's launcher and as the workers' SDK container.
# Build it from the checkout's root: docker build -f templates/dataflow/Dockerfile .
ARG BEAM_VERSION=2.79.0
FROM gcr.io/dataflow-templates-base/python311-template-launcher-base AS launcher
FROM apache/beam_python3.11_sdk:${BEAM_VERSION}
ARG BEAM_VERSION

COPY --from=launcher /opt/google/dataflow/python_template_launcher /opt/google/dataflow/python_template_launcher

# One package for each language of --ocr-languages.
ARG OCR_DATA="tesseract-ocr-eng"
RUN apt-get update && apt-get install -y --no-install-recommends ${OCR_DATA} && rm -r /var/lib/apt/lists

WORKDIR /template
COPY setup.py pyproject.toml LICENSE source/
COPY beam_jobs source/beam_jobs
COPY schemas source/schemas
COPY transforms source/transforms
RUN pip install --no-cache-dir "./source[gcp,ocr]" "apache-beam==${BEAM_VERSION}" && rm -r source
COPY templates/dataflow/main.py main.py

ENV FLEX_TEMPLATE_PYTHON_PY_FILE=/template/main.py
# The runner starts a process for each core.
ENV OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
