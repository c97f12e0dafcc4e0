"""The title, author, date and language that a web page declares."""

import datetime
import json
import re
from collections.abc import Iterator
from functools import lru_cache
from html import unescape
from typing import Any

from schemas.nodes import NodeTree
from schemas.outline import Metadata
from transforms.formats.html.line import collapse
from transforms.formats.html.metadata_values import join_names, parse_date, parse_language
from transforms.formats.html.styles import class_role
from transforms.formats.html.title import choose_title

_AUTHOR_NAMES = """citation_author author article:author dc.creator dcterms.creator parsely-author
sailthru.author byl og:article:author""".split()
_DATE_NAMES = """article:published_time citation_publication_date citation_date datepublished
og:published_time og:article:published_time article:published dc.date.issued dcterms.issued
parsely-pub-date pubdate publishdate publish-date publish_date publication_date published_time
sailthru.date og:release_date dcterms.created dc.date.created dc.date dcterms.date date""".split()
_LANGUAGE_NAMES = "content-language dc.language dcterms.language language og:locale".split()
_WORKS = re.compile(r"Article|Posting|Report|Recipe|Question|HowTo|Book|Course")
_PAGES = re.compile(r"Page|Review|VideoObject")
_BYLINE = re.compile(
    r"(?:^|[ _-])(?:byline|author|autor)(?:s|[_-]{0,2}(?:name|link))?(?: |$)", re.IGNORECASE
)
_DATELINE = re.compile(
    r"(?:^|[ _-])(?:(?:post|entry|article|pub|publish(?:ed)?|meta|byline)[_-]{0,2}(?:date|time)"
    r"|published|posted-on|dateline|date|datum)(?: |$)",
    re.IGNORECASE,
)
_ELSEWHERE = re.compile(
    r"comment|related|sidebar|widget-area|footer|teaser|recommend", re.IGNORECASE
)
_CHANGED = re.compile(r"updat|modif|edit|aktualis|更新", re.IGNORECASE)
# How many nodes around the headline a byline or dateline may stand.
_BEFORE_HEADLINE, _AFTER_HEADLINE = 30, 120
_UNSHOWN = frozenset(["script", "rt", "rp", "button"])
_MOST_LINKED_DATA = 200_000


def html_metadata(tree: NodeTree) -> Metadata:
    """Read a whole page, kept or not."""
    page = _Page(tree)
    title, headline = choose_title(
        [
            *page.meta("citation_title"),
            *page.meta("og:title"),
            *page.linked("headline"),
            *page.meta("twitter:title"),
        ],
        next((tree.texts[node] for node in page.all("title")), ""),
        {node: page.text(node) for node in page.all("h1")[:10]},
        [*page.meta("og:site_name"), *page.meta("application-name"), *page.linked("publisher")],
    )
    languages = [tree.attributes[0].get(name) or "" for name in ("lang", "xml:lang")]
    languages += page.meta(*_LANGUAGE_NAMES)
    return Metadata(
        title=title,
        author=next(filter(None, map(join_names, page.authors(headline))), None),
        published=next(filter(None, page.dates(headline)), None),
        language=next(filter(None, map(parse_language, languages)), None),
    )


