"""Refuses markup that is too large or too deep."""

import re
from collections import Counter

from schemas.errors import DocumentError
from schemas.nodes import NodeTree
from transforms.limits import Limits

# So many characters take as much memory as a node: of text, and of any other markup.
_TEXT_PER_NODE = 25
_MARKUP_PER_NODE = 150
_TAG = re.compile(r"<(/?)([a-zA-Z][^\s/<>]*)")
# Void elements, and those whose end tag may be left out, do not pile up.
_NEVER_NEST = frozenset(
    """a area base body br button col colgroup dd dt embed form head hr html img input keygen li
    link meta nobr optgroup option p param rb rp rt source tbody td tfoot th thead tr track wbr
    circle ellipse line path polygon polyline rect stop use""".split()
)


def too_deep(limits: Limits) -> DocumentError:
    """Return the error for nesting past the limit."""
    return DocumentError(
        "too_deep", f"elements nest more than {limits.max_depth:,} deep; raise --max-depth"
    )


def too_many_nodes(limits: Limits) -> DocumentError:
    """Return the error for a tree past the limit."""
    return DocumentError(
        "too_many_nodes",
        f"its nodes and text come to more than {limits.max_nodes:,} nodes; "
        "raise --max-nodes, which takes about 1.5 KB of memory each",
    )


def check_size(markup: str, tag_count: int, limits: Limits) -> None:
    """Refuse markup whose size alone passes `--max-nodes`, before a parser builds their tree."""
    room = limits.max_nodes - len(markup) // _MARKUP_PER_NODE
    if tag_count > room and tag_count - markup.count("</") > room:
        raise too_many_nodes(limits)


def checked(tree: NodeTree, limits: Limits) -> NodeTree:
    """Return a tree, unless its text takes it past `--max-nodes`."""
    check_weight(len(tree.tags), sum(map(len, tree.texts)), limits)
    return tree


def check_weight(nodes: int, characters: int, limits: Limits) -> None:
    """Refuse a document whose nodes or blocks, with its text, pass `--max-nodes`."""
    if nodes + characters // _TEXT_PER_NODE > limits.max_nodes:
        raise too_many_nodes(limits)


def check_tags(html: str, tag_count: int, limits: Limits) -> None:
    """Refuse a page that is far past a limit before parsing, which is quadratic in depth.

    This only estimates from the tags, so it allows a margin; the parsed tree is checked exactly.
    """
    deepest = 4 * limits.max_depth
    check_size(html, tag_count, limits)
    if tag_count <= deepest:
        return
    stack: list[str] = []
    open_count: Counter[str] = Counter()
    for match in _TAG.finditer(html):
        name = match[2].lower()
        if name in _NEVER_NEST:
            continue
        if not match[1]:
            stack.append(name)
            open_count[name] += 1
            if len(stack) > deepest:
                raise too_deep(limits)
        elif open_count[name]:
            while (closed := stack.pop()) != name:
                open_count[closed] -= 1
            open_count[name] -= 1
