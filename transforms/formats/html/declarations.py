"""What a web page says about itself in `meta` tags and JSON-LD."""

import json
import re
from collections.abc import Iterator
from html import unescape
from itertools import compress, count
from typing import Any

from schemas.nodes import NodeTree

_WORKS = re.compile(r"Article|Posting|Report|Recipe|Question|HowTo|Book|Course")
_PAGES = re.compile(r"Page|Review|VideoObject")
_NEWS = re.compile(r"NewsArticle|LiveBlog")
_MOST_LINKED_DATA = 200_000
_DECODER = json.JSONDecoder(strict=False)


def nodes_named(tree: NodeTree, *tags: str) -> dict[str, list[int]]:
    """Return the elements of each name, found in one pass."""
    found: dict[str, list[int]] = {tag: [] for tag in tags}
    for node in compress(count(), map(found.__contains__, tree.tags)):
        found[tree.tags[node]].append(node)
    return found


class Declarations:
    """The `meta` tags and JSON-LD of one page."""

    def __init__(self, tree: NodeTree, metas: list[int], scripts: list[int]) -> None:
        self._meta: dict[str, list[str]] = {}
        for node in metas:
            get = tree.attributes[node].get
            name = get("property") or get("name") or get("http-equiv")
            if not name and node < tree.body:
                name = get("itemprop")
            if name and (content := get("content")):
                self._meta.setdefault(name.lower(), []).append(content)
        things = [thing for n in scripts if tree.texts[n] for thing in _linked_data(tree.texts[n])]
        self._by_id = {str(thing["@id"]): thing for thing in things if "@id" in thing}
        typed = [(str(thing.get("@type")), thing) for thing in things]
        self._works = [thing for kinds in (_WORKS, _PAGES) for t, thing in typed if kinds.search(t)]
        self.is_news = "news_keywords" in self._meta or any(_NEWS.search(t) for t, _ in typed)

    def meta(self, *names: str) -> list[str]:
        """Return the values of the `meta` tags with these names, in the order of the names."""
        meta = self._meta
        return [value for name in names if name in meta for value in meta[name]]

    def meta_like(self, pattern: re.Pattern[str]) -> Iterator[list[str]]:
        """Yield the values under each name that fits a pattern."""
        return (values for name, values in self._meta.items() if pattern.search(name))

    def linked(self, key: str) -> list[str]:
        """Return a property of the page's main work in JSON-LD; a thing is given by its name."""
        for work in self._works:
            if values := work.get(key):
                names = [name for value in _listed(values) for name in self._names(value)]
                if names:
                    return names
        return []

    def _names(self, value: Any) -> list[str]:
        if isinstance(value, dict):
            thing = value if "name" in value else self._by_id.get(str(value.get("@id")), value)
            parts = (thing.get("givenName"), thing.get("familyName"))
            value = thing.get("name") or " ".join(part for part in parts if isinstance(part, str))
        # JSON can spell half a surrogate pair, which no output format can hold.
        return [
            unescape(name).encode("utf-8", "replace").decode()
            for name in _listed(value)
            if isinstance(name, str) and name.strip()
        ]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _linked_data(script: str) -> Iterator[dict[str, Any]]:
    """Yield the things at the top of a JSON-LD script, and their main entities."""
    if len(script) > _MOST_LINKED_DATA:
        return
    # Pages wrap it in comments or CDATA, and end it with a semicolon.
    start = re.search(r"\{|(?<!CDATA)\[\s*\{", script)
    try:
        waiting = [_DECODER.raw_decode(script, start.start())[0]] if start else []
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