class _Page:
    def __init__(self, tree: NodeTree) -> None:
        self._tree = tree
        self._meta: dict[str, list[str]] = {}
        for node in self.all("meta"):
            get = tree.attributes[node].get
            name = get("property") or get("name") or get("http-equiv")
            if not name and node < tree.body:
                name = get("itemprop")
            if name and (content := get("content")):
                self._meta.setdefault(name.lower(), []).append(content)
        things = [thing for node in self.all("script") for thing in _linked_data(tree.texts[node])]
        self._by_id = {str(thing["@id"]): thing for thing in things if "@id" in thing}
        self._works = [
            thing
            for kinds in (_WORKS, _PAGES)
            for thing in things
            if kinds.search(str(thing.get("@type")))
        ]

    def all(self, tag: str) -> list[int]:
        tags, nodes, node = self._tree.tags, [], -1
        try:
            while True:
                node = tags.index(tag, node + 1)
                nodes.append(node)
        except ValueError:
            return nodes

    def text(self, node: int) -> str:
        tree = self._tree
        parts, end = [], min(tree.ends[node], node + 60)
        while (node := node + 1) < end:
            tag, attributes = tree.tags[node], tree.attributes[node]
            if tag in _UNSHOWN or class_role(attributes.get("class") or "") == "permalink":
                node = tree.ends[node] - 1
            else:
                parts.append(" " if tag == "br" or tree.is_block[node] else tree.texts[node])
        return collapse("".join(parts))

    def meta(self, *names: str) -> list[str]:
        return [value for name in names for value in self._meta.get(name, ())]

    def linked(self, key: str) -> list[str]:
        """Return a property of the page's main work in JSON-LD; a thing is given by its name."""
        for work in self._works:
            values = work.get(key)
            names = []
            for value in values if isinstance(values, list) else [values]:
                if isinstance(value, dict):
                    value = value.get("name") or self._by_id.get(str(value.get("@id")), {}).get(
                        "name"
                    )
                if isinstance(value, str) and value.strip():
                    # JSON can spell half a surrogate pair, which no output format can hold.
                    names.append(unescape(value).encode("utf-8", "replace").decode())
            if names:
                return names
        return []

    def authors(self, headline: int | None) -> Iterator[list[str]]:
        yield self.meta("citation_author")
        yield self.linked("author")
        yield from map(self.meta, _AUTHOR_NAMES)
        tree = self._tree
        for node in self._around(headline):
            get = tree.attributes[node].get
            is_author = "author" in (get("itemprop"), get("rel")) or _is_byline(get("class") or "")
            if is_author and self._is_about_page(node):
                inner = range(node + 1, min(tree.ends[node], node + 30))
                named = (
                    n
                    for n in inner
                    if tree.attributes[n].get("itemprop") == "name"
                    or (tree.tags[n] == "a" and self.text(n))
                )
                source = next(named, node)
                name = tree.attributes[source].get("content") or self.text(source)
                if name.count(" ") < 6 and not re.search(r"\d\d|[:：].*[:：]", name):
                    yield [name]

    def dates(self, headline: int | None) -> Iterator[datetime.date | None]:
        yield from map(parse_date, self.linked("datePublished") + self.meta(*_DATE_NAMES))
        tree = self._tree
        for node in self._around(headline):
            get = tree.attributes[node].get
            classes, prop = get("class") or "", get("itemprop") or ""
            if not (tree.tags[node] == "time" or "datePublished" in prop or _is_dateline(classes)):
                continue
            text = self.text(node)
            is_changed = _CHANGED.search(f"{classes} {prop} {text} {tree.texts[node - 1][-20:]}")
            if (not is_changed or "ublished" in classes + prop) and self._is_about_page(node):
                yield parse_date(get("datetime") or get("content") or text[:80])

    def _around(self, headline: int | None) -> Iterator[int]:
        """Yield the elements near the headline, those after it first."""
        if headline is not None:
            tree = self._tree
            after = range(headline, min(headline + _AFTER_HEADLINE, len(tree.tags)))
            before = range(headline - 1, max(headline - _BEFORE_HEADLINE, tree.body), -1)
            yield from (
                n for n in (*after, *before) if tree.attributes[n] or tree.tags[n] == "time"
            )

    def _is_about_page(self, node: int) -> bool:
        """Return whether an element is outside comments and links to other pages."""
        tree = self._tree
        for _ in range(4):
            if node <= tree.body or tree.tags[node] in ("article", "main"):
                break
            if tree.tags[node] in ("aside", "nav") or _ELSEWHERE.search(
                tree.attributes[node].get("class") or ""
            ):
                return False
            node = tree.parents[node]
        return True


@lru_cache(maxsize=4096)
def _is_byline(classes: str) -> bool:
    lower = classes.lower()
    return ("aut" in lower or "byline" in lower) and _BYLINE.search(classes) is not None


@lru_cache(maxsize=4096)
def _is_dateline(classes: str) -> bool:
    lower = classes.lower()
    could_be = "dat" in lower or "time" in lower or "publish" in lower or "posted" in lower
    return could_be and _DATELINE.search(classes) is not None


def _linked_data(script: str) -> Iterator[dict[str, Any]]:
    """Yield the things at the top of a JSON-LD script, and their main entities."""
    if not 0 < len(script) <= _MOST_LINKED_DATA:
        return
    try:
        waiting = [json.loads(script, strict=False)]
    except (ValueError, RecursionError):
        return
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += reversed(value)
        elif isinstance(value, dict):
            yield value
            if "FAQPage" not in str(value.get("@type")):
                waiting += [value.get("mainEntity"), value.get("@graph")]
