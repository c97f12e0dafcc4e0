"""The package. Beam's --setup_file stages it for remote workers."""

from setuptools import find_packages, setup

SEARCH = ["bm25s>=0.3", "PyStemmer>=3"]
EXTRAS = {
    "s3": ["apache-beam[aws]", "s3fs>=2025.9"],
    "gcp": ["apache-beam[gcp]", "gcsfs>=2025.9"],
    "azure": ["adlfs>=2025.8", "apache-beam[azure]"],
    "dask": ["apache-beam[dask]"],
    "yaml": ["apache-beam[yaml]"],
    "ocr": ["langcodes>=3.5.1", "pillow>=10.3", "tesserocr>=2.8"],
    "pandas": ["pandas"],
    "tokenizers": ["tokenizers>=0.20"],
    "qa": [*SEARCH, "torch>=2.7", "transformers>=5"],
}
# What `make test` and `make lint` need.
EXTRAS["dev"] = [
    *EXTRAS["pandas"],
    *EXTRAS["tokenizers"],
    *SEARCH,
    "cmarkgfm",
    "duckdb",
    "hypothesis",
    "import-linter",
    "markdown-it-py",
    "mypy",
    "polars",
    "pytest",
    "rapidfuzz",
    "reportlab",
    "ruff",
    "types-lxml",
    "types-tqdm",
]
# What `make test-all` adds.
EXTRAS["test-all"] = [
    *EXTRAS["dev"],
    *EXTRAS["s3"],
    *EXTRAS["dask"],
    *EXTRAS["yaml"],
    *EXTRAS["qa"],
    *EXTRAS["ocr"],
    "adlfs",
    "build",
    "datasets",
    "gcp-storage-emulator>=2026.7",
    "gcsfs",
    "moto[server]",
    "playwright",
    "setuptools>=77",
]

setup(
    name="docbeam",
    version="0.2.0",
    description="HTML, XML and PDF to Parquet datasets of text, passages, tables and figures",
    license="Apache-2.0",
    python_requires=">=3.11",
    packages=find_packages(include=["beam_jobs*", "schemas*", "transforms*"]),
    package_data={"": ["py.typed", "*.npz", "*.toml", "*.css", "*.js", "*.html"]},
    install_requires=[
        "aiohttp>=3.11",
        "apache-beam>=2.79",
        "backports.zstd>=1; python_version < '3.14'",
        "brotli>=1.2",
        "chardet>=7.8",
        "fastwarc>=2.1",
        "fsspec>=2025.9",
        "isal>=1.7",
        "jinja2>=3.1",
        "loky>=3.5",
        "lxml>=6",
        "numpy>=2",
        "opencv-python-headless>=4.10",
        "pdfminer.six>=20250506",
        "pyarrow>=18",
        "pycld2>=0.42",
        "pypdfium2>=5.5",
        "scikit-learn>=1.7",
        "selectolax>=1.0.2",
        "tqdm>=4.66",
        "w3lib>=2.6",
    ],
    extras_require=EXTRAS,
    entry_points={"console_scripts": ["docbeam = beam_jobs.cli:main"]},
)
