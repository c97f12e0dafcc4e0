"""A block's text as Markdown, in which nothing that the source wrote becomes markup."""

import re
from urllib.parse import quote

from schemas.outline import Mark
from transforms.linearize.marks import mark_edges

_MAYBE_SPECIAL = re.compile(r"[\\`*_\[\]<&~]")
# Only where a character could take effect: not in "2 * 3", "snake_case", "a < b" or "[1]".
_SPECIAL = re.compile(
    r"[\\`*_\]<&~](?:(?<=`)|(?<=\\)(?![^\W_]| )|(?<=\*)(?:(?<!\s\*)|(?!\s))"
    r"|(?<=_)(?:(?<![^\W_]_)|(?![^\W_]))|(?<=\])(?=[(:])|(?<=<)(?![\s=]|\d[^\s@]{0,99}(?:\s|$))"
    r"|(?<=&)(?=#?\w+;)|(?<=~)(?:(?=~)|(?<=~~)))"
)
_BLOCK_START = re.compile(
    r"^[ \t]*(?:(?=#{1,6}(?:\s|$)|>|[-+*](?:\s|$)|[-=|:][-=|: \t]*$)|\d{1,9}(?=[.)](?:\s|$)))", re.M
)
_SCHEME = re.compile(r"([^/?#:]*):")
_SAFE_SCHEMES = frozenset(["http", "https", "ftp", "mailto", "tel"])
_NEEDS_QUOTING = re.compile(r"[^A-Za-z0-9_/:.?=%#+,@~&-]")
_DELIMITERS = {"strong": "**", "emphasis": "*"}


def escape(text: str) -> str:
    """Escape what would be markup inside a line."""
    return _SPECIAL.sub(_backslashed, text) if _MAYBE_SPECIAL.search(text) else text


def escape_label(text: str) -> str:
    """Escape text that stands in or beside a link's brackets."""
    return _bracketed(text) if _MAYBE_SPECIAL.search(text) else text


def escape_line_starts(markdown: str) -> str:
    """Keep lines from opening a heading, list, quotation or table, and keep their breaks."""
    if "\n" in markdown:
        lines = (escape_line_starts(line.strip()) for line in markdown.split("\n"))
        return "  \n".join(line for line in lines if line)
    match = None if markdown[:1].isalpha() else _BLOCK_START.match(markdown)
    return f"{match[0].lstrip()}\\{markdown[match.end() :]}" if match else markdown


def safe_url(url: str | None) -> str | None:
    """Return an address as a link's target, or None if following it could run a script."""
    if not url or ((scheme := _SCHEME.match(url)) and scheme[1].lower() not in _SAFE_SCHEMES):
        return None
    if not _NEEDS_QUOTING.search(url):
        return url
    quoted = quote(url, safe="/:?#@!$&'*+,;=%~", errors="replace")
    return re.sub(r"&(?=#?\w+;)", "&amp;", quoted)


def inline(text: str, marks: tuple[Mark, ...]) -> str:
    """Write text with its emphasis, code and links."""
    if not marks:
        return escape(text)
    parts: list[str] = []
    write = _bracketed if _MAYBE_SPECIAL.search(text) else str
    done = 0
    # What closes each open mark, and the kinds that are being written.
    closers: list[str] = []
    kinds: list[str] = []
    for offset, opens, mark in mark_edges(marks):
        if offset > done:
            parts.append(write(text[done:offset]))
            done = offset
        if not opens:
            kinds.pop()
            if closer := closers.pop():
                parts.append(closer)
            continue
        opener = closer = ""
        if offset < done or mark.kind in kinds:
            pass
        elif mark.kind == "link":
            if url := safe_url(mark.href):
                opener, closer = "[", f"]({url})"
                if parts and parts[-1].endswith("!"):
                    parts[-1] = parts[-1][:-1] + "\\!"
        elif mark.kind == "code":
            if not (parts and parts[-1].endswith("`")):
                opener, done = _code_span(text[offset : mark.end]), mark.end
        elif mark.kind in _DELIMITERS and _can_emphasise(text, mark, parts):
            opener = closer = _DELIMITERS[mark.kind]
        if opener:
            parts.append(opener)
        closers.append(closer)
        kinds.append(mark.kind if opener else "")
    parts.append(write(text[done:]))
    return "".join(parts)


def fence_for(code: str, least: int) -> str:
    """Return a run of backticks that is longer than any in the code."""
    longest = max(map(len, re.findall("`+", code))) if "`" in code else 0
    return "`" * max(longest + 1, least)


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


def _code_span(code: str) -> str:
    fence, code = fence_for(code, 1), code.replace("\n", " ")
    pad = " " if code.strip() and (code[0] in "` " or code[-1] in "` ") else ""
    return f"{fence}{pad}{code}{pad}{fence}"


def _can_emphasise(text: str, mark: Mark, parts: list[str]) -> bool:
    """Apply CommonMark's flanking rules, outside which the asterisks would show as text."""
    first, last = text[mark.start], text[mark.end - 1]
    before, after = text[mark.start - 1 : mark.start], text[mark.end : mark.end + 1]
    if first.isspace() or last.isspace() or (parts and parts[-1].endswith("*")):
        return False
    return (first.isalnum() or not before.isalnum()) and (last.isalnum() or not after.isalnum())
