"""PDF: from bytes to an outline with tables and figures."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from schemas.outline import Outline
from transforms.document import Document
from transforms.formats.format import Format, Picture
from transforms.formats.sample import HEAD_BYTES, Sample

if TYPE_CHECKING:
    from transforms.settings import Settings

# The header and the first object, after whatever a server wrote before the file.
_START = re.compile(rb"%PDF-\d\.\d\s*+(?:%[^\r\n]*+\s++)*+\d+ \d+ obj")
_HOLDER = re.compile(rb"[\0-\x08]|^WARC/|(?i:boundary=)|(?i:<(pre|code|textarea)\b[^<]*$)")
_BINARY = re.compile(rb"[\0-\x08]")
_TAIL_BYTES = 2048


def pdf_start(head: bytes) -> int:
    """Return where a PDF starts among the first bytes of a file, or 0."""
    start = None if head.startswith(b"%PDF-") else _START.search(head, 0, HEAD_BYTES)
    return start.start() if start else 0


def _recognise(sample: Sample) -> bool:
    if not (start := pdf_start(sample.head)) or not sample.file:
        return sample.head.startswith(b"%PDF-")
    # A page, an archive or a message that holds a PDF has its own marks around it.
    before = sample.head[:start]
    if _HOLDER.search(before.strip(b"\0 \t\r\n")):
        return False
    if _BINARY.search(sample.head, start):
        return True
    sample.file.seek(max(0, sample.file.seek(0, 2) - _TAIL_BYTES))
    return sample.file.read().rstrip(b"\0 \t\r\n").endswith(b"%%EOF")


def _read(document: Document, settings: "Settings") -> Outline:
    from transforms.formats.pdf.guarded import extract_pdf

    data = cast(bytes, document.data)
    return extract_pdf(data[pdf_start(data) :], settings, "figures" in settings.dataset_names)


def _draw(data: bytes, settings: "Settings", numbers: Sequence[int]) -> dict[int, Picture]:
    from transforms.formats.pdf.guarded import draw_pages

    return draw_pages(data[pdf_start(data) :], settings, numbers)


FORMATS = [
    Format(
        "pdf",
        (".pdf",),
        recognise=_recognise,
        suspect=lambda sample: b"%PDF-" in sample.head[:1024],
        read=_read,
        draw=_draw,
        cost=5,
    )
]
