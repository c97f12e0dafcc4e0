"""Finds code listings, and reads them without their line numbers and buttons."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import pairwise

from schemas.nodes import TEXT, NodeTree
from transforms.formats.html.code_languages import code_language
from transforms.formats.html.styles import read_style
from transforms.formats.html.tags import HEADINGS, PREFORMATTED, RUBY_READINGS

_GUTTER = re.compile(
    r"line[-_]?(?:nos?|num(?:ber)?s?)(?![a-z])|gutter|numbering|select-none|user-select: ?none"
    r"|(?:^|[ _-])(?:lnt?|lntd|lnum|gl|nums|lno|lines)(?: |$)|(?:ln|blob)-num",
    re.IGNORECASE,
)
_CONTROLS = re.compile(r"(?:^|[ _-])(?:copy|clipboard|toolbar|tooltip|ttc)(?:$|[ _-])")
_NUMBERS = re.compile(r"[\d\s.:|]*")
_LINE_NUMBER = re.compile(r"\s*(\d{1,6})[.:|]?\s*")
# Highlighters' names for a number that is part of the code.
_LITERAL = re.compile(r"(?:^|[ -])(?:m[if]?|number|numeric|literal|constant|dv|nu0)(?: |$)")
_NOT_IN_CODE = PREFORMATTED | HEADINGS | {"img", "table", "form", "iframe", "ul", "dl", "script"}
_BUTTON = re.compile(r"copy|copied|run|kopieren|copi[ae]r|复制|複製|コピー", re.IGNORECASE)
_FEWEST_NUMBERED_LINES = 2
# Nested wrappers are each looked through, so the look is bounded.
_MOST_SEARCHED = 2000
_LARGEST_CONTROL = 12


def counts_lines(text: str) -> int:
    """Return how many numbers a text holds if each is one more than the last, else 0."""
    words = text.split()
    if not all(word.isdecimal() and len(word) < 7 for word in words):
        return 0
    return len(words) if all(int(a) + 1 == int(b) for a, b in pairwise(words)) else 0


class Listings:
    """Reads the code of one page."""

    def __init__(self, tree: NodeTree, keep: Sequence[bool], hidden: Collection[int]) -> None:
        self._tree, self._keep, self._hidden = tree, keep, hidden

    def is_listing(self, node: int, is_named: bool) -> bool:
        """Say whether a block other than `pre` is code. `is_named` if its class suggests so."""
        tree = self._tree
        end = min(tree.ends[node], node + _MOST_SEARCHED)
        tags = tree.tags[node + 1 : end]
        if not _NOT_IN_CODE.isdisjoint(tags):
            return False
        style = read_style(tree.attributes[node].get("style") or "")
        text = "".join(tree.texts[node:end])
        has_lines = "\n" in text.strip() or "br" in tags or "div" in tags
        if style.keeps_lines and (style.is_monospace or is_named):
            return has_lines
        if "p" in tags:
            return False
        if not is_named:
            is_preformatted = style.keeps_lines and not style.wraps and "\n" in text.strip()
            return is_preformatted or (style.is_monospace and "br" in tags)
        return style.is_monospace or (has_lines and self._has_code_lines(node, tags, text))

    def _has_code_lines(self, node: int, tags: list[str], text: str) -> bool:
        tree = self._tree
        if code_language(tree, node):
            return True
        if "div" in tags:
            # The same class names wrap advertisements and widgets, whose blocks are not lines.
            return "line" in (tree.attributes[node + 1 + tags.index("div")].get("class") or "")
        # Text that is indented from its first line on only follows the layout of the source.
        return "br" in tags or not text.startswith(("\n ", "\n\t"))

    def stands_alone(self, code: int) -> bool:
        """Say whether a `code` element is several lines that are no part of a sentence."""
        tree = self._tree
        end = tree.ends[code]
        if end < tree.ends[tree.parents[code]] and not tree.is_block[end]:
            if tree.texts[end].strip() or tree.tags[end] not in (TEXT, "br"):
                return False
            if end + 1 < tree.ends[tree.parents[code]] and not tree.is_block[end + 1]:
                return False
        breaks = "".join(tree.texts[code:end]).strip().count("\n")
        tags = tree.tags[code:end]
        if not (breaks or "br" in tags) or not _NOT_IN_CODE.isdisjoint(tags):
            return False
        return breaks + tags.count("br") > 1 or not breaks or bool(code_language(tree, code))

    def numbered_cells(self, table: int) -> list[int]:
        """Return the cells with code, if a table only sets line numbers beside it."""
        tree = self._tree
        cells: list[int] = []
        node = table + 1
        while node < tree.ends[table]:
            if tree.tags[node] != "tr":
                node += 1
                continue
            row = [cell for cell in tree.children(node) if tree.tags[cell] == "td"]
            if len(row) != 2 or not self._is_number_cell(*row):
                return []
            cells.append(row[1])
            node = tree.ends[node]
        return cells

    def _is_number_cell(self, cell: int, beside: int) -> bool:
        tree = self._tree
        text = " ".join(tree.texts[cell : min(tree.ends[cell], cell + _MOST_SEARCHED)])
        if not _NUMBERS.fullmatch(text):
            return False
        if "pre" in tree.tags[beside : beside + 4] and counts_lines(text) > 1:
            return True
        names = [tree.attributes[n].get("class") or "" for n in (beside, cell, cell + 1)]
        holds_code = "code" in names[0].lower() or "pre" in tree.tags[beside : beside + 4]
        return holds_code and any(map(_is_gutter_name, names[1:]))

    def text(self, *roots: int) -> str:
        """Return the text under elements with its own line breaks and indentation."""
        text = "\n".join([self._read(root).rstrip() for root in roots])
        text = text.replace("\xa0", " ").rstrip()
        return text[text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1 :]

    def _read(self, root: int) -> str:
        tree, keep = self._tree, self._keep
        tags, texts, ends, is_block = tree.tags, tree.texts, tree.ends, tree.is_block
        indents = tree.indents
        parts = ["\n"]
        block_ends: set[int] = set()
        # The parts that open a line, stand in an element of their own, and may be its number.
        numbers: list[int] = []
        node, stop = root + 1, ends[root]
        while node < stop:
            tag = tags[node]
            if is_block[node] or node in block_ends:
                if parts[-1][-1] != "\n":
                    parts.append("\n")
            elif node in indents:
                parts.append(indents[node])
            if tag == TEXT:
                if (text := texts[node]) and (keep[node] or text.isspace()):
                    if parts[-1][-1] == "\n" and self._could_number_line(node):
                        numbers.append(len(parts))
                    parts.append(text)
            elif tag == "br" or (ends[node] == node + 1 and self._is_empty_line(node)):
                parts.append("\n")
            elif self._is_beside_code(node):
                node = ends[node] - 1
            elif is_block[node]:
                block_ends.add(ends[node])
            node += 1
        return _without_numbers(parts, numbers)[1:]

    def _is_empty_line(self, node: int) -> bool:
        tree = self._tree
        return tree.is_block[node] and "line" in (tree.attributes[node].get("class") or "")

    def _could_number_line(self, text: int) -> bool:
        tree = self._tree
        if tree.ends[text - 1] != text + 1 or not _LINE_NUMBER.fullmatch(tree.texts[text]):
            return False
        get = tree.attributes[text - 1].get
        style = get("style") or ""
        is_only_coloured = "color" in style and not re.search("padding|margin|width", style)
        return not (is_only_coloured or _LITERAL.search(get("class") or ""))

    def _is_beside_code(self, node: int) -> bool:
        """Say whether an element of a listing is a line number, a control or hidden."""
        tree = self._tree
        if tree.tags[node] in RUBY_READINGS or (node in self._hidden and not self._keep[node]):
            return True
        attributes, end = tree.attributes[node], tree.ends[node]
        if tree.tags[node] == "button" and _BUTTON.match("".join(tree.texts[node:end]).strip()):
            return True
        role = _part_role(attributes.get("class"), attributes.get("style"))
        if role == "gutter":
            text = "".join(tree.texts[node : min(end, node + _MOST_SEARCHED)])
            return bool(text.strip() and _NUMBERS.fullmatch(text))
        return role == "control" and end - node <= _LARGEST_CONTROL and tree.tags[node] != "code"


@lru_cache(maxsize=4096)
def _part_role(classes: str | None, style: str | None) -> str:
    if _GUTTER.search(f"{classes} {style}"):
        return "gutter"
    return "control" if classes and _CONTROLS.search(classes) else ""


def _is_gutter_name(classes: str) -> bool:
    return _part_role(classes, None) == "gutter"


def _without_numbers(parts: list[str], numbers: list[int]) -> str:
    """Join a listing's parts, less those that count its lines under no telling name."""
    text = "".join(parts)
    if len(numbers) < max(_FEWEST_NUMBERED_LINES, text.strip().count("\n") + 1):
        return text
    if not counts_lines(" ".join(parts[index].strip(".:| \xa0") for index in numbers)):
        return text
    for index in numbers:
        parts[index] = "\n" * parts[index].count("\n")
    return "".join(parts)
