"""Rewrites the few kinds of markup on which a browser's parser loses text or runs out of memory."""

import re
from collections import Counter
from html import escape

from transforms.formats.html.tags import OPAQUE

# Comments and scripts are matched only to be passed over. One that never ends takes the rest.
_LITERAL = r"!--.*?(?:-->|\Z)|(?P<raw>script|style)\b[^<>]*+(?<!/)>.*?(?:</(?P=raw)|\Z)"
_ATTRIBUTES = r"""(?:\s(?:[^<>"'/]++|"[^"<]*+"|'[^'<]*+'|/(?!>))*+)?"""
_XML_SYNTAX = re.compile(
    rf"<(?:{_LITERAL}|!\[CDATA\[(?P<text>.*?)(?:\]\]>|\Z)|(?P<name>[a-z][\w:.-]*+){_ATTRIBUTES}/>)",
    re.IGNORECASE | re.DOTALL,
)
_VOID = frozenset("area base br col embed hr img input link meta param source track wbr".split())
_XHTML = re.compile(r"<\?xml|xhtml", re.IGNORECASE)
_DECLARATIONS_LENGTH = 1024
_TEMPLATE = re.compile(rf"<(?:{_LITERAL}|(?P<end>/)?template\b(?P<rest>[^<>]*+)>)", re.I | re.S)

_FORMATTING = "b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u"
_FORMATTING_TAG = re.compile(rf"<(/?)({_FORMATTING})([\s/][^<>]*+)?>", re.IGNORECASE)
# The parser copies every unclosed formatting element into each later paragraph, and stops at three
# copies only for elements with the same attributes.
_MOST_COPIES = 200_000
_MOST_UNCLOSED = 12

# One scan finds what calls for each repair. The first letter rules out most tags at once.
_SIGNS = re.compile(
    rf"""<(?=[bcefinstuBCEFINSTU])(?ai:
        (?P<maybe_unclosed>{_FORMATTING})[\s/](?![^<]*+</(?P=maybe_unclosed)>)
        # Without an end tag, these take the rest of the page as their own text.
      | (?P<endless>script|style|title|iframe|textarea)\b[^<>]*+(?<=/)>
      | (?P<shadow_root>template)\b[^<>]*?shadowroot
    )""",
    re.VERBOSE,
)


def repaired(html: str, tag_count: int, content_type: str | None) -> str:
    """Return a page with the repairs that it needs. Most need none."""
    signs = Counter(match.lastgroup for match in _SIGNS.finditer(html))
    if signs["shadow_root"]:
        html = _with_shadow_roots(html)
    if signs["maybe_unclosed"] * tag_count >= _MOST_COPIES:
        html = _with_few_copies(html)
    is_xhtml = "xml" in (content_type or "") or bool(_XHTML.search(html, 0, _DECLARATIONS_LENGTH))
    return _without_xml_syntax(html, is_xhtml) if is_xhtml or signs["endless"] else html


def _without_xml_syntax(html: str, is_xhtml: bool) -> str:
    """Give `<script/>` and its like an end tag, and write the CDATA sections of XHTML as text."""

    def written(match: re.Match[str]) -> str:
        if match["text"] is not None:
            return escape(match["text"], quote=False) if is_xhtml else match[0]
        name = (match["name"] or "").lower()
        needs_end = name and name not in _VOID if is_xhtml else name in OPAQUE
        return f"{match[0][:-2]}></{name}>" if needs_end else match[0]

    return _XML_SYNTAX.sub(written, html)


def _with_shadow_roots(html: str) -> str:
    """Make an ordinary element of each template that a browser shows as a shadow root."""
    shown: list[bool] = []

    def written(match: re.Match[str]) -> str:
        if match["rest"] is None:
            return match[0]
        if match["end"]:
            return "</shadow-root>" if shown and shown.pop() else match[0]
        shown.append("shadowroot" in match["rest"].lower())
        return "<shadow-root>" if shown[-1] else match[0]

    return _TEMPLATE.sub(written, html)


def _with_few_copies(html: str) -> str:
    """Take the attributes off formatting tags that pile up unclosed. No text changes."""
    unclosed: Counter[str] = Counter()

    def written(match: re.Match[str]) -> str:
        name = match[2].lower()
        unclosed[name] = max(unclosed[name] + (-1 if match[1] else 1), 0)
        return f"<{match[1]}{name}>" if unclosed[name] > _MOST_UNCLOSED else match[0]

    return _FORMATTING_TAG.sub(written, html)
