"""The authors and dates that a page shows near its headline."""

import datetime
import re
from collections.abc import Iterator
from functools import lru_cache

from schemas.nodes import TEXT, NodeTree
from transforms.formats.html.line import collapse
from transforms.formats.html.metadata_values import BY, parse_date
from transforms.formats.html.styles import class_role

_BYLINE = re.compile(r"by-?line|author(?!it|i[sz])|(?<![a-z])(?:autor(?!e[a-mo-z])|auteur|writer)")
_NOT_THE_NAME = re.compile(
    r"bio|desc|avatar|image|img|photo|picture|job|role|title|position|social|follow|date|time|label"
    r"|(?:^| )(?:author-\d+|single-author|has-|no-)"
)
_PROFILE = re.compile(
    r"/(?:authors?|autor(?:e[ns]?|i|in)?|auteurs?|(?<!licenses/)by|writers?|contributors?"
    r"|journalists?|redaktion)"
    r"[/-][^/?#]"
)
_DATELINE = re.compile(
    r"(?:^|[ _-])(?:(?:post|entry|article|pub|publish(?:ed)?|meta|byline)[_-]{0,2}(?:date|time)"
    r"|published|posted-on|dateline|date|datum)(?: |$)"
)
_ELSEWHERE = re.compile(
    r"(?<![a-z])(?<!has-)(?<!with-)(?<!no-)"
    r"(?:comment|related|sidebar|widget-area|footer|teaser|recommend)"
)
_CHANGED = re.compile(r"updat|modif|edit|aktualis|更新", re.IGNORECASE)
_NOT_IN_A_NAME = re.compile(
    r"\d\d|[:：?!]|\b(?:all|more|view|read|posts|articles|about|profile)\b", re.I
)
_PARTICLES = frozenset("and und et y e de del der den di da du van von la le bin al".split())
_UNSHOWN = frozenset(["script", "rt", "rp", "button"])
# How many nodes around the headline a byline or dateline may stand.
_BEFORE_HEADLINE, _AFTER_HEADLINE = 30, 120
# How many nodes may stand between the names of one byline.
_BETWEEN_NAMES = 25
_MOST_NAME_WORDS = 5


def shown_text(tree: NodeTree, node: int) -> str:
    """Return the start of an element's text on one line, without its controls."""
    parts, end = [], min(tree.ends[node], node + 60)
    while (node := node + 1) < end:
        tag, classes = tree.tags[node], tree.attributes[node].get("class")
        if tag in _UNSHOWN or (classes and class_role(classes) == "permalink"):
            node = tree.ends[node] - 1
        else:
            parts.append(" " if tag == "br" or tree.is_block[node] else tree.texts[node])
    return collapse("".join(parts))


def shown_authors(tree: NodeTree, headline: int) -> list[str]:
    """Return the names in the first byline near the headline."""
    for nodes in _around(tree, headline):
        signs = _byline_signs(tree, nodes)
        if not signs:
            continue
        signs = {n: sign for n, sign in signs.items() if not headline <= n < tree.ends[headline]}
        # A class may as well be that of a picture's credit or an author's job.
        for wanted in (("link", "by"), ("class",)):
            if names := _first_byline(tree, {n: s for n, s in signs.items() if s in wanted}):
                return names
    return []


def _first_byline(tree: NodeTree, signs: dict[int, str]) -> list[str]:
    """Return the first names, and those that follow them in elements of the same kind."""
    names: list[str] = []
    seen: set[str | int] = set()
    first_kind, end = None, 0
    for node, sign in signs.items():
        if names and node > end + _BETWEEN_NAMES:
            break
        kind = (sign, tree.tags[node], tree.attributes[node].get("class"))
        if node < end or (names and kind != first_kind) or not _is_about_page(tree, node):
            continue
        address = tree.attributes[node].get("href") or node
        if address not in seen and (found := _names_at(tree, node, sign)):
            names, first_kind, end = names + found, kind, tree.ends[node]
            seen.add(address)
    return names


def shown_dates(tree: NodeTree, headline: int) -> Iterator[datetime.date | None]:
    """Yield the dates near the headline that are not marked as those of a change."""
    after, before = _around(tree, headline)
    for node in (*after, *reversed(before)):
        attributes = tree.attributes[node]
        if not attributes and tree.tags[node] != "time":
            continue
        classes, prop = attributes.get("class") or "", attributes.get("itemprop") or ""
        if not (tree.tags[node] == "time" or "datePublished" in prop or _is_dateline(classes)):
            continue
        text = shown_text(tree, node)
        is_changed = _CHANGED.search(f"{classes} {prop} {text} {tree.texts[node - 1][-20:]}")
        if (not is_changed or "ublished" in classes + prop) and _is_about_page(tree, node):
            yield parse_date(attributes.get("datetime") or attributes.get("content") or text[:80])


