"""CSV and TSV files, as people and their programs save them."""

import csv
import io
from collections.abc import Iterable
from contextlib import suppress

from schemas.outline import Outline
from transforms.document import Document
from transforms.formats.format import decoded
from transforms.formats.html.tree_limits import check_weight
from transforms.formats.sample import HEAD_BYTES
from transforms.formats.sheets.outline import sheet_blocks
from transforms.formats.sheets.separators import separator_of, split_rows
from transforms.formats.sheets.workbook import PLAIN, Worksheet, check_size
from transforms.text.settings import ReferenceSettings


def delimited_outline(document: Document, settings: ReferenceSettings) -> Outline:
    """Return the tables and title lines of a CSV or TSV file."""
    text, warnings = decoded(document)
    check_weight(0, len(text), settings)
    sheet = Worksheet("")
    for row, fields in enumerate(_rows(text)):
        sheet.entries += [(row, col, field, PLAIN) for col, field in enumerate(fields) if field]
        check_size(len(sheet.entries), settings)
    return Outline(sheet_blocks(sheet, None, settings, is_export=True), warnings=warnings)


def _rows(text: str) -> Iterable[list[str]]:
    head = text[:HEAD_BYTES]
    rows = split_rows(io.StringIO(text, ""), head)
    if '"' not in text or separator_of(head) != "\t":
        return rows
    # Many programs write tab-separated text with no quoting, where a quotation mark is just text.
    with suppress(csv.Error):
        return list(csv.reader(io.StringIO(text, ""), delimiter="\t", strict=True))
    return csv.reader(io.StringIO(text, ""), delimiter="\t", quoting=csv.QUOTE_NONE)
