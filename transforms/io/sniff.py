"""Tells HTML, XML and PDF apart by content. A name or content type only settles doubt."""

import mimetypes
import re
from posixpath import splitext

from w3lib.encoding import read_bom

from schemas.errors import DocumentError
from schemas.records import Format

_HEAD_BYTES = 64 * 1024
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
_PAGE_TAG = re.compile(r"<(?:!doctype html|html|body|div|p)[\s>]", re.IGNORECASE)
_BINARY = re.compile(r"[\0-\x08\x0e-\x1a]")
_SUFFIX_TYPES = {
    **mimetypes.MimeTypes().types_map[True],
    **dict.fromkeys([".xhtml", ".shtml", ".php", ".asp", ".aspx", ".jsp"], "text/html"),
    **dict.fromkeys([".nxml", ".dita", ".tei", ".rss", ".atom"], "text/xml"),
    **dict.fromkeys([".md", ".markdown", ".rst", ".jsx", ".vue", ".log"], "text/plain"),
}


def sniff_format(data: bytes | str, name: str = "", content_type: str | None = None) -> Format:
    """Return a document's format, or raise `DocumentError` if it is none that docbeam reads."""
    head = data[:_HEAD_BYTES]
    if isinstance(head, bytes):
        head = head.decode(read_bom(head)[0] or "utf-8", "replace")
    claimed = (content_type or "").partition(";")[0].strip().lower()
    claimed = claimed or _SUFFIX_TYPES.get(splitext(name)[1].lower(), "")
    start = _START.match(head)
    assert start is not None  # every part of the pattern is optional
    if found := _markup_format(start, claimed):
        return found
    if isinstance(data, bytes) and b"%PDF-" in data[:1024]:
        return "pdf"
    if len(data) <= _HEAD_BYTES and not head.strip("\ufeff \t\r\n"):
        raise DocumentError("empty", "the document is empty")
    if not _BINARY.search(head, 0, 512):
        if "html" in claimed or (_is_vague(claimed) and _PAGE_TAG.search(head)):
            return "html"
        if claimed.endswith("/xml") and start.end():
            return "xml"
    kind = f" (it is given as {claimed})" if claimed else ""
    raise DocumentError("unsupported_type", f"the content is not HTML, XML or PDF{kind}")


def _markup_format(start: re.Match[str], claimed: str) -> Format | None:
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
    if not _is_vague(claimed):
        return None
    namespaced = "xmlns" in start["attributes"] and "/xhtml" not in start["attributes"]
    return "html" if root in _HTML_ROOTS | _SHARED_ROOTS and not namespaced else "xml"


def _is_vague(claimed: str) -> bool:
    # Servers answer a request for a PDF with an error page.
    return claimed in ("", "application/octet-stream", "application/pdf")
