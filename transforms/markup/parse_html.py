"""HTML bytes to node arrays, by the tree construction that browsers use."""

import re
from collections.abc import Mapping

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode
from w3lib.encoding import html_to_unicode

from schemas.nodes import TEXT, NodeTree
from transforms.limits import Limits
from transforms.markup.html_tags import BLOCKS, OPAQUE, PREFORMATTED, TEXT_BLOCKS
from transforms.markup.tree_limits import check_tags, too_deep, too_many_nodes

_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_DATA_SCRIPTS = ("application/ld+json", "math/tex")
_NO_ATTRIBUTES: Mapping[str, str | None] = {}


def parse_html(data: bytes | str, limits: Limits, content_type: str | None = None) -> NodeTree:
    """Parse a page. `content_type` is the HTTP header, whose charset outranks the page's own."""
    source = data if isinstance(data, str) else html_to_unicode(content_type, data)[1]
    check_tags(source, limits)
    root = LexborHTMLParser(source, options=LexborDocumentOptions.WO_EVENTS).root
    assert root is not None  # the parser makes an `html` element for any input
    return _walk(root, limits)


def _walk(root: LexborNode, limits: Limits) -> NodeTree:
    # The hottest loop of the job, so it is one function over local lists.
    tags: list[str] = []
    parents: list[int] = []
    ends: list[int] = []
    texts: list[str] = []
    attributes: list[Mapping[str, str | None]] = []
    is_block: list[bool] = []
    hidden: list[int] = []
    # For each open element: its next sibling, and the state to go back to.
    stack: list[tuple[LexborNode | None, int, bool]] = []
    node: LexborNode | None = root
    parent, count, open_pre, in_run, in_text_block = -1, 0, 0, False, False
    while True:
        while node is None:
            if not stack:
                if count > limits.max_nodes:
                    raise too_many_nodes(limits)
                body = tags.index("body") if "body" in tags else 0
                return NodeTree(
                    "html", tags, parents, ends, texts, attributes, is_block, hidden, body=body
                )
            ends[parent] = count
            if is_block[parent]:
                in_run = False
                if open_pre and tags[parent] in PREFORMATTED:
                    open_pre -= 1
            node, parent, in_text_block = stack.pop()
        tag = node.tag
        child, text, own, block = None, "", _NO_ATTRIBUTES, False
        if tag == "-text":
            text = node.text_content or ""
            if not (in_run or open_pre) and text.isspace():
                node = node.next
                continue
            tag, in_run = TEXT, True
        elif tag is None or tag[0] == "-":
            node = node.next
            continue
        elif tag in OPAQUE:
            if tag == "title":
                text = node.text()
            elif tag == "script":
                kind = (node.attrs.get("type") or "").lower()
                if kind.startswith(_DATA_SCRIPTS):
                    text, own = node.text(), {"type": kind}
                    in_run = True
        else:
            child, own = node.first_child, node.attributes
            if "hidden" in own or ("style" in own and _HIDING_STYLE.search(own["style"] or "")):
                hidden.append(count)
            # A custom element is a block unless it stands in a line of text.
            block = tag in BLOCKS or not (in_run or in_text_block or "-" not in tag)
            if block:
                in_run = False
        tags.append(tag)
        parents.append(parent)
        texts.append(text)
        attributes.append(own)
        is_block.append(block)
        count += 1
        ends.append(count)
        if child is None:
            node = node.next
            continue
        stack.append((node.next, parent, in_text_block))
        if len(stack) > limits.max_depth:
            raise too_deep(limits)
        if block:
            in_text_block = tag in TEXT_BLOCKS
            if in_text_block and tag in PREFORMATTED:
                open_pre += 1
        node, parent = child, count - 1
