"""A block's text as Markdown, in which nothing that the source wrote becomes markup."""

import re
import string
import unicodedata
from urllib.parse import quote

from schemas.mark import SCRIPT_SIGNS, Mark
from transforms.linearize.marks import mark_edges

_SPECIAL_CHARACTERS = "\\`*_[]<&~$"
_MAYBE_SPECIAL = re.compile(f"[{re.escape(_SPECIAL_CHARACTERS)}]")
_SHORT = 150
# Only where a character could take effect: not in "2 * 3", "snake_case", "a < b", "[1]" or
# "$5 to $8".
_SPECIAL = re.compile(
    r"[\\`*_\]<&~$](?:(?<=`)|(?<=\\)(?![^\W_]| )|(?<=\*)(?:(?<!\s\*)|(?!\s))"
    r"|(?<=_)(?:(?<![^\W_]_)|(?![^\W_]))|(?<=\])(?=[(:])|(?<=<)(?![\s=]|\d[^\s@]{0,99}(?:\s|$))"
    r"|(?<=&)(?=#?\w+;)|(?<=~)|(?<=\$)(?=[^\s$][^$]*+(?<!\s)\$(?!\d)|\$[^$]++\$\$))"
)
_BLOCK_START = re.compile(
    r"^[ \t]*(?:(?=#{1,6}(?:\s|$)|>|[-+*](?:\s|$)|[-=|:][-=|: \t]*$)|\d{1,9}(?=[.)](?:\s|$)))", re.M
)
_SCHEME = re.compile(r"([^/?#:]*):")
_SAFE_SCHEMES = frozenset(["http", "https", "ftp", "mailto", "tel"])
_PLAIN_URL = re.compile(r"(?:https?:|[/#]|[\w.-]*+(?![^/?#]))[A-Za-z0-9_/:.?=%#+,@~&-]*+", re.ASCII)
_DELIMITERS = {"strong": "**", "emphasis": "*", "strikethrough": "~~"}
_ASCII_BOUNDARIES = frozenset(["", *" \t\n", *string.punctuation])
_UNSAFE_IN_TEX = re.compile(r"\\[^<`]|\\[<`]?|[$`]|<(?=[^\s\d=\\])|\](?=[(:])")
_SAFE_TEX = {"$": r"\$", "`": "'", "<": "< ", "]": "] ", "\\": "", "\\<": "< ", "\\`": r"\grave "}

# What opens a mark, what closes it, and the offset up to which the text is then written.
_Written = tuple[str, str, int]


def escape(text: str) -> str:
    """Escape what would be markup inside a line."""
    return _SPECIAL.sub(_backslashed, text) if _may_be_special(text) else text


def escape_label(text: str) -> str:
    """Escape text that stands in or beside a link's brackets."""
    return _bracketed(text) if _may_be_special(text) else text


def escape_line_starts(markdown: str) -> str:
    """Keep lines from opening a heading, list, quotation or table, and keep their breaks."""
    if "\n" in markdown:
        lines = (escape_line_starts(line.strip()) for line in markdown.split("\n"))
        return "  \n".join(line for line in lines if line)
    match = None if markdown[:1].isalpha() else _BLOCK_START.match(markdown)
    return f"{match[0].lstrip()}\\{markdown[match.end() :]}" if match else markdown


def safe_url(url: str | None) -> str | None:
    """Return an address as a link's target, or None if following it could run a script."""
    if url and _PLAIN_URL.fullmatch(url):
        return url
    if not url or ((scheme := _SCHEME.match(url)) and scheme[1].lower() not in _SAFE_SCHEMES):
        return None
    quoted = quote(url, safe="/:?#@!$&'*+,;=%~", errors="replace")
    return re.sub(r"&(?=#?\w+;)", "&amp;", quoted)


def inline(text: str, marks: tuple[Mark, ...], links: bool = True) -> str:
    """Write text with its marks. Without `links`, a link is its text alone."""
    if not marks:
        return escape(text)
    parts: list[str] = []
    write = _bracketed if _may_be_special(text) else str
    done = 0
    # What closes each open mark, and the kinds that are being written.
    closers: list[str] = []
    kinds: list[str] = []
    edges = mark_edges(marks)
    for index, (offset, opens, mark) in enumerate(edges):
        if offset > done:
            parts.append(write(text[done:offset]))
            done = offset
        if not opens:
            kinds.pop()
            if closer := closers.pop():
                parts.append(closer)
            continue
        opener = closer = ""
        if offset == done and mark.kind not in kinds and (links or mark.kind != "link"):
            if mark.kind in _DELIMITERS:
                opener, closer = _delimiters(text, mark, _inner_edges(edges, index), parts)
            else:
                opener, closer, done = _WRITERS[mark.kind](text, mark, parts)
        if opener:
            parts.append(opener)
        closers.append(closer)
        kinds.append(mark.kind if opener else "")
    parts.append(write(text[done:]))
    return "".join(parts)


