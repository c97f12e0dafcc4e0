"""HTML inside an XML element, escaped or as XHTML, as feeds carry it."""

import re
from html import unescape

from schemas.nodes import TEXT, NodeTree
from transforms.formats.html.line import collapse
from transforms.formats.html.parse import parse_html
from transforms.formats.xml.html_view import HtmlView
from transforms.limits import Limits

_HTML_TAG = re.compile(r"</(?:p|div|b|i|a|em|strong|span|li|td|h[1-6])>|<br ?/?>", re.IGNORECASE)
_MOST_SIBLINGS = 200


def is_escaped_html(tree: NodeTree, node: int) -> bool:
    """Return whether an element's only text is plainly HTML."""
    return tree.ends[node] == node + 2 and _HTML_TAG.search(tree.texts[node + 1]) is not None


def write_html(view: HtmlView, tree: NodeTree, node: int, level: int, limits: Limits) -> None:
    """Write an element's HTML, with its headings ranked below `level`."""
    with view.element("div", node):
        if any(tree.tags[child] != TEXT for child in tree.children(node)):
            view.graft(tree, node, range(len(tree.tags)), level)
            return
        html = _source(tree, node)
        if "<" not in html:
            html = re.sub(r"\n[ \t]*\n", "<p>", html)
        page = parse_html("<body>" + html, limits)
        view.graft(page, page.body, [node] * len(page.tags), level)


def is_repeated(tree: NodeTree, roles: list[str], summary: int) -> bool:
    """Return whether the full text beside a summary has its words, bar a "Read more" ending."""
    words = _letters(tree, summary)
    start = words[: max(len(words) * 2 // 3, 20)]
    siblings = zip(range(_MOST_SIBLINGS), tree.children(tree.parents[summary]), strict=False)
    return any(roles[node] == "html" and start in _letters(tree, node) for _, node in siblings)


def without_tags(html: str) -> str:
    """Return the text of a line of HTML."""
    return collapse(unescape(re.sub(r"<[^<>]*>", "", html)))


def unescape_whole(text: str) -> str:
    """Read the character references that end in a semicolon, so that "R&D" stays as it is."""
    return re.sub(r"&#?\w+;", lambda match: unescape(match[0]), text)


def _source(tree: NodeTree, node: int) -> str:
    return "".join(tree.texts[node : tree.ends[node]])


def _letters(tree: NodeTree, node: int) -> str:
    return without_tags(_source(tree, node)).replace(" ", "")
