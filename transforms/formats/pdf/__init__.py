"""PDF: from bytes to an outline with tables and figures."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from schemas.outline import Outline
from transforms.document import Document
from transforms.formats.format import Format, Picture

if TYPE_CHECKING:
    from transforms.settings import Settings


def _read(document: Document, settings: "Settings") -> Outline:
    from transforms.formats.pdf.guarded import extract_pdf

    return extract_pdf(cast(bytes, document.data), settings, "figures" in settings.dataset_names)


def _draw(data: bytes, settings: "Settings", numbers: Sequence[int]) -> dict[int, Picture]:
    from transforms.formats.pdf.guarded import draw_pages

    return draw_pages(data, settings, numbers)


FORMATS = [
    Format(
        "pdf",
        (".pdf",),
        recognise=lambda sample: sample.head.startswith(b"%PDF-"),
        suspect=lambda sample: b"%PDF-" in sample.head[:1024],
        read=_read,
        draw=_draw,
        cost=5,
    )
]
