"""Time each format through the command, the Python function and the PTransforms. Linux only.

    python -m benchmarks.interfaces

The documents have one section of prose and a table, repeated. Each run is a process of its own,
so its CPU time includes start-up and the reader's child; its memory is that of its largest process.
"""

import io
import os
import subprocess
import sys
import tempfile
from email.message import EmailMessage
from pathlib import Path

import pypdfium2
from docx import Document
from openpyxl import Workbook
from pptx import Presentation

from benchmarks.job import EXAMPLES

# How many documents, and how many sections each has.
SIZES = {"tiny": (1, 1), "usual": (10, 20), "ten times": (10, 200)}
PROSE = "The wheel turns twice a day with the tide, and the miller notes what it has ground. " * 6
ROWS = [["Month", "Wheat", "Barley"], *([f"Month {n}", 100 + n, 50 - n] for n in range(12))]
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
    for dataset in ("documents", "passages", "tables", "figures", "cells"):
        results | transforms.Rows(dataset)
"""
INTERFACES = {
    "command": ["-m", "beam_jobs", "extract", "in", "--output=out", "--workers=1"],
    "function": ["-c", FUNCTION],
    "PTransforms": ["-c", PIPELINE],
}


def html(times):
    rows = "".join(f"<tr>{''.join(f'<td>{each}</td>' for each in row)}</tr>" for row in ROWS)
    section = f"<section><h2>The mill</h2><p>{PROSE}</p><table>{rows}</table></section>"
    return f"<html><body><article>{section * times}</article></body></html>".encode()


def xml(times):
    return html(times).replace(b"html>", b"report>")


def md(times):
    lines = [" | ".join(map(str, row)) for row in (ROWS[0], ["---"] * 3, *ROWS[1:])]
    return (f"## The mill\n\n{PROSE}\n\n" + "\n".join(lines) + "\n\n").encode() * times


def csv(times):
    return "".join(",".join(map(str, row)) + "\n" for row in ROWS[:1] + ROWS[1:] * times).encode()


def eml(times):
    message = EmailMessage()
    message["From"], message["Subject"] = "mill@example.org", "The mill"
    message.set_content(html(times).decode(), "html")
    return message.as_bytes()


def docx(times):
    document = Document()
    for _ in range(times):
        document.add_heading("The mill", 2)
        document.add_paragraph(PROSE)
        fill(document.add_table(len(ROWS), 3))
    return saved(document)


def pptx(times):
    deck = Presentation()
    for _ in range(times):
        shapes = deck.slides.add_slide(deck.slide_layouts[1]).shapes
        shapes.title.text, shapes.placeholders[1].text = "The mill", PROSE
        fill(shapes.add_table(len(ROWS), 3, 0, 3_000_000, 6_000_000, 3_000_000).table)
    return saved(deck)


def xlsx(times):
    book = Workbook()
    for row in ROWS[:1] + ROWS[1:] * times:
        book.active.append(row)
    return saved(book)


def pdf(times):
    """The first page of the example, once for each section."""
    document = pypdfium2.PdfDocument.new()
    document.import_pages(pypdfium2.PdfDocument(EXAMPLES / "oyster-survey.pdf"), [0] * times)
    return saved(document)


def fill(table):
    for line, row in zip(table.rows, ROWS, strict=True):
        for cell, value in zip(line.cells, row, strict=True):
            cell.text = str(value)


def saved(document):
    document.save(file := io.BytesIO())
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
    print("| Format | Documents |", " | ".join(INTERFACES), "|")
    for make in (html, xml, pdf, docx, pptx, xlsx, csv, md, eml):
        for count, times in SIZES.values():
            data, count = make(times), -(-count // 5) if make is pdf else count
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "in").mkdir()
                for number in range(count):
                    Path(folder, "in", f"{number}.{make.__name__}").write_bytes(data)
                costs = " | ".join(cost(arguments, folder) for arguments in INTERFACES.values())
            print(f"| {make.__name__} | {count} of {times} | {costs} |", flush=True)


if __name__ == "__main__":
    main()
