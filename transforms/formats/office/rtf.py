"""Rich Text Format. anydoc would show deleted and hidden text, so that is taken out first."""

import re

from transforms.formats.draft import Draft
from transforms.formats.office.model import parse_model, plain_text, text_draft
from transforms.formats.office.signs import END, LOWERED, RAISED, TITLE
from transforms.formats.properties import declared
from transforms.formats.refusals import reporting_damage
from transforms.limits import Limits

_TEXT = rb"(?:\\'[0-9a-fA-F]{2}|\\[\\{}~_]|\\u-?\d+ ?|[^\\{}])+"
_TOKEN = re.compile(
    rb"(?P<text>" + _TEXT + rb")|\\(?P<word>[a-z]+)(?P<number>-?\d+)? ?|\\.|[{}]", re.DOTALL
)
_NEEDS_MENDING = re.compile(rb"\\(?:deleted|v|super|sub)(?![a-z])")
_BRACE = re.compile(rb"\\.|[{}]", re.DOTALL)
_RUNNING = re.compile(rb"\{\\(?:header|footer)[lrf]?(?![a-z])")
_CREATED = re.compile(rb"\\creatim\s*\\yr(\d{4})\s*\\mo(\d+)\s*\\dy(\d+)")
_CODE_PAGE = re.compile(rb"\\ansicpg\d+")
_NAMED_STYLE = re.compile(rb"\{\\s(\d+)[^{};]*\\\w+\s+(?:title|heading ([1-9]));", re.IGNORECASE)
_STYLE_USE = re.compile(rb"(?<!\\)\\s(\d+)(?=\\)")
_SCRIPTS = {b"super": RAISED, b"sub": LOWERED}
_MOST_RUNNING_TEXTS = 100


@reporting_damage()
def read_rtf(data: bytes, limits: Limits) -> Draft:
    """Read an RTF file."""
    if b"\\bin" not in data and not _group(data, 0):
        raise ValueError("its last group does not end")
    title, author = (
        _group_text(data, match) if (match := re.search(rb"\{\\%b\b" % name, data)) else ""
        for name in (b"title", b"author")
    )
    created = _CREATED.search(data)
    date = "{}-{:02}-{:02}".format(*map(int, created.groups())) if created else ""
    draft = Draft(metadata=declared(title, [author], date))
    for match in list(_RUNNING.finditer(data))[:_MOST_RUNNING_TEXTS]:
        draft.furniture.append(_group_text(data, match))
    mended = _mended(data) if _NEEDS_MENDING.search(data) else data
    return text_draft(parse_model(_with_named_styles(mended), "rtf"), draft)


def _group(data: bytes, start: int) -> bytes:
    """Return the group that opens at `start`, or nothing if it is never closed."""
    depth = 0
    for brace in _BRACE.finditer(data, start):
        depth += (brace[0] == b"{") - (brace[0] == b"}")
        if not depth:
            return data[start : brace.end()]
    return b""


def _group_text(data: bytes, opening: re.Match[bytes]) -> str:
    """Return the text of a group that is no part of the body, by reading it as a document."""
    content = _group(data, opening.start())[len(opening[0]) :] or b"}"
    code_page = _CODE_PAGE.search(data, 0, 200)
    document = b"{\\rtf1\\ansi%b %b" % (code_page[0] if code_page else b"", content)
    return plain_text(parse_model(document, "rtf").blocks)


def _mended(data: bytes) -> bytes:
    """Return the file without its unseen text, and with signs around raised and lowered text."""
    # For each open group, the control words that are in force.
    stack: list[frozenset[bytes]] = [frozenset()]
    pieces, position = [], 0
    while token := _TOKEN.search(data, position):
        piece, word, position = token[0], token["word"], token.end()
        if piece == b"{":
            stack.append(stack[-1])
        elif piece == b"}":
            del stack[max(len(stack) - 1, 1) :]
        elif word == b"bin":
            position += max(int(token["number"] or 0), 0)
            piece = data[token.start() : position]
        elif word:
            stack[-1] = _in_force(stack[-1], word, token["number"] != b"0")
        elif token["text"] and stack[-1]:
            piece = _shown(piece, stack[-1])
        pieces.append(piece)
    return b"".join(pieces)


def _in_force(words: frozenset[bytes], word: bytes, is_on: bool) -> frozenset[bytes]:
    if word in (b"deleted", b"v", b"super", b"sub"):
        return words | {word} if is_on else words - {word}
    if word == b"nosupersub":
        return words.difference(_SCRIPTS)
    # The text of these groups is names, or is formatted anew.
    if word in (b"stylesheet", b"listtable", b"fldinst", b"listtext", b"pict"):
        return frozenset([b"verbatim"])
    return words & {b"verbatim"} if word in (b"plain", b"footnote") else words


def _shown(text: bytes, words: frozenset[bytes]) -> bytes:
    if b"verbatim" in words or not text.strip():
        return text
    if b"deleted" in words or b"v" in words:
        return b"{}"
    sign = RAISED if b"super" in words else LOWERED
    return _written(sign) + text + _written(END)


def _written(sign: str) -> bytes:
    return b"{\\uc0\\u%d }" % (ord(sign) - 0x10000)


def _with_named_styles(data: bytes) -> bytes:
    """Mark the paragraphs whose style is the title or a heading only by its name."""
    start = data.find(b"{\\stylesheet")
    sheet = _group(data, start) if start >= 0 else b""
    marks = {
        number: b"\\outlinelevel%d" % (int(level) - 1) if level else _written(TITLE)
        for number, level in _NAMED_STYLE.findall(sheet)
    }
    end = start + len(sheet)
    body = _STYLE_USE.sub(lambda use: use[0] + marks.get(use[1], b""), data[end:])
    return data[:end] + body if marks else data
