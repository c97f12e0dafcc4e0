"""Spreadsheets: Excel, OpenDocument, CSV and TSV. A sheet is cut into its tables and lines."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from schemas.outline import Outline
from transforms.document import Document
from transforms.formats.format import Format, stored_bytes
from transforms.formats.sample import Sample

if TYPE_CHECKING:
    from transforms.settings import Settings

_OPEN_DOCUMENT = "application/vnd.oasis.opendocument.spreadsheet"


def is_delimited(sample: Sample) -> bool:
    """Say whether a file is text that is given as CSV or TSV."""
    is_named = sample.claimed.endswith(("csv", "tab-separated-values", "vnd.ms-excel"))
    return (is_named or sample.suffix == ".xls") and sample.may_be_text


def _read_workbook(work: str, document: Document, settings: "Settings") -> Outline:
    from transforms.formats.child import guarded
    from transforms.formats.sheets.outline import workbook_outline

    workbook = guarded(f"{__name__}.{work}", settings, stored_bytes(document), settings)
    return workbook_outline(workbook, settings)


def _read_delimited(document: Document, settings: "Settings") -> Outline:
    from transforms.formats.sheets.delimited import delimited_outline

    return delimited_outline(document, settings)


def _is_tsv(sample: Sample) -> bool:
    return is_delimited(sample) and "tab-separated" in sample.claimed


def _workbook(suffixes: str, work: str, recognise: Callable[[Sample], bool]) -> Format:
    names, read = tuple(suffixes.split()), partial(_read_workbook, work)
    return Format(names[0][1:], names, recognise, read, cost=20, page_name="sheet")


FORMATS = [
    _workbook(".xlsb", "xlsb:read_xlsb", lambda s: s.has_office_folder("xl/workbook.bin")),
    _workbook(".xlsx .xlsm .xltx", "xlsx:read_xlsx", lambda s: s.has_office_folder("xl/")),
    _workbook(".xls", "xls:read_xls", lambda s: bool(s.streams & {"Workbook", "WORKBOOK", "Book"})),
    _workbook(".ods", "ods:read_ods", lambda s: s.package_type.startswith(_OPEN_DOCUMENT)),
    # These may be rows of documents, so their names do not plan them as one document.
    Format("tsv", (), lambda sample: False, _read_delimited, suspect=_is_tsv),
    Format("csv", (), lambda sample: False, _read_delimited, suspect=is_delimited),
]
