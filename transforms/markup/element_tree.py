"""The lxml tree that every XPath in the output resolves against."""

import re
from contextlib import suppress
from typing import cast

from lxml import etree

from schemas.errors import DocumentError
from schemas.nodes import TEXT, NodeTree
from transforms.formats.registry import format_named
from transforms.formats.xml.parse import xml_root
from transforms.settings import Settings

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_NAME = re.compile(r"^[^A-Za-z_]|[^A-Za-z0-9_.-]")


def element_tree(
    data: bytes | str,
    format: str,
    settings: Settings | None = None,
    content_type: str | None = None,
) -> "etree._ElementTree[etree._Element]":
    """Parse a document as docbeam does, into a tree on which to evaluate its XPaths."""
    settings = settings or Settings()
    if format == "xml":
        return xml_root(data, settings, content_type).getroottree()
    parse = format_named(format).parse
    if parse is None:
        raise DocumentError(
            "unsupported_type", f"a {format} file has no tree; its rows have no xpath"
        )
    return _from_nodes(parse(data, settings, content_type))


def node_indexes(
    elements: "etree._ElementTree[etree._Element]", tree: NodeTree
) -> dict[etree._Element, int]:
    """Map each element of `element_tree` to its node in `parse_markup` of the same document."""
    nodes = (node for node, tag in enumerate(tree.tags) if tag != TEXT)
    return dict(zip(elements.getroot().iter(etree.Element), nodes, strict=True))


def _from_nodes(tree: NodeTree) -> "etree._ElementTree[etree._Element]":
    builder = etree.TreeBuilder()
    open_elements: list[tuple[int, str]] = []
    for node, tag in enumerate(tree.tags):
        while open_elements and open_elements[-1][0] <= node:
            builder.end(open_elements.pop()[1])
        if tag != TEXT:
            # A changed name must not count among siblings that have it by right.
            name = tag if not _NOT_IN_NAME.search(tag) else _NOT_IN_NAME.sub("·", f"_{tag}") + "·"
            element = cast(etree._Element, builder.start(name, {}))
            open_elements.append((tree.ends[node], name))
            for key, value in tree.attributes[node].items():
                # XML cannot hold names such as `@click`, and no XPath could ask for them.
                with suppress(ValueError):
                    element.set(key.replace("{", "@"), _NOT_XML.sub(" ", value or ""))
        if text := tree.texts[node]:
            builder.data(_NOT_XML.sub(" ", text))
    while open_elements:
        builder.end(open_elements.pop()[1])
    return builder.close().getroottree()
