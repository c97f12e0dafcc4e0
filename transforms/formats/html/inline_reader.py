"""What each element within a line adds to its text and marks."""

from schemas.mark import SCRIPT_SIGNS, MarkKind
from schemas.nodes import TEXT
from schemas.outline import Figure
from transforms.formats.html.checkboxes import shown_checkbox
from transforms.formats.html.formulas import clean_tex, formula_text, picture_tex, written_tex
from transforms.formats.html.images import read_image
from transforms.formats.html.line import LINE_BREAK, SPACE, LineBuilder, collapse
from transforms.formats.html.page import Page
from transforms.formats.html.raised import is_note_letter, is_place_sign, note_mark, script_form
from transforms.formats.html.styles import FORMULA_ROLES, class_role, read_style
from transforms.formats.html.tags import HEADINGS, RUBY_READINGS
from transforms.text.scripts import is_wide

_MARKS: dict[str, MarkKind] = {
    **dict.fromkeys(["b", "strong"], "strong"),
    **dict.fromkeys(["i", "em", "cite", "dfn", "var"], "emphasis"),
    **dict.fromkeys(["code", "kbd", "samp", "tt"], "code"),
    **dict.fromkeys(["s", "del", "strike"], "strikethrough"),
}
_CLASS_MARKS: dict[str, MarkKind] = {"bold": "strong", "struck": "strikethrough"}
_SCRIPTS: dict[str, MarkKind] = {"sup": "superscript", "sub": "subscript"}
# Inline elements that are drawn as a box, so the words on either side stay apart.
_BOXES = frozenset("button label input select textarea svg iframe video audio".split())
_FORMULAS = frozenset(["math", "mjx-container", "mml:math", "m:math"])
_SPECIAL = RUBY_READINGS | _BOXES | _FORMULAS | {"br", "img", "script", *_SCRIPTS}
_LARGEST_NOTE_MARK = 12
_LONGEST_EMOJI, _LONGEST_INLINE_ALT = 8, 40

# What an element leaves to do at its end: a number of marks to close, plus one of these.
_MARK_COUNT, _ENDS_BOX, _ENDS_SCRIPT = 7, 8, 16


