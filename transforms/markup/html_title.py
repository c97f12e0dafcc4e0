"""Chooses a page's title among those it declares, and takes the site's name off it."""

import re
from collections.abc import Iterable, Mapping
from html import unescape

from transforms.markup.line import collapse

_SEPARATOR = re.compile(
    r"( [-–—|·•»«:/~>]{1,2} | ?[|｜] ?|(?<=[^\x00-\u3000])[-_]+|[-_]+(?=[^\x00-\u3000]))"
)
_NOT_WORD = re.compile(r"\W+")
_LONGEST = 1000


def choose_title(
    declared: Iterable[str], window_title: str, headlines: Mapping[int, str], sites: Iterable[str]
) -> tuple[str | None, int | None]:
    """Return the title, and the `h1` that is the page's headline if there is one.

    `declared` are titles from metadata, best first, and `sites` are names of the site.
    """
    site_keys = {_key(site) for site in sites}
    written = [collapse(unescape(title[:_LONGEST])) for title in (*declared, window_title)]
    titles = [title for title in written if _key(title) and _key(title) not in site_keys]
    own = {n: text for n, text in headlines.items() if _key(text) and _key(text) not in site_keys}
    # A headline that a declared title confirms is that title without its additions.
    for title in titles:
        whole, trimmed = _key(title), _key(_without_site(title, site_keys))
        for node, text in own.items():
            key = _key(text)
            if key in whole and (2 * len(key) >= len(trimmed) or key == _key(_parts(title)[0])):
                if key in trimmed or trimmed in key or whole.startswith(key):
                    return text, node
    first = next(iter(own), None)
    if titles:
        title = _without_site(titles[0], site_keys)
        alike = (node for node, text in own.items() if _are_alike(text, title))
        node_alike = next(alike, None)
        return (title, first) if node_alike is None else (own[node_alike], node_alike)
    return (own[first], first) if first is not None else (next(filter(None, written), None), None)


def _key(text: str) -> str:
    return _NOT_WORD.sub("", text).lower()


def _parts(title: str) -> list[str]:
    """Return the pieces of a title, with the separators at the odd places."""
    return _SEPARATOR.split(title)


def _are_alike(headline: str, title: str) -> bool:
    words, others = (set(_NOT_WORD.split(text.lower())) - {""} for text in (headline, title))
    return (
        len(headline) < 200
        and len(words) > 1
        and 2 * len(words & others) >= min(len(words), len(others)) > 1
    )


def _without_site(title: str, site_keys: set[str]) -> str:
    parts = _parts(title)
    if len(parts) == 1:
        return title
    if _key(parts[-1]) in site_keys:
        return "".join(parts[:-2])
    if _key(parts[0]) in site_keys:
        return "".join(parts[2:])
    # A site that does not declare its name puts it last, and it is shorter than the title.
    while len(parts) > 1 and parts[-1].count(" ") < 4:
        rest = "".join(parts[:-2])
        if len(rest) < len(parts[-1]) and "|" not in parts[-2]:
            break
        is_dash = parts[-2].startswith(" ") and "|" not in parts[-2]
        parts = parts[:-2]
        if is_dash:
            break
    return "".join(parts).strip() or title
