"""Walks the kept nodes of HTML and gathers their text and marks."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

from schemas.nodes import TEXT, NodeTree
from schemas.outline import Figure, Mark, MarkKind
from transforms.formats.html.addresses import Addresses
from transforms.formats.html.formulas import clean_tex, formula_text
from transforms.formats.html.images import read_image
from transforms.formats.html.line import LINE_BREAK, SPACE, LineBuilder, collapse
from transforms.formats.html.styles import class_role, read_style
from transforms.formats.html.tags import PREFORMATTED
from transforms.text.scripts import is_wide

_MARKS: dict[str, MarkKind] = {
    **dict.fromkeys(["b", "strong"], "strong"),
    **dict.fromkeys(["i", "em", "cite", "dfn", "var"], "emphasis"),
    **dict.fromkeys(["code", "kbd", "samp", "tt"], "code"),
}
_RUBY_READINGS = frozenset(["rt", "rp", "rtc"])
# Inline elements that are drawn as a box, so the words on either side stay apart.
_BOXES = frozenset("button label input select textarea svg iframe video audio".split())
_FORMULAS = frozenset(["math", "mjx-container"])
_SPECIAL = _RUBY_READINGS | _BOXES | _FORMULAS | {"br", "img", "script", "sup"}
_FORMULA_IMAGE = re.compile(r"\b(?:(?:la)?tex|math|equation)\b")
# Not the "o" of "No" or the "e" of "2e".
_NOTE_LETTER = re.compile(r"[a-df-np-z](?:,[a-z])*")
_EXPONENT = re.compile(r"[-−–+]?\d")

# What to do at the end of an element, where it is not the block to go back to.
_END_MARK, _END_BOX, _END_SUPERSCRIPT = -2, -3, -4


class Page:
    """An HTML tree with the choice of its nodes."""

    def __init__(self, tree: NodeTree, keep: Sequence[bool], url: str | None) -> None:
        self.tree = tree
        self.keep = keep
        self.addresses = Addresses(tree, url)
        self.hidden = frozenset(tree.hidden)

    @cached_property
    def characters_before(self) -> list[int]:
        """For each node, about how many characters of kept text come before it."""
        kept = zip(self.tree.texts, self.keep, strict=True)
        return [0, *accumulate([len(text.strip()) if keep and text else 0 for text, keep in kept])]

    def preformatted(self, root: int) -> str:
        """Return the text under an element with its own line breaks and indentation."""
        tree, keep = self.tree, self.keep
        parts: list[str] = []
        block_ends: set[int] = set()
        node = root + 1
        while node < tree.ends[root]:
            tag, text = tree.tags[node], tree.texts[node]
            if (tree.is_block[node] or node in block_ends) and parts and parts[-1][-1] != "\n":
                parts.append("\n")
            if tag == "br":
                parts.append("\n")
            elif tag == TEXT:
                if text and (keep[node] or text.isspace()):
                    parts.append(text)
            elif tag in _RUBY_READINGS or (node in self.hidden and not keep[node]):
                node = tree.ends[node] - 1
            elif tree.is_block[node]:
                block_ends.add(tree.ends[node])
            node += 1
        text = "".join(parts).replace("\xa0", " ").rstrip()
        return text[text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1 :]


class TextReader:
    """Reads an element as one text, such as a cell or a caption: a block starts a new line."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.tree = page.tree
        self.line = LineBuilder()
        # The first and last node that gave the line text, and the innermost open block.
        self.first = self.last = self.holder = self._root = 0
        # Pictures met since the caller last emptied the list.
        self.figures: list[tuple[int, Figure]] = []

    def read(self, root: int) -> tuple[str, tuple[Mark, ...]]:
        """Return the text and marks under an element."""
        self.walk(root, root + 1)
        return self.line.take()

    def walk(self, root: int, node: int) -> None:
        """Visit the nodes under `root`, from `node` on."""
        tree, keep, line = self.tree, self.page.keep, self.line
        tags, texts, ends, is_block = tree.tags, tree.texts, tree.ends, tree.is_block
        attributes = tree.attributes
        stop = next_end = ends[root]
        # For each open element that needs closing: the end before it, and what to do.
        stack: list[tuple[int, int]] = []
        action: int | None
        self.holder = self._root = root
        while True:
            while node >= next_end:
                if not stack:
                    return
                next_end, action = stack.pop()
                if action >= 0:
                    if line.length or self.figures:
                        self.end_line()
                    self.holder = action
                elif action == _END_MARK:
                    line.close_mark()
                elif action == _END_BOX or (
                    node < stop and line.ends_in_digit() and texts[node][:1].isdigit()
                ):
                    line.widen(SPACE)
            tag = tags[node]
            if tag == TEXT:
                if not keep[node]:
                    line.widen(SPACE)
                elif line.length:
                    if line.add(texts[node]):
                        self.last = node
                elif line.add(texts[node]):
                    self.first = self.last = node
                node += 1
                continue
            if not keep[node]:
                if line.length or tag == "script":
                    self._pass_over(node)
                node = ends[node]
                continue
            if is_block[node]:
                if line.length or self.figures:
                    self.end_line()
                if not self.enter_block(node):
                    node = ends[node]
                    continue
                action, self.holder = self.holder, node
            elif tag == "span" and not attributes[node]:
                node += 1
                continue
            else:
                action = self._enter_inline(node)
            if action is None:
                node = ends[node]
                continue
            if action != -1:
                stack.append((next_end, action))
                next_end = ends[node]
            node += 1

    def end_line(self) -> None:
        """Handle the edge of a block."""
        # A table inside a cell is written a row to a line.
        in_row = self.tree.tags[self.holder] in ("td", "th", "tr") and self.holder != self._root
        self.line.widen(SPACE if in_row else LINE_BREAK)

    def break_line(self) -> None:
        """Handle a `br`."""
        self.line.widen(LINE_BREAK)

    def enter_block(self, node: int) -> bool:
        """Handle the start of a block. Return whether its children are still to be read."""
        tag, line = self.tree.tags[node], self.line
        if tag in PREFORMATTED:
            self._add_marked(node, self.page.preformatted(node), "code")
            line.widen(LINE_BREAK)
            return False
        if tag in ("td", "th") and line.length and line.gap != LINE_BREAK:
            line.add(" | ")
        elif tag not in ("td", "th"):
            line.widen(LINE_BREAK)
        return not self.read_formula(node)

    def read_formula(self, node: int) -> bool:
        """Read an element if it is a formula, once however many forms of it the page holds."""
        tree = self.tree
        role = class_role(tree.attributes[node].get("class") or "")
        if role == "rendered_formula" and self._precedes_tex(node):
            return True
        if role in ("formula", "rendered_formula") or tree.tags[node] in _FORMULAS:
            text = formula_text(tree, node)
            if text is not None:
                self._add_marked(node, text, "math")
                return True
        return False

    def _enter_inline(self, node: int) -> int | None:
        """Return what to do at the element's end: -1 for nothing, None to skip its children."""
        tag, attributes = self.tree.tags[node], self.tree.attributes[node]
        if tag in _SPECIAL:
            return self._enter_special(node, tag)
        kind, href = _MARKS.get(tag), None
        if attributes:
            if self.line.length and not self.line.gap:
                self._part_neighbours(node)
            if "class" in attributes and (role := class_role(attributes["class"] or "")):
                if role == "permalink" or self.read_formula(node):
                    return None
                if role == "bold":
                    kind = kind or "strong"
            if tag == "a" and (href := self.page.addresses.resolve(attributes.get("href"))):
                kind = "link"
            elif css := attributes.get("style"):
                style = read_style(css)
                if style.bold is False and kind == "strong":
                    kind = None
                kind = kind or ("strong" if style.bold else "emphasis" if style.italic else None)
        return _END_MARK if kind and self.line.open_mark(kind, href) else -1

    def _part_neighbours(self, node: int) -> None:
        """Put a space between labels that only a style sheet keeps apart: "Sign in" "Sign up"."""
        tree, line = self.tree, self.line
        before, end = tree.parents[self.last], line.parts[-1][-1]
        if tree.ends[before] > node or not (end.islower() or end.isdigit() or end in ".:!?"):
            return
        start = "".join(tree.texts[node : min(node + 4, tree.ends[node])])[:1]
        are_links = tree.tags[before] == tree.tags[node] == "a"
        are_styled = "class" in tree.attributes[before] and "class" in tree.attributes[node]
        if start.isupper() and (are_links or are_styled) and not line.is_in("code"):
            line.widen(SPACE)

    def _enter_special(self, node: int, tag: str) -> int | None:
        tree, line = self.tree, self.line
        if tag == "br":
            self.break_line()
        elif tag == "img":
            self._add_image(node)
        elif tag == "script":
            if (tree.attributes[node].get("type") or "").startswith("math/tex"):
                self._add_marked(node, clean_tex(tree.texts[node]), "math")
        elif tag == "sup":
            return self._enter_superscript(node)
        elif tag in _BOXES:
            line.widen(SPACE)
            return _END_BOX
        elif tag in _FORMULAS and not self.read_formula(node):
            return -1
        return None

    def _enter_superscript(self, node: int) -> int:
        """Keep raised text from changing a word or number: 10<sup>3</sup> is not 103."""
        tree, line = self.tree, self.line
        inner = "".join(tree.texts[node : min(node + 6, tree.ends[node])])
        is_letter = _NOTE_LETTER.fullmatch(inner) is not None
        if not line.length or line.gap:
            return _END_BOX if is_letter else _END_SUPERSCRIPT
        before = line.parts[-1][-1]
        if (is_letter and before.isalnum()) or (before.isdigit() and _EXPONENT.match(inner)):
            line.add_exact("^")
        return _END_SUPERSCRIPT

    def _pass_over(self, node: int) -> None:
        """Keep the effect that an element which is not kept has on the text around it."""
        tree = self.tree
        tag, end = tree.tags[node], tree.ends[node]
        if node in self.page.hidden or tag in _RUBY_READINGS or tag == "noscript":
            return
        if tag in ("br", "script"):
            self._enter_special(node, tag)
        elif class_role(tree.attributes[node].get("class") or "") == "formula":
            # Hidden MathML beside a picture of it has no text that could have been kept.
            self.read_formula(node)
        elif tree.is_block[node] or True in tree.is_block[node:end]:
            self.end_line()
        elif "br" in tree.tags[node:end]:
            self.break_line()
        elif tag in _BOXES or tag == "img" or TEXT in tree.tags[node:end]:
            self.line.widen(SPACE)

    def _precedes_tex(self, node: int) -> bool:
        """Return whether MathJax's source script follows this rendering of it."""
        tree = self.tree
        last = tree.ends[tree.parents[node]]
        for _ in range(3):
            node = tree.ends[node]
            if node >= last or tree.texts[node].strip():
                break
        return node < last and tree.tags[node] == "script"

    def _add_image(self, node: int) -> None:
        attributes = self.tree.attributes[node]
        alt, classes = attributes.get("alt") or "", attributes.get("class") or ""
        if alt and _FORMULA_IMAGE.search(classes):
            self._add_marked(node, clean_tex(alt), "math")
        elif 0 < len(alt) <= 8 and ("emoji" in classes or "smiley" in classes):
            self._add_marked(node, collapse(alt), None)
        else:
            self.line.widen(SPACE if self._is_after_spaced_text() else 0)
            if figure := read_image(attributes, self.page.addresses):
                self.add_figure(node, figure)

    def _is_after_spaced_text(self) -> bool:
        return bool(self.line.parts) and not is_wide(self.line.parts[-1][-1])

    def add_figure(self, node: int, figure: Figure) -> None:
        """Handle a picture."""
        self.figures.append((node, figure))

    def _add_marked(self, node: int, text: str, kind: MarkKind | None) -> None:
        if not text:
            return
        line = self.line
        if not line.length:
            self.first = node
        self.last = node
        opened = kind is not None and line.open_mark(kind)
        line.add_exact(text)
        if opened:
            line.close_mark()