class InlineReader:
    """Adds inline elements to `line`."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.tree = page.tree
        self.line = LineBuilder()
        # The innermost open block.
        self.holder = 0
        # Pictures met since the caller last emptied the list.
        self.figures: list[tuple[int, Figure]] = []
        # The last `sup` that holds links to notes.
        self._notes = range(0)

    def end_line(self) -> None:
        """Handle the edge of a block."""
        self.line.widen(LINE_BREAK)

    def break_line(self) -> None:
        """Handle a `br`."""
        self.line.widen(LINE_BREAK)

    def add_figure(self, node: int, figure: Figure) -> None:
        """Handle a picture."""
        self.figures.append((node, figure))

    def read_lone_code(self, node: int) -> bool:
        """Read a `code` element at the start of a line if it is a listing. Say whether it is."""
        return False

    def enter_inline(self, node: int, tag: str) -> int | None:
        """Return what is left for `leave_inline` to do, or None to skip the element's children."""
        if tag in _SPECIAL:
            return self._enter_special(node, tag)
        line, kind = self.line, _MARKS.get(tag)
        if tag == "code" and not line.length and self.read_lone_code(node):
            return None
        if not (attributes := self.tree.attributes[node]):
            return self._enter_marked(node, kind) if kind else 0
        if line.length and not line.gap:
            self._part_neighbours(node)
        if "class" in attributes and (role := class_role(attributes["class"] or "")):
            if role == "permalink" or (role in FORMULA_ROLES and self.read_formula(node)):
                return None
            kind = kind or _CLASS_MARKS.get(role)
        if tag == "a":
            return self._enter_link(node, kind)
        if "style" in attributes:
            return self._enter_styled(node, kind)
        return self._enter_marked(node, kind) if kind else 0

    def leave_inline(self, to_do: int, following: int) -> None:
        """Handle the end of an element. `following` is the node after it."""
        line = self.line
        line.close_marks(to_do & _MARK_COUNT)
        if to_do > _MARK_COUNT:
            texts = self.tree.texts
            is_number_cut = following < len(texts) and texts[following][:1].isdigit()
            if to_do & _ENDS_BOX or (is_number_cut and line.ends_in_digit()):
                line.widen(SPACE)

    def read_formula(self, node: int) -> bool:
        """Read an element if it is a formula, once however many forms of it the page holds."""
        tree = self.tree
        role = class_role(tree.attributes[node].get("class") or "")
        if role == "rendered_formula" and self._precedes_tex(node):
            return True
        if role in ("formula", "rendered_formula") or tree.tags[node] in _FORMULAS:
            tex = formula_text(tree, node)
        else:
            tex = written_tex(tree, node) if role == "math" else None
        self.add_marked(node, tex or "", "math")
        return tex is not None

    def pass_over(self, node: int) -> None:
        """Keep the effect that an element which is not kept has on the text around it."""
        tree = self.tree
        tag, end = tree.tags[node], tree.ends[node]
        if node in self.page.hidden or tag in RUBY_READINGS or tag == "noscript":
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

    def add_marked(self, node: int, text: str, kind: MarkKind) -> None:
        """Add text as it is, under one mark."""
        if text:
            opened = self.line.open_mark(kind)
            self.line.add_exact(text, node)
            self.line.close_marks(opened)

    def _enter_marked(self, node: int, kind: MarkKind, href: str | None = None) -> int | None:
        """Open an element's mark. Most such elements hold one text, and are read at once."""
        tree, child = self.tree, node + 1
        if tree.ends[node] == child + 1 and tree.tags[child] == TEXT and self.page.keep[child]:
            self.line.add_under_mark(tree.texts[child], child, kind, href)
            return None
        return self.line.open_mark(kind, href)

    def _enter_link(self, node: int, kind: MarkKind | None) -> int | None:
        attributes = self.tree.attributes[node]
        written = attributes.get("href") or ""
        if "#" in written and self._read_note_link(node, written):
            return None
        if not (href := self.page.addresses.resolve(written)):
            return self._enter_styled(node, kind)
        if kind == "strikethrough" or "line-through" in (attributes.get("style") or ""):
            return self.line.open_mark("link", href) + self.line.open_mark("strikethrough")
        return self._enter_marked(node, "link", href)

    def _read_note_link(self, node: int, href: str) -> bool:
        """Read a link as plain text if it only marks a note or a place. Say whether it does."""
        tree, line = self.tree, self.line
        end = tree.ends[node]
        written = "".join(tree.texts[node:end]) if end - node <= _LARGEST_NOTE_MARK else ""
        if not 0 < len(text := written.strip()) <= _LARGEST_NOTE_MARK + 2:
            return False
        tags, get = tree.tags[node:end], tree.attributes[node].get
        names = f"{get('class')} {get('role')}"
        in_heading = tree.tags[self.holder] in HEADINGS
        if "code" not in tags and is_place_sign(text, names, in_heading, not line.length):
            return True
        is_raised = node in self._notes or "sup" in tags
        shown = note_mark(text, names, is_raised, line.tail())
        if shown is None or not (is_raised or self.page.addresses.is_own(href) or "note" in names):
            return False
        line.add(written.replace(text, shown), node)
        return True

    def _enter_styled(self, node: int, kind: MarkKind | None) -> int:
        style = read_style(self.tree.attributes[node].get("style") or "")
        line, to_do = self.line, 0
        if kind and (kind != "strong" or style.bold is not False):
            to_do += line.open_mark(kind)
        for styled in style.marks:
            if styled in SCRIPT_SIGNS:
                to_do += self._enter_script(node, styled)
            elif not kind or styled == "strikethrough":
                to_do += line.open_mark(styled)
        return to_do

    def _part_neighbours(self, node: int) -> None:
        """Put a space between labels that only a style sheet keeps apart: "Sign in" "Sign up"."""
        tree, line = self.tree, self.line
        before, end = tree.parents[line.last], line.parts[-1][-1]
        if tree.ends[before] > node or not (end.islower() or end.isdigit() or end in ".:!?"):
            return
        start = self.page.text_under(node, 4)[:1]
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
                self.add_marked(node, clean_tex(tree.texts[node]), "math")
        elif tag in _SCRIPTS:
            return self._enter_script(node, _SCRIPTS[tag])
        elif tag in _BOXES:
            line.widen(SPACE)
            if tag == "input" and (box := shown_checkbox(tree, node)):
                line.add(box, node)
            return _ENDS_BOX
        elif tag in _FORMULAS and not self.read_formula(node):
            return 0
        return None

    def _enter_script(self, node: int, kind: MarkKind) -> int:
        """Keep raised or lowered text from changing a word or number."""
        tree, line = self.tree, self.line
        written = self.page.text_under(node, 4 * _LARGEST_NOTE_MARK)
        if not (inner := written.strip()):
            return 0
        links = range(node + 1, min(node + 4, tree.ends[node]))
        if any("#" in (tree.attributes[link].get("href") or "") for link in links):
            self._notes = range(node, tree.ends[node])
            return _ENDS_SCRIPT
        before = "" if line.gap or written[0].isspace() else line.tail()
        is_marked, needs_sign = script_form(kind, before, inner)
        opened = line.open_mark(kind) if is_marked else 0
        if needs_sign:
            line.add_exact(SCRIPT_SIGNS[kind], line.last)
        stands_apart = not before and kind == "superscript" and is_note_letter(inner)
        return opened + (_ENDS_BOX if stands_apart else _ENDS_SCRIPT)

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
        tree, line = self.tree, self.line
        if tex := picture_tex(tree, node):
            self.add_marked(node, tex, "math")
            return
        get = tree.attributes[node].get
        alt, classes = get("alt") or "", get("class") or ""
        if 0 < len(alt) <= _LONGEST_EMOJI and ("emoji" in classes or "smiley" in classes):
            line.add(alt, node)
            return
        if line.parts and not is_wide(line.parts[-1][-1]):
            line.widen(SPACE)
        if figure := read_image(tree, node, self.page.addresses):
            self.add_figure(node, figure)
        if 0 < len(alt) <= _LONGEST_INLINE_ALT and self._is_within_sentence(node):
            line.add(collapse(alt), node)

    def _is_within_sentence(self, image: int) -> bool:
        """Say whether a picture stands for a word, so that its sentence has a hole without it."""
        line, tree = self.line, self.tree
        if not line.length or line.gap == LINE_BREAK or not line.parts[-1][-1].islower():
            return False
        if image + 1 >= tree.ends[tree.parents[image]]:
            return False
        following = tree.texts[image + 1]
        return following[:1] in (".", ",") or (following[:1] == " " and following[1:2].islower())
