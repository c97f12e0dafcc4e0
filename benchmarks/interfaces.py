"""Time each format through the command, the Python function and the PTransforms. Linux only.

    python -m benchmarks.interfaces

The documents are those of examples/, with their bodies repeated. Each run is a process of its own,
so its CPU time includes start-up and the PDF reader; its memory is that of its largest process.
"""

import io
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pypdfium2

EXAMPLES = Path(__file__).parent.parent / "examples"
# How many documents, and how many times each has its example's body.
SIZES = {"tiny": (1, 1), "usual": (40, 10), "ten times": (40, 100)}
FUNCTION = """
import pathlib, transforms
for path in pathlib.Path("in").iterdir():
    transforms.extract(path)
"""
PIPELINE = """
import apache_beam as beam, transforms
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
with beam.Pipeline(FnApiRunner()) as pipeline:
    results = pipeline | transforms.ReadDocuments("in") | transforms.ExtractDocuments()
    for dataset in ("documents", "passages", "tables", "figures"):
        results | transforms.Rows(dataset)
"""
INTERFACES = {
    "command": ["-m", "beam_jobs", "extract", "in", "--output=out", "--workers=1"],
    "function": ["-c", FUNCTION],
    "PTransforms": ["-c", PIPELINE],
}


def repeated(name, times):
    data = (EXAMPLES / name).read_bytes()
    if not name.endswith(".pdf"):
        return re.sub(rb"(?s)<(p|section)>.*</\1>", lambda body: body[0] * times, data)
    pdf = pypdfium2.PdfDocument.new()
    for _ in range(times):
        pdf.import_pages(pypdfium2.PdfDocument(data))
    pdf.save(file := io.BytesIO())
    return file.getvalue()


def cost(arguments, folder):
    command = [sys.executable, *arguments]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    _, status, usage = os.wait4(subprocess.Popen(command, cwd=folder, **quiet).pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return f"{usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss / 1024:.0f} MB"


def main():
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    print("| Input | Documents |", " | ".join(INTERFACES), "|")
    for name in ("tide-mill.html", "gauge-service.xml", "oyster-survey.pdf"):
        for size, (count, times) in SIZES.items():
            data = repeated(name, times)
            count = -(-count // 8) if name.endswith(".pdf") else count
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "in").mkdir()
                for number in range(count):
                    Path(folder, "in", f"{number}-{name}").write_bytes(data)
                costs = " | ".join(cost(arguments, folder) for arguments in INTERFACES.values())
            kind = name.rpartition(".")[2].upper()
            print(
                f"| {kind}, {size} | {count} of {len(data) / 1000:.0f} KB | {costs} |", flush=True
            )


if __name__ == "__main__":
    main()
