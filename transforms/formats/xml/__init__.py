"""XML: rewritten as the HTML that means the same, by a mapping for each vocabulary."""

from typing import TYPE_CHECKING

from schemas.nodes import NodeTree
from schemas.outline import Outline
from transforms.document import Document
from transforms.formats.format import Format
from transforms.formats.html.first_tag import markup_format, starts_as_markup
from transforms.formats.sample import Sample

if TYPE_CHECKING:
    from transforms.settings import Settings


def _suspect(sample: Sample) -> bool:
    return not sample.is_binary and sample.claimed.endswith("/xml") and starts_as_markup(sample)


def _parse(data: bytes | str, settings: "Settings", content_type: str | None) -> NodeTree:
    from transforms.formats.xml.parse import parse_xml

    return parse_xml(data, settings, content_type)


def _read(document: Document, settings: "Settings") -> Outline:
    from transforms.formats.xml.outline import xml_outline

    return xml_outline(*document.kept_nodes(), settings, document.origin.url)


FORMATS = [
    Format(
        "xml",
        (".xml",),
        recognise=lambda sample: markup_format(sample) == "xml",
        suspect=_suspect,
        parse=_parse,
        read=_read,
        cost=8,
    )
]
