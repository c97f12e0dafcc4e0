"""EPUB e-books: their chapters are HTML, read whole and in the book's order."""

from typing import TYPE_CHECKING

from schemas.errors import DocumentError
from schemas.outline import Outline
from transforms.document import Document
from transforms.formats.format import Format, stored_bytes

if TYPE_CHECKING:
    from transforms.formats.draft import Draft
    from transforms.limits import Limits
    from transforms.settings import Settings

_ENCRYPTION = "META-INF/encryption.xml"


def _read(document: Document, settings: "Settings") -> Outline:
    from transforms.formats.child import guarded
    from transforms.formats.draft import finish

    draft = guarded(f"{__name__}:read_chapters", settings, stored_bytes(document), settings)
    return finish(draft, settings)


def read_chapters(data: bytes, limits: "Limits") -> "Draft":
    """Parse a book's chapters."""
    from transforms.formats.draft import Draft
    from transforms.formats.html.parse import parse_html
    from transforms.formats.package import Package, part_name
    from transforms.formats.properties import dublin_core
    from transforms.formats.refusals import reporting_damage

    with reporting_damage():
        package = Package(data, limits)
        main = next(package.xml("META-INF/container.xml").iter("{*}rootfile")).attrib["full-path"]
        book = package.xml(main)
        items = {item.get("id"): item for item in book.iter("{*}item")}
        spine = (items.get(entry.get("idref")) for entry in book.iter("{*}itemref"))
        chapters = dict.fromkeys(
            part_name(main, item.get("href", ""))
            for item in spine
            if item is not None and "html" in item.get("media-type", "html")
        )
        # Books without copy protection list their fonts here.
        locked = (
            package.xml(_ENCRYPTION).iter("{*}CipherReference") if _ENCRYPTION in package else ()
        )
        if any(part_name("", each.get("URI", "")) in chapters for each in locked):
            raise DocumentError("encrypted", "the book has copy protection; use a copy without it")
        pages = [package.read(name) for name in chapters]
    trees = (parse_html(page, limits, "application/xhtml+xml") for page in pages)
    return Draft([(tree, None) for tree in trees], dublin_core(book))


FORMATS = [
    Format(
        "epub",
        (".epub",),
        recognise=lambda sample: sample.package_type == "application/epub+zip",
        read=_read,
        cost=5,
    )
]
