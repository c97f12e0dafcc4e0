"""Markup of either format to node arrays."""

from typing import Literal

from schemas.nodes import NodeTree
from transforms.markup.parse_html import parse_html
from transforms.markup.parse_xml import parse_xml
from transforms.markup.settings import MarkupSettings


def parse_markup(
    data: bytes | str,
    format: Literal["html", "xml"],
    settings: MarkupSettings,
    content_type: str | None = None,
) -> NodeTree:
    """Parse a document. `content_type` is its HTTP header, if it had one."""
    parse = parse_html if format == "html" else parse_xml
    return parse(data, settings, content_type)