def _around(tree: NodeTree, headline: int) -> tuple[range, range]:
    after = range(headline, min(headline + _AFTER_HEADLINE, len(tree.tags)))
    return after, range(max(headline - _BEFORE_HEADLINE, tree.body + 1), headline)


def _byline_signs(tree: NodeTree, nodes: range) -> dict[int, str]:
    """Return the nodes that may name an author, each with what shows that."""
    signs = {}
    for node in nodes:
        if attributes := tree.attributes[node]:
            href = attributes.get("href")
            if href and (attributes.get("rel") == "author" or _PROFILE.search(href)):
                signs[node] = "link"
            elif _is_byline(attributes.get("class")) or attributes.get("itemprop") == "author":
                signs[node] = "class"
        elif 1 < len(text := tree.texts[node]) < 300 and BY.match(text.strip() + " "):
            signs[node] = "by"
    return signs


def _names_at(tree: NodeTree, node: int, sign: str) -> list[str]:
    if sign == "by":
        return _names_after_by(tree, node)
    inner = range(node + 1, min(tree.ends[node], node + 40))
    # A byline's wrapper leaves its names to the elements within it that are marked as such.
    if sign == "class" and "class" in _byline_signs(tree, inner).values():
        return []
    named = [n for n in inner if tree.attributes[n].get("itemprop") == "name"]
    named = named or [n for n in inner if tree.tags[n] == "a" and shown_text(tree, n)][:1]
    texts = [tree.attributes[n].get("content") or shown_text(tree, n) for n in named or [node]]
    if not _could_be_names(texts[0]):
        texts = [text.strip() for text in tree.texts[node : tree.ends[node]] if text.strip()][:1]
    return [text for text in texts if _could_be_names(text)]


def _names_after_by(tree: NodeTree, node: int) -> list[str]:
    """Read "By A, B and C", in which each name may have an element of its own."""
    block = tree.parents[node]
    while block > 0 and not tree.is_block[block]:
        block = tree.parents[block]
    names = []
    for inner in range(node, min(tree.ends[block], node + _BETWEEN_NAMES)):
        text = collapse(tree.texts[inner]) if tree.tags[inner] == TEXT else ""
        if inner == node:
            text = BY.sub("", text + " ")
        if not (name := re.split(r" [|·•–—-] | on (?=[A-Z\d])|\|", text)[0].strip(" ,&")):
            continue
        if name in _PARTICLES:
            continue
        if not (_is_capitalised(name) and _could_be_names(name)):
            break
        names.append(name)
        following = "".join(tree.texts[inner + 1 : inner + 3]).split()
        if not following or following[0] not in (",", "&", *_PARTICLES):
            break
    return names


def _is_capitalised(name: str) -> bool:
    return not any(word[0].islower() and word not in _PARTICLES for word in name.split())


def _could_be_names(text: str) -> bool:
    text = BY.sub("", text + " ").strip()
    names = re.split(r", | and | und | et | & ", text)
    is_short = all(name.count(" ") < _MOST_NAME_WORDS for name in names)
    return len(text) > 1 and is_short and not _NOT_IN_A_NAME.search(text)


def _is_about_page(tree: NodeTree, node: int) -> bool:
    """Return whether an element is outside comments and links to other pages."""
    for _ in range(4):
        if node <= tree.body or tree.tags[node] in ("article", "main"):
            break
        classes = tree.attributes[node].get("class") or ""
        if tree.tags[node] in ("aside", "nav") or _ELSEWHERE.search(classes.lower()):
            return False
        node = tree.parents[node]
    return True


@lru_cache(maxsize=4096)
def _is_byline(classes: str | None) -> bool:
    lower = (classes or "").lower()
    could_be = "aut" in lower or "line" in lower or "writer" in lower
    return could_be and any(
        _BYLINE.search(c) and not _NOT_THE_NAME.search(c) for c in lower.split()
    )


@lru_cache(maxsize=4096)
def _is_dateline(classes: str) -> bool:
    lower = classes.lower()
    could_be = "dat" in lower or "time" in lower or "publish" in lower or "posted" in lower
    return could_be and _DATELINE.search(lower) is not None
