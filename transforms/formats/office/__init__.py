"""Text documents and presentations: Word, PowerPoint, OpenDocument and RTF."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from schemas.outline import Outline
from transforms.document import Document
from transforms.formats.format import Format, stored_bytes
from transforms.formats.sample import Sample

if TYPE_CHECKING:
    from transforms.settings import Settings

_OPEN_DOCUMENT = "application/vnd.oasis.opendocument."


def _read(work: str, document: Document, settings: "Settings") -> Outline:
    from transforms.formats.child import guarded
    from transforms.formats.draft import finish

    data = stored_bytes(document)
    return finish(guarded(f"{__name__}.{work}", settings, data, settings), settings)


def _format(suffixes: str, work: str, recognise: Callable[[Sample], bool]) -> Format:
    names = suffixes.split()
    name, read = names[0][1:], partial(_read, work)
    page_name = "slide" if name in ("pptx", "ppt", "odp") else "page"
    return Format(name, tuple(names), recognise, read, cost=5, page_name=page_name)


FORMATS = [
    _format(".docx .docm .dotx", "docx:read_docx", lambda s: s.has_office_folder("word/")),
    _format(".pptx .pptm .ppsx", "pptx:read_pptx", lambda s: s.has_office_folder("ppt/")),
    _format(".doc .dot", "doc:read_doc", lambda s: "WordDocument" in s.streams),
    _format(".ppt .pps", "ppt:read_ppt", lambda s: "PowerPoint Document" in s.streams),
    _format(".odt", "odf:read_odt", lambda s: s.package_type.startswith(_OPEN_DOCUMENT + "text")),
    _format(".odp", "odf:read_odp", lambda s: s.package_type.startswith(_OPEN_DOCUMENT + "pres")),
    _format(".rtf", "rtf:read_rtf", lambda s: s.text.startswith("{\\rtf")),
]
