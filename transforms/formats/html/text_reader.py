"""Walks the kept nodes of HTML and gathers their text and marks."""

from schemas.mark import Mark
from schemas.nodes import TEXT
from transforms.formats.html.formulas import mark_delimited_tex
from transforms.formats.html.inline_reader import InlineReader
from transforms.formats.html.line import LINE_BREAK, SPACE, collapse
from transforms.formats.html.page import Page as Page
from transforms.formats.html.tags import PREFORMATTED


class TextReader(InlineReader):
    """Reads an element as one text, such as a cell or a caption: a block starts a new line."""

    _root = 0

    def read(self, root: int) -> tuple[str, tuple[Mark, ...]]:
        """Return the text and marks under an element."""
        size = self.tree.ends[root] - root
        text = self.lone_text(root) if size == 2 else ""
        if text or size == 1:
            return text, ()
        self.walk(root, root + 1)
        return self.take_line()

    def lone_text(self, element: int) -> str:
        """Return the text of an element's only child, or "" unless that is kept and plain."""
        if self.tree.tags[element + 1] != TEXT or not self.page.keep[element + 1]:
            return ""
        text = self.tree.texts[element + 1]
        return "" if "\\" in text or ("$" in text and text.count("$") > 1) else collapse(text)

    def take_line(self) -> tuple[str, tuple[Mark, ...]]:
        """Return the text and marks so far, and start a new line."""
        text, marks = self.line.take()
        if "\\" in text or ("$" in text and text.count("$") > 1):
            return mark_delimited_tex(text, marks)
        return text, marks

    def walk(self, root: int, node: int) -> None:
        """Visit the nodes under `root`, from `node` on."""
        tree, keep, line = self.tree, self.page.keep, self.line
        tags, texts, ends, is_block = tree.tags, tree.texts, tree.ends, tree.is_block
        next_end = ends[root]
        # For each open element that needs closing: the end before it, and either the block to go
        # back to or, negated, what an inline element has left to do.
        stack: list[tuple[int, int]] = []
        self.holder = self._root = root
        while True:
            while node >= next_end:
                if not stack:
                    return
                next_end, action = stack.pop()
                if action < 0:
                    self.leave_inline(-action, node)
                    continue
                if line.length or self.figures:
                    self.end_line()
                self.holder = action
            tag = tags[node]
            if not keep[node]:
                self._skip(node, tag)
                node = ends[node]
            elif tag == TEXT:
                line.add(texts[node], node)
                node += 1
            elif is_block[node]:
                if line.length or self.figures:
                    self.end_line()
                if self.enter_block(node, tag):
                    stack.append((next_end, self.holder))
                    self.holder, next_end = node, ends[node]
                    node += 1
                else:
                    node = ends[node]
            elif (to_do := self.enter_inline(node, tag)) is None:
                node = ends[node]
            else:
                if to_do:
                    stack.append((next_end, -to_do))
                    next_end = ends[node]
                node += 1

    def end_line(self) -> None:
        # A table inside a cell is written a row to a line.
        in_row = self.tree.tags[self.holder] in ("td", "th", "tr") and self.holder != self._root
        self.line.widen(SPACE if in_row else LINE_BREAK)

    def enter_block(self, node: int, tag: str) -> bool:
        """Handle the start of a block. Return whether its children are still to be read."""
        line = self.line
        if tag in PREFORMATTED:
            self.add_marked(node, self.page.listings.text(node), "code")
            line.widen(LINE_BREAK)
            return False
        if tag not in ("td", "th"):
            line.widen(LINE_BREAK)
        elif line.length and line.gap != LINE_BREAK:
            line.add(" | ", line.last)
        return not self.read_formula(node)

    def _skip(self, node: int, tag: str) -> None:
        if tag == TEXT:
            self.line.widen(SPACE)
        elif self.line.length or tag == "script":
            self.pass_over(node)
