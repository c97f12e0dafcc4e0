"""HTML bytes to node arrays, by the tree construction that browsers use."""

import re
import sys
from collections.abc import Mapping
from functools import lru_cache

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from schemas.nodes import TEXT, NodeTree
from transforms.formats.html.repairs import repaired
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
_INLINE, _BLOCK, _CUSTOM, _OPAQUE, _COMMENT = range(5)
# What the nearest block holds. Inside preformatted text, all white space counts.
_IN_BOX, _IN_LINE, _IN_PREFORMATTED = range(3)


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
    source = repaired(source, tag_count, content_type)
    page = LexborHTMLParser(source, options=LexborDocumentOptions.WO_EVENTS)
    for value, selector in (named or {}).items():
        for element in page.css(selector):
            element.attrs[NAMED] = value
    assert page.root is not None  # the parser makes an `html` element for any input
    return checked(_walk(page.root, limits), limits)


@lru_cache(maxsize=1024)
def _classify(tag: str | None) -> tuple[str, int, int]:
    """Return the name of a node that is not text, its kind, and what it holds if it is a block."""
    if tag is None or tag[0] == "-":
        return "", _COMMENT, _IN_BOX
    # One string for each name makes every later comparison quick.
    tag = sys.intern(tag)
    if tag in OPAQUE:
        return tag, _OPAQUE, _IN_BOX
    holds = _IN_PREFORMATTED if tag in PREFORMATTED else _IN_LINE if tag in TEXT_BLOCKS else _IN_BOX
    return tag, _BLOCK if tag in BLOCKS else _CUSTOM if "-" in tag else _INLINE, holds


def _walk(root: LexborNode, limits: Limits) -> NodeTree:
    # The hottest loop of the job, so it is one function over local names.
    tree = NodeTree("html", [], [], [], [], [], [], [])
    tags, parents, ends, texts = tree.tags, tree.parents, tree.ends, tree.texts
    attributes, is_block, spaces = tree.attributes, tree.is_block, list[tuple[int, str]]()
    max_nodes, max_depth, maybe_hidden = limits.max_nodes, limits.max_depth, list[int]()
    known: dict[int, tuple[str, int, int]] = {}
    # For each open element: its next sibling, and the state to go back to.
    stack: list[tuple[LexborNode | None, int, int]] = []
    node: LexborNode | None = root
    parent, count, in_run, within = -1, 0, False, _IN_BOX
    while True:
        while node is None:
            if not stack:
                return _completed(tree, spaces, maybe_hidden)
            ends[parent] = count
            in_run &= not is_block[parent]
            node, parent, within = stack.pop()
        if (text := node.text_content) is not None:
            if not in_run and within != _IN_PREFORMATTED and text.isspace():
                if "\n" not in text:
                    spaces.append((count, text))
                node = node.next
                continue
            tag, child, own, block, in_run = TEXT, None, _NO_ATTRIBUTES, False, True
        else:
            try:
                tag, kind, holds = known[node.tag_id]
            except KeyError:
                tag, kind, holds = known[node.tag_id] = _classify(node.tag)
            if kind < _OPAQUE:
                child, text, own = node.first_child, "", node.attributes
                if "style" in own or "hidden" in own:
                    maybe_hidden.append(count)
                # A custom element is a block unless it stands in a line of text.
                block = kind == _BLOCK if kind != _CUSTOM else not (in_run | within)
                in_run &= not block
            elif kind == _OPAQUE:
                child, block, (text, own) = None, False, _opaque(node, tag)
                in_run |= bool(own)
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
        stack.append((node.next, parent, within))
        if len(stack) > max_depth:
            raise too_deep(limits)
        if block and within != _IN_PREFORMATTED:
            within = holds
        node, parent = child, count - 1


def _opaque(node: LexborNode, tag: str) -> tuple[str, Mapping[str, str | None]]:
    """Return the text and attributes that are kept of an element whose content is not shown."""
    if tag == "script":
        language = (node.attrs.get("type") or "").lower()
        if language.startswith(_DATA_SCRIPTS):
            return node.text(), {"type": language}
    return node.text() if tag == "title" else "", _NO_ATTRIBUTES


def _completed(tree: NodeTree, spaces: list[tuple[int, str]], maybe_hidden: list[int]) -> NodeTree:
    tree.body = tree.tags.index("body") if "body" in tree.tags else 0
    tree.hidden = [
        node
        for node in maybe_hidden
        if "hidden" in (own := tree.attributes[node]) or _HIDING_STYLE.search(own["style"] or "")
    ]
    for node, text in spaces:
        if text != " ":
            tree.indents[node] = tree.indents.get(node, "") + text
    return tree
