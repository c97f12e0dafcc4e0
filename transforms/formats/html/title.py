"""Chooses a page's title among those it declares, and takes the site's name off it."""

import re
from collections.abc import Iterable, Mapping
from html import unescape

from transforms.formats.html.line import collapse
from transforms.text.scripts import WIDE

_WIDE = f"[{WIDE}]"
_SEPARATOR = re.compile(
    rf"( [-–—|·•»«:/~>]{{1,2}} | ?[|｜] ?|(?<={_WIDE})[-_]{{1,2}}|[-_]{{1,2}}(?={_WIDE}))"
)
_NOT_WORD = re.compile(r"[\W_]+")
_LONGEST = 1000
_MOST_SITE_WORDS = 4


def choose_title(
    declared: Iterable[str], window_title: str, headlines: Mapping[int, str], sites: Iterable[str]
) -> tuple[str | None, int | None]:
    """Return the title, and the `h1` that is the page's headline if there is one.

    `declared` are titles from metadata, best first, and `sites` are names of the site.
    """
    site_keys = {"", *map(_key, sites)}
    written = [collapse(unescape(title[:_LONGEST])) for title in (*declared, window_title)]
    titles = [title for title in written if _key(title) not in site_keys]
    own = {node: text for node, text in headlines.items() if _key(text) not in site_keys}
    # A headline that a declared title confirms is that title without its additions.
    for title in titles:
        for node, text in own.items():
            if _confirms(title, _key(text), site_keys):
                return text, node
    first = next(iter(own), None)
    if titles:
        return _without_site(titles[0], site_keys), first
    if first is not None:
        return own[first], first
    return next(filter(None, (*written, *headlines.values())), None), None


def _key(text: str) -> str:
    return _NOT_WORD.sub("", text).lower()


def _confirms(title: str, headline: str, site_keys: set[str]) -> bool:
    whole = _key(title)
    if headline not in whole:
        return False
    parts = [_key(part) for part in _SEPARATOR.split(title)[::2]]
    if len(parts) > 1 and headline == parts[-1]:
        # The last part is the site's name, which is often an `h1` too, unless it is far longer.
        return len(headline) > 3 * (len(whole) - len(headline)) or parts[0] in site_keys
    if headline == _key(title.partition(": ")[2]):
        return True
    trimmed = _key(_without_site(title, site_keys))
    is_long_part = headline in parts and 3 * len(headline) >= len(trimmed)
    return is_long_part or 4 * len(headline) >= 3 * len(trimmed)


def _without_site(title: str, site_keys: set[str]) -> str:
    # The pieces, with the separators at the odd places.
    parts = _SEPARATOR.split(title.strip("| "))
    if len(parts) > 1 and _key(parts[0]) in site_keys:
        return "".join(parts[2:])
    while len(parts) > 1:
        separator, last = parts[-2:]
        is_list = bool(separator.strip(" -–—:/~"))
        # A site that does not declare its name puts it last, and keeps it short.
        is_short = last.count(" ") < _MOST_SITE_WORDS and len(last) <= len("".join(parts[:-2]))
        if not (_key(last) in site_keys or is_short or ("|" in separator and len(parts) == 3)):
            break
        del parts[-2:]
        if not is_list:
            break
    return "".join(parts).strip() or title
