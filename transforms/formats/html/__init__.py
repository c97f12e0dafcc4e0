"""HTML: from bytes to node arrays, and from the kept nodes to an outline."""

import re
from typing import TYPE_CHECKING

from schemas.nodes import NodeTree
from schemas.outline import Outline
from transforms.document import Document
from transforms.formats.format import Format
from transforms.formats.html.first_tag import markup_format
from transforms.formats.sample import Sample

if TYPE_CHECKING:
    from transforms.settings import Settings

_PAGE_TAG = re.compile(r"<(?:!doctype html|html|body|div|p)[\s>]", re.IGNORECASE)


def _suspect(sample: Sample) -> bool:
    return not sample.is_binary and (
        "html" in sample.claimed or (sample.is_unclaimed and bool(_PAGE_TAG.search(sample.text)))
    )


def _parse(data: bytes | str, settings: "Settings", content_type: str | None) -> NodeTree:
    from transforms.formats.html.parse import parse_html

    return parse_html(data, settings, content_type, settings.named)


def _read(document: Document, settings: "Settings") -> Outline:
    from transforms.formats.html.outline import html_outline
    from transforms.formats.html.shell import note_shell

    tree, keep = document.kept_nodes()
    return note_shell(tree, html_outline(tree, keep, settings, document.origin.url))


FORMATS = [
    Format(
        "html",
        (".html", ".htm", ".xhtml"),
        recognise=lambda sample: markup_format(sample) == "html",
        suspect=_suspect,
        parse=_parse,
        read=_read,
    )
]
