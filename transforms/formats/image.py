"""Pictures of pages: PNG, JPEG and TIFF files, which are read as the scanned pages of a PDF are."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING

from schemas.errors import DocumentError
from schemas.outline import Outline
from transforms.document import Document
from transforms.formats.format import Format, Picture
from transforms.formats.pdf.ocr.languages import check, engine_languages, how_to_enable
from transforms.formats.sample import Sample

if TYPE_CHECKING:
    from transforms.settings import Settings

_IN_CHILD = "transforms.formats.pdf.ocr.image_file"
# A page of 300 KB takes as long as 20 MB of HTML, and a black and white one is smaller still.
_COST = 200


def _read(document: Document, settings: "Settings") -> Outline:
    from transforms.formats.child import guarded

    if not engine_languages(settings):
        raise DocumentError("no_text_layer", f"the file is a picture; {how_to_enable(settings)}")
    images = "figures" in settings.dataset_names
    outline: Outline = guarded(f"{_IN_CHILD}:read_image", settings, document.data, settings, images)
    return outline


def _draw(data: bytes, settings: "Settings", numbers: Sequence[int]) -> dict[int, Picture]:
    from transforms.formats.child import guarded

    return guarded(f"{_IN_CHILD}:draw", settings, data, numbers) if find_spec("PIL") else {}


def _format(name: str, suffixes: tuple[str, ...], *starts: bytes) -> Format:
    def recognise(sample: Sample) -> bool:
        return sample.head.startswith(starts)

    return Format(name, suffixes, recognise, _read, draw=_draw, check=check, cost=_COST)


FORMATS = [
    _format("png", (".png",), b"\x89PNG\r\n\x1a\n"),
    _format("jpg", (".jpg", ".jpeg"), b"\xff\xd8\xff"),
    _format("tiff", (".tif", ".tiff"), b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"),
]
