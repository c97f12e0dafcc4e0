"""HTML bytes to node arrays, by the tree construction that browsers use."""

import re
import sys
from collections.abc import Mapping

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from schemas.nodes import TEXT, NodeTree
from transforms.formats.html.repairs import with_few_copies, with_shadow_roots, without_xml_syntax
from transforms.formats.html.settings import NAMED
from transforms.formats.html.tags import BLOCKS, OPAQUE, PREFORMATTED, TEXT_BLOCKS
from transforms.formats.html.tree_limits import check_tags, checked, too_deep, too_many_nodes
from transforms.limits import Limits
from transforms.text.decoding import decode

_HIDING_STYLE = re.compile(
    r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE
)
_DATA_SCRIPTS = ("application/ld+json", "math/tex")
_NO_ATTRIBUTES: Mapping[str, str | None] = {}
_INLINE, _BLOCK, _CUSTOM, _TEXT, _OPAQUE, _COMMENT = range(6)


def parse_html(
    data: bytes | str,
    limits: Limits,
    content_type: str | None = None,
    named: Mapping[str, str] | None = None,
) -> NodeTree:
    """Parse a page. `content_type` is the HTTP header, whose charset outranks the page's own.

    `named` gives CSS selectors by the value that their elements get in the attribute `NAMED`.
    """
    source = data if isinstance(data, str) else decode(data, content_type)
    tag_count = source.count("<")
    check_tags(source, tag_count, limits)
    source = with_few_copies(with_shadow_roots(source), tag_count)
    source = without_xml_syntax(source, content_type)
    page = LexborHTMLParser(source, options=LexborDocumentOptions.WO_EVENTS)
    for value, selector in (named or {}).items():
        for element in page.css(selector):
            element.attrs[NAMED] = value
    assert page.root is not None  # the parser makes an `html` element for any input
    return checked(_walk(page.root, limits), limits)


def _classify(tag: str | None) -> tuple[str, int]:
    if tag is None or tag[0] == "-":
        return TEXT, _TEXT if tag == "-text" else _COMMENT
    # One string for each name makes every later comparison quick.
    tag = sys.intern(tag)
    if tag in OPAQUE:
        return tag, _OPAQUE
    return tag, _BLOCK if tag in BLOCKS else _CUSTOM if "-" in tag else _INLINE


def _walk(root: LexborNode, limits: Limits) -> NodeTree:
    # The hottest loop of the job, so it is one function over local lists.
    tags: list[str] = []
    parents: list[int] = []
    ends: list[int] = []
    texts: list[str] = []
    attributes: list[Mapping[str, str | None]] = []
    is_block: list[bool] = []
    hidden: list[int] = []
    indents: dict[int, str] = {}
    known: dict[int, tuple[str, int]] = {}
    # For each open element: its next sibling, and the state to go back to.
    stack: list[tuple[LexborNode | None, int, bool]] = []
    node: LexborNode | None = root
    parent, count, open_pre, in_run, in_text_block = -1, 0, 0, False, False
    max_nodes, max_depth = limits.max_nodes, limits.max_depth
    while True:
        while node is None:
            if not stack:
                body = tags.index("body") if "body" in tags else 0
                return NodeTree(
                    "html",
                    tags,
                    parents,
                    ends,
                    texts,
                    attributes,
                    is_block,
                    hidden,
                    body=body,
                    indents=indents,
                )
            ends[parent] = count
            if is_block[parent]:
                in_run = False
                if open_pre and tags[parent] in PREFORMATTED:
                    open_pre -= 1
            node, parent, in_text_block = stack.pop()
        try:
            tag, kind = known[node.tag_id]
        except KeyError:
            tag, kind = known[node.tag_id] = _classify(node.tag)
        if kind == _TEXT:
            child, text, own, block = None, node.text_content or "", _NO_ATTRIBUTES, False
            if not (in_run or open_pre) and text.isspace():
                if "\n" not in text and text != " ":
                    indents[count] = indents.get(count, "") + text
                node = node.next
                continue
            in_run = True
        elif kind < _TEXT:
            child, text, own = node.first_child, "", node.attributes
            if "hidden" in own or ("style" in own and _HIDING_STYLE.search(own["style"] or "")):
                hidden.append(count)
            # A custom element is a block unless it stands in a line of text.
            block = kind == _BLOCK or (kind == _CUSTOM and not (in_run or in_text_block))
            if block:
                in_run = False
        elif kind == _OPAQUE:
            child, text, own, block = None, "", _NO_ATTRIBUTES, False
            if tag == "title":
                text = node.text()
            elif tag == "script":
                language = (node.attrs.get("type") or "").lower()
                if language.startswith(_DATA_SCRIPTS):
                    text, own = node.text(), {"type": language}
                    in_run = True
        else:
            node = node.next
            continue
        tags.append(tag)
        parents.append(parent)
        texts.append(text)
        attributes.append(own)
        is_block.append(block)
        count += 1
        ends.append(count)
        if count > max_nodes:
            raise too_many_nodes(limits)
        if child is None:
            node = node.next
            continue
        stack.append((node.next, parent, in_text_block))
        if len(stack) > max_depth:
            raise too_deep(limits)
        if block:
            in_text_block = tag in TEXT_BLOCKS
            if in_text_block and tag in PREFORMATTED:
                open_pre += 1
        node, parent = child, count - 1
