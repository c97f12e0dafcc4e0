"""Runs one PDF tool over a folder and writes what the scorer reads, one JSON document a line.

Usage: run_tool.py TOOL FOLDER OUTPUT.jsonl

Each tool is imported only when it is called, so the peers can live in an environment of their own.
CPU time leaves out imports and model loading, which a first, untimed document pays for.
"""

import json
import sys
import time
from pathlib import Path


def plain_cells(rows):
    return [
        {"row": row, "col": col, "row_span": 1, "col_span": 1, "text": text or ""}
        for row, texts in enumerate(rows)
        for col, text in enumerate(texts)
    ]


def html_cells(html):
    import lxml.html

    cells, taken = [], set()
    for row, line in enumerate(lxml.html.fromstring(html).iter("tr")):
        col = 0
        for cell in line.iter("td", "th"):
            while (row, col) in taken:
                col += 1
            down, across = (int(cell.get(name, 1)) for name in ("rowspan", "colspan"))
            taken.update((row + i, col + j) for i in range(down) for j in range(across))
            text = " ".join(cell.itertext())
            cells.append(
                {"row": row, "col": col, "row_span": down, "col_span": across, "text": text}
            )
    return cells


def run_docbeam(path):
    """The work of the guarded child and of the rows, in this process so that it is timed."""
    from transforms.formats.pdf.document import read_pdf
    from transforms.linearize.rows import linearize
    from transforms.settings import Settings

    settings = Settings()
    outline = read_pdf(path.read_bytes(), settings)
    datasets = ("documents", "passages", "tables", "figures")
    rows = linearize(
        outline, settings, doc_id=path.stem, source=str(path), url=None, datasets=datasets
    )
    figures = [{**figure, "image": None} for figure in rows.figures]
    return outline.page_count, {
        "tables": rows.tables,
        "figures": figures,
        "markdown": rows.markdown,
    }


def run_pymupdf4llm(path):
    import re

    import pymupdf4llm

    pages = pymupdf4llm.to_markdown(str(path), page_chunks=True, table_output="html", use_ocr=False)
    tables = []
    for number, page in enumerate(pages, 1):
        for box in page["page_boxes"]:
            text = page["text"][slice(*box["pos"])]
            for html in re.findall(r"<table.*?</table>", text, re.DOTALL):
                if cells := html_cells(html):
                    tables.append({"page": number, "bbox": list(box["bbox"]), "cells": cells})
    return len(pages), {"tables": tables, "markdown": "\n".join(page["text"] for page in pages)}


def run_camelot(path):
    import camelot
    import pypdfium2

    found = camelot.read_pdf(str(path), pages="all", flavor="auto")
    tables = [{"page": int(t.page), "bbox": None, "cells": plain_cells(t.data)} for t in found]
    return len(pypdfium2.PdfDocument(path)), {"tables": tables}


def run_pdfplumber(path):
    import pdfplumber

    with pdfplumber.open(path) as pdf:
        tables = [
            {"page": page.page_number, "bbox": table.bbox, "cells": plain_cells(table.extract())}
            for page in pdf.pages
            for table in page.find_tables()
        ]
        return len(pdf.pages), {"tables": [table for table in tables if table["cells"]]}


TOOLS = {
    "docbeam": run_docbeam,
    "pymupdf4llm": run_pymupdf4llm,
    "camelot": run_camelot,
    "pdfplumber": run_pdfplumber,
}


def main(tool, folder, output):
    paths = sorted(Path(folder).glob("*.pdf"))
    TOOLS[tool](min(paths, key=lambda path: path.stat().st_size))
    with open(output, "w", encoding="utf-8") as lines:
        for path in paths:
            start = time.process_time()
            try:
                pages, found = TOOLS[tool](path)
            except Exception as error:  # The scorer counts a missing document as empty.
                print(f"{tool} failed on {path.name}: {error!r}", file=sys.stderr)
                continue
            found |= {"name": path.stem, "pages": pages, "cpu_s": time.process_time() - start}
            print(json.dumps(found), file=lines, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
