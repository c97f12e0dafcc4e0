"""Chooses a page's title among those it declares, and takes the site's name off it."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from html import unescape
from typing import NamedTuple

from transforms.formats.html.line import collapse
from transforms.text.scripts import WIDE

_WIDE = f"[{WIDE}]"
_SEPARATOR = re.compile(
    rf"( [-–—|·•»«:/~>]{{1,2}} | ?[|｜ㅣ] ?|(?<={_WIDE})[-_]{{1,2}}|[-_]{{1,2}}(?={_WIDE}))"
)
_NOT_WORD = re.compile(r"[\W_]+")
_WORD = re.compile(r"\w+")
_DOMAIN = re.compile(r"[\w-]+\.(?:com|org|net|[a-z]{2})")
_FEWEST_SHARED_WORDS, _LEAST_SHARED = 2, 0.5
_LONGEST = 1000
_MOST_SITE_WORDS = 4


class Titles(NamedTuple):
    """Every title that a page gives itself, by where it stands."""

    citation: list[str]
    # In JSON-LD.
    linked: list[str]
    # For social media.
    shared: list[str]
    window: list[str]
    # The text of each `h1`, by its node.
    headlines: Mapping[int, str]


def choose_title(
    given: Titles, sites: Iterable[str], is_news: bool
) -> tuple[str | None, int | None]:
    """Return the title, and the `h1` that is the page's headline if there is one.

    `sites` are names of the site.
    """
    site_keys = {"", *map(name_key, sites)}
    declared = [*given.citation, *given.shared[:1], *given.linked, *given.shared[1:], *given.window]
    written = list(map(_cleaned, dict.fromkeys(declared)))
    titles = [title for title in written if name_key(title) not in site_keys]
    own = {node: text for node, text in given.headlines.items() if name_key(text) not in site_keys}
    headline = _headline(titles, own, site_keys)
    first = next(iter(own), None)
    if is_news and (title := _news_title(given, own.get(headline or 0, ""), site_keys)):
        return title, headline or first
    if headline is not None:
        return own[headline], headline
    if titles:
        return _without_site(titles[0], site_keys), first
    if first is not None:
        return own[first], first
    return next(filter(None, (*written, *given.headlines.values())), None), None


def _cleaned(title: str) -> str:
    return collapse(unescape(title[:_LONGEST]))


def _headline(titles: list[str], own: Mapping[int, str], site_keys: set[str]) -> int | None:
    """Return the `h1` that is a declared title less its additions, or else in other words."""
    for title in titles:
        for node, text in own.items():
            if _confirms(title, name_key(text), site_keys):
                return node
    return _reworded(titles, own, site_keys) if own and titles else None


def _reworded(titles: list[str], own: Mapping[int, str], site_keys: set[str]) -> int | None:
    trimmed = [_without_site(title, site_keys) for title in titles]
    declared = set(_WORD.findall(" ".join(trimmed).lower()))
    last_parts = {name_key(_SEPARATOR.split(title)[-1]) for title in titles}
    for node, text in own.items():
        words, key = set(_WORD.findall(text.lower())), name_key(text)
        shared = len(words & declared)
        # What an `h1` holds before the whole title is a date or a label.
        is_other = (
            key in last_parts or key.endswith(name_key(trimmed[0])) or _DOMAIN.fullmatch(text)
        )
        if shared >= max(_FEWEST_SHARED_WORDS, _LEAST_SHARED * len(words)) and not is_other:
            return node
    return None


def _news_title(given: Titles, shown: str, site_keys: set[str]) -> str | None:
    """Return a news story's declared headline, which its page may cut up or reword for display."""
    titles = [
        _without_site(title, site_keys, guess=not is_linked)
        for is_linked, some in ((True, given.linked), (False, given.shared))
        if some and name_key(title := _cleaned(some[0])) not in site_keys
    ]
    shown_key = name_key(shown)
    if not titles or (shown and name_key(titles[0]).startswith(shown_key)):
        return None
    # A declared headline that only stops short has been cut to a length.
    return None if shown_key.startswith(name_key(titles[0])) else titles[0]


@lru_cache(maxsize=256)
def name_key(text: str) -> str:
    """Return a name or title in the form in which it is compared."""
    return _NOT_WORD.sub("", text).lower()


def _confirms(title: str, headline: str, site_keys: set[str]) -> bool:
    whole = name_key(title)
    if headline not in whole:
        return False
    parts = [name_key(part) for part in _SEPARATOR.split(title)[::2]]
    if len(parts) > 1 and headline == parts[-1]:
        # The last part is the site's name, which is often an `h1` too, unless it is far longer.
        return len(headline) > 3 * (len(whole) - len(headline)) or parts[0] in site_keys
    if headline == name_key(title.partition(": ")[2]):
        return True
    trimmed = name_key(_without_site(title, site_keys))
    is_long_part = headline in parts and 3 * len(headline) >= len(trimmed)
    return is_long_part or 4 * len(headline) >= 3 * len(trimmed)


def _without_site(title: str, site_keys: set[str], guess: bool = True) -> str:
    """Take the site's name off a title; with `guess`, also one that the page does not declare."""
    # The pieces, with the separators at the odd places.
    parts = _SEPARATOR.split(title.strip("| "))
    if len(parts) > 1 and name_key(parts[0]) in site_keys:
        return "".join(parts[2:])
    while len(parts) > 1:
        separator, last = parts[-2:]
        is_list = bool(separator.strip(" -–—:/~"))
        # A site that does not declare its name puts it last, and keeps it short.
        is_short = last.count(" ") < _MOST_SITE_WORDS and len(last) <= len("".join(parts[:-2]))
        is_likely = guess and (is_short or ("|" in separator and len(parts) == 3))
        if not (is_likely or name_key(last) in site_keys or _DOMAIN.fullmatch(last)):
            break
        del parts[-2:]
        if not is_list:
            break
    return "".join(parts).strip() or title