def tex(source: str) -> str:
    """Return TeX that can neither end its dollars early nor be taken for HTML or a link."""
    source = " ".join(source.split())
    return _UNSAFE_IN_TEX.sub(lambda match: _SAFE_TEX.get(match[0], match[0]), source)


def fence_for(code: str, least: int) -> str:
    """Return a run of backticks that is longer than any in the code."""
    longest = max(map(len, re.findall("`+", code))) if "`" in code else 0
    return "`" * max(longest + 1, least)


def _may_be_special(text: str) -> bool:
    if len(text) < _SHORT:
        return _MAYBE_SPECIAL.search(text) is not None
    # A search for one character is many times faster than one for a set of them.
    return any(map(text.__contains__, _SPECIAL_CHARACTERS))


def _backslashed(match: re.Match[str]) -> str:
    return "\\" + match[0]


def _bracketed(text: str) -> str:
    escaped = _SPECIAL.sub(_backslashed, text)
    if "[" not in text and "]" not in text:
        return escaped
    # A closed pair such as "[1]" is harmless; an escaped character is passed over.
    return re.sub(
        r"\\.|\[[\w ,.–-]*\](?=[^(:]|$)|([\[\]])",
        lambda match: "\\" + match[1] if match[1] else match[0],
        escaped,
    )


def _link(text: str, mark: Mark, parts: list[str]) -> _Written:
    if not (url := safe_url(mark.href)):
        return "", "", mark.start
    if parts and parts[-1].endswith("!"):
        parts[-1] = parts[-1][:-1] + "\\!"
    return "[", f"]({url})", mark.start


def _code(text: str, mark: Mark, parts: list[str]) -> _Written:
    code = text[mark.start : mark.end]
    # A line that starts "[`a]:" defines a link, whatever the backticks.
    if parts and (parts[-1].endswith("`") or (parts[0].startswith("[") and "]:" in code)):
        return "", "", mark.start
    return _code_span(code), "", mark.end


def _math(text: str, mark: Mark, parts: list[str]) -> _Written:
    if not (formula := tex(text[mark.start : mark.end])):
        return "", "", mark.start
    gap = " " if parts and parts[-1].endswith("$") else ""
    return f"{gap}${formula}$", "", mark.end


def _script(text: str, mark: Mark, parts: list[str]) -> _Written:
    has_sign = text[mark.start] == SCRIPT_SIGNS[mark.kind] and mark.end - mark.start > 1
    return f"<{mark.kind[:3]}>", f"</{mark.kind[:3]}>", mark.start + has_sign


def _code_span(code: str) -> str:
    fence, code = fence_for(code, 1), code.replace("\n", " ")
    pad = " " if code.strip() and (code[0] in "` " or code[-1] in "` ") else ""
    return f"{fence}{pad}{code}{pad}{fence}"


def _inner_edges(edges: list[tuple[int, bool, Mark]], index: int) -> list[int]:
    """Return the offsets where the marks within the one that opens at `index` open and close."""
    offsets, mark = [], edges[index][2]
    while (edge := edges[index := index + 1])[1] or edge[2] is not mark:
        offsets.append(edge[0])
    return offsets


def _delimiters(text: str, mark: Mark, inner: list[int], parts: list[str]) -> tuple[str, str]:
    """Apply CommonMark's flanking rules, outside which the signs would show as text."""
    kind, start, end, _ = mark
    signs, first, last = _DELIMITERS[kind], text[start], text[end - 1]
    opens = (first.isalnum() and start not in inner) or _is_boundary(text[start - 1 : start])
    closes = (last.isalnum() and end not in inner) or _is_boundary(text[end : end + 1])
    touches = parts and parts[-1].endswith(signs[0])
    if opens and closes and not (touches or first.isspace() or last.isspace()):
        return signs, signs
    # Emphasis can be given up, but strikethrough changes the meaning.
    return ("<del>", "</del>") if kind == "strikethrough" else ("", "")


def _is_boundary(character: str) -> bool:
    return character in _ASCII_BOUNDARIES or unicodedata.category(character)[0] in "PZ"


_WRITERS = {
    "link": _link,
    "code": _code,
    "math": _math,
    "subscript": _script,
    "superscript": _script,
}
