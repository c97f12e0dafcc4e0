"""Run one other PDF tool on a folder, in the environment that has it.

    python pdf_tools.py PEER FOLDER MARKDOWN.json

Prints the CPU seconds from file to Markdown. An untimed first document pays for imports and models.
OCR is off, and tables are HTML where a tool offers that, since pipe tables have no merged cells.
"""

import json
import sys
import time
from pathlib import Path


def pymupdf4llm(path):
    from pymupdf4llm import to_markdown

    return to_markdown(path, table_output="html", use_ocr=False)


def liteparse(path):
    from liteparse import LiteParse

    return LiteParse(ocr_enabled=False, output_format="markdown", quiet=True).parse(path).text


def pdf_inspector(path):
    from pdf_inspector import process_pdf

    return process_pdf(path).markdown


def main(peer, folder, output):
    convert = globals()[peer.replace("-", "_")]
    paths = sorted(Path(folder).glob("*.pdf"))
    convert(str(min(paths, key=lambda path: path.stat().st_size)))
    start, found = time.process_time(), {}
    for path in paths:
        try:
            found[path.stem] = convert(str(path))
        except Exception as error:  # The scorers count a missing document as empty.
            print(f"{peer} failed on {path.name}: {error!r}", file=sys.stderr)
    print(time.process_time() - start)
    Path(output).write_text(json.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
