"""Typesets known tables in varied styles, as NAME.pdf with its truth in NAME.json.

    python -m benchmarks.pdf.typeset chromium|typst FOLDER COUNT SEED [PAGES.parquet]

COUNT tables are made up, or else taken from the `html` column of a Parquet file. Both engines
need the Liberation, DejaVu and Noto CJK fonts; Typst comes with `pip install typst`.
"""

import json
import sys
from itertools import islice
from pathlib import Path
from random import Random

from benchmarks.pdf import chromium_pages, typst_articles
from benchmarks.pdf.source_tables import source_tables

ENGINES = {"chromium": chromium_pages, "typst": typst_articles}


def typeset(engine, folder, count, seed, pages=None):
    rng = Random(int(seed))
    tables = list(islice(source_tables(rng, pages), int(count)))
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, pdf, truth in ENGINES[engine].documents(rng, tables):
        Path(folder, f"{name}-{seed}.pdf").write_bytes(pdf)
        Path(folder, f"{name}-{seed}.json").write_text(json.dumps(truth), "utf-8")


if __name__ == "__main__":
    typeset(*sys.argv[1:])
