"""Tells HTML from XML by the first element. A name or content type only settles doubt."""

import re

from transforms.formats.sample import Sample

# The first element, after any declarations and comments.
_START = re.compile(
    r"""[\s\0\ufeff]*+ (?P<declared><\?xml\s)?
    (?(declared)[^>]*+>)
    (?: \s++ | <!--.*?--> | <\?[^>]*+>
      | <!doctype\s++(?P<doctype>[^\s>\[]++)[^>\[]*+(?:\[.*?\]\s*+>|>) )*+
    (?: <(?:[^\W\d][\w.-]*+:(?=\w))?(?P<root>[^\W\d][\w.-]*+)(?P<attributes>[^>]*+) )?""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_PAGE_ROOTS = frozenset("html head body frameset".split())
# Elements that start a fragment of HTML. The second set also starts XML vocabularies.
_HTML_ROOTS = frozenset(
    "a b base blockquote br center div dl em font footer form h1 h2 h3 h4 h5 h6 hr i iframe img "
    "li link main meta nav noscript ol p pre script span strong style ul".split()
)
_SHARED_ROOTS = frozenset("article aside details figure header section table title".split())


def starts_as_markup(sample: Sample) -> bool:
    """Say whether the text starts with a declaration, a comment or an element."""
    return _start(sample).end() > 0


def markup_format(sample: Sample) -> str | None:
    """Return `html` or `xml` where the first element says which."""
    start, claimed = _start(sample), sample.claimed
    doctype, root = (start["doctype"] or "").lower(), (start["root"] or "").lower()
    if doctype == "html" or root in _PAGE_ROOTS:
        return "html"
    if root == "svg" and "html" not in claimed:
        return None
    if start["declared"] or doctype:
        return "html" if "html" in claimed and root in _HTML_ROOTS else "xml"
    if not root:
        return None
    if "html" in claimed:
        return "xml" if root in ("rss", "feed", "urlset") else "html"
    if claimed.endswith("xml"):
        return "xml"
    if not sample.is_unclaimed:
        return None
    namespaced = "xmlns" in start["attributes"] and "/xhtml" not in start["attributes"]
    return "html" if root in _HTML_ROOTS | _SHARED_ROOTS and not namespaced else "xml"


def _start(sample: Sample) -> re.Match[str]:
    start = _START.match(sample.text)
    assert start is not None  # every part of the pattern is optional
    return start
