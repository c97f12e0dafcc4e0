"""Rewrites XML as the HTML that means the same, so that one reader serves both."""

import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from schemas.nodes import TEXT, NodeTree
from transforms.formats.html.list_markers import MARKER
from transforms.formats.html.tables import IS_DATA
from transforms.formats.xml.embedded import (
    is_escaped_html,
    is_repeated,
    unescape_whole,
    without_tags,
    write_html,
)
from transforms.formats.xml.html_view import HtmlView
from transforms.formats.xml.mappings import Vocabulary, text_of
from transforms.formats.xml.records import Records, write_rows
from transforms.formats.xml.tables import Columns
from transforms.limits import Limits

_INLINE_TAGS = {"inline": "span", "strong": "b", "emphasis": "i", "code": "code"}
_INLINE_TAGS |= {"superscript": "sup", "reference": "span", "link": "a"}
_INLINE_TAGS |= {"subscript": "sub", "strikethrough": "del"}
_BLOCK_TAGS = {"list": "ul", "ordered_list": "ol", "term": "dt", "quote": "blockquote"}
_BLOCK_TAGS |= {"code_block": "pre", "item": "li", "figure": "figure", "table": "table"}
_TABLE_TAGS = {"table_head": "thead", "table_body": "tbody", "table_foot": "tfoot", "row": "tr"}
_ADDRESSES = ("href", "url", "fileref", "src", "target")
_NAMING = ("title", "heading", "name", "label")
_KEYS = ("keyref", "linkend", "conkeyref", "conref")
# Of alternatives, the first of these that is there is read.
_BEST_CHOICES = ("tex", "math", "table", "corr", "reg", "expan", "lem", "mixed-citation")
_TEX_BODY = re.compile(r"\\begin\{document\}(.*)\\end\{document\}", re.DOTALL)
_UNDEFINED_ENTITY = re.compile(r"\s*\[[\w.:-]+\]\s*")


class _Context(NamedTuple):
    # The level of the enclosing heading.
    level: int = 0
    # Inside a box, list or cell, a title governs only its own element.
    is_boxed: bool = False
    is_inline: bool = False
    columns: Columns | None = None


# Each step writes part of an element and yields the children to be written at that point.
_Steps = Iterator[tuple[int, _Context]]


def xml_to_html(
    tree: NodeTree, keep: Sequence[bool], vocabulary: Vocabulary, roles: list[str], limits: Limits
) -> HtmlView:
    """Translate the kept nodes."""
    translator = _Translator(tree, keep, vocabulary, roles, limits)
    with translator.view.element("body", 0):
        # A stack of generators, since XML nests deeper than Python recurses.
        stack: list[_Steps] = [iter([(0, _Context())])]
        while stack:
            step = next(stack[-1], None)
            if step is None:
                stack.pop()
            elif tree.tags[step[0]] == TEXT:
                translator.write_text(step[0])
            elif roles[step[0]] != "skip":
                stack.append(translator.write_element(*step))
    return translator.view


class _Translator:
    def __init__(
        self,
        tree: NodeTree,
        keep: Sequence[bool],
        vocabulary: Vocabulary,
        roles: list[str],
        limits: Limits,
    ) -> None:
        self.view = HtmlView()
        self._tree = tree
        self._keep = keep
        self._vocabulary = vocabulary
        self._limits = limits
        self._roles = roles
        self._records = Records(tree, self._roles)
        self._texts_before = [0, *accumulate(bool(text.strip()) for text in tree.texts)]
        # A number or speaker that waits for the text it belongs to.
        self._label = ""
        # Footnotes that wait for the end of their paragraph.
        self._notes: list[int] = []
        self._top_level = 0
        self._after_unknown: set[int] = set()
        self._has_html = "html" in roles or "summary" in roles

    def write_text(self, node: int) -> None:
        text = self._tree.texts[node]
        if not text.strip():
            self.view.space(text, node)
        elif self._keep[node]:
            self._write(text, node)

    def write_element(self, node: int, context: _Context) -> _Steps:
        tree, view, role = self._tree, self.view, self._roles[node]
        if role in ("cell", "header_cell") and context.columns:
            attributes = context.columns.cell_attributes(tree.attributes[node])
            with view.element("td" if role == "cell" else "th", node, attributes):
                yield from self._block(node, "div", context._replace(is_boxed=True))
        elif role in _TABLE_TAGS and context.columns:
            with view.element(_TABLE_TAGS[role], node):
                yield from self._each(tree.children(node), context)
        elif not self._is_kept(node):
            view.text(" ", node)
        elif role in _INLINE_TAGS or (not role and (context.is_inline or not tree.is_block[node])):
            yield from self._inline(node, context)
        else:
            yield from self._structure(node, role, context)

    def _structure(self, node: int, role: str, context: _Context) -> _Steps:
        tree, view = self._tree, self.view
        if role == "label":
            self._label += self._text(node) + " " if self._has_text(node) else ""
        elif role == "spaced":
            yield from self._spaced(node, context)
        elif role in ("line", "break"):
            yield from self._each(tree.children(node), context._replace(is_inline=True))
            view.leaf("br", node, None)
        elif role == "note" and not tree.is_block[node]:
            self._notes.append(node)
        elif role == "choice":
            yield from self._each(self._chosen(node), context)
        elif role in ("headline", "subtitle"):
            self._top_level = self._top_level or int(role == "headline")
            level = 1 if role == "headline" else self._subtitle_level(node, context)
            yield from self._title([node], "h1", context, level)
        elif not self._write_whole(node, role, context):
            yield from self._block(node, _BLOCK_TAGS.get(role, "div"), context)

    def _write_whole(self, node: int, role: str, context: _Context) -> bool:
        """Write an element whose children need no roles. Return whether it is one."""
        tree, view = self._tree, self.view
        is_data = self._vocabulary.records and not role
        if role == "image":
            view.leaf("img", node, {"src": self._attribute(node, _ADDRESSES)})
        elif role == "math":
            with view.element("math", node, tree.attributes[node]):
                view.graft(tree, node, range(len(tree.tags)), 0)
        elif role == "tex":
            tex = self._text(node)
            body = _TEX_BODY.search(tex)
            view.leaf("script", node, {"type": "math/tex"}, (body[1] if body else tex).strip("$ "))
        elif role in ("html", "summary") or (is_data and is_escaped_html(tree, node)):
            if role != "summary" or not is_repeated(tree, self._roles, node):
                write_html(view, tree, node, max(context.level, self._top_level), self._limits)
        elif role == "field" or (self._vocabulary.records and self._records.is_field(node)):
            self._write_field(node)
        else:
            return False
        return True

    def _block(self, node: int, tag: str, context: _Context) -> _Steps:
        view, roles, role = self.view, self._roles, self._roles[node]
        children = self._children(node)
        attributes: dict[str, str | None] = {}
        origin = node
        context = context._replace(is_inline=tag == "pre")
        if tag == "table":
            tag, origin = self._table_form(node, children)
            if tag == "table":
                attributes[IS_DATA] = ""
                context = context._replace(columns=Columns(self._tree, node))
        elif tag == "li":
            attributes = self._take_marker(node, children)
        elif tag == "pre":
            attributes["data-lang"] = self._attribute(node, ("language", "code-language"))
            attributes["class"] = self._attribute(node, ("outputclass",))
        titles = self._titles(node, children, tag in ("figure", "table"))
        children = [child for child in children if child not in titles] if titles else children
        notes, self._notes = self._notes, []
        with view.element(tag, origin, attributes):
            if tag in ("figure", "table"):
                caption = "caption" if tag == "table" else "figcaption"
                yield from self._title(titles, caption, context)
            elif why := "titled" if titles else self._implied_title(node, children):
                context = yield from self._heading(node, titles, why, context)
            if tag != "div" or role == "box":
                context = context._replace(is_boxed=True)
            if self._vocabulary.records and not role:
                yield from self._record_children(node, children, context)
            else:
                yield from self._each(children, context)
            if self._label and any(roles[child] == "label" for child in children):
                view.text(" ", node)
                self._write("", node)
        notes, self._notes = self._notes, notes
        for note in notes:
            yield from self._block(note, "div", context)

    def _table_form(self, node: int, children: list[int]) -> tuple[str, int]:
        """Return the tag and origin of a table. One that has no rows only wraps something."""
        inner = {self._roles[child] for child in children}
        if inner.isdisjoint(_TABLE_TAGS):
            return "figure" if "table" in inner else "div", node
        parent = self._tree.parents[node]
        return "table", parent if parent >= 0 and self._roles[parent] == "table" else node

    def _take_marker(self, item: int, children: list[int]) -> dict[str, str | None]:
        """Take a list item's label out of its children, and return it as an attribute."""
        label = next((child for child in children if self._has_text(child)), item)
        if self._roles[label] != "label" or not self._has_text_after(label, item):
            return {}
        children.remove(label)
        return {MARKER: self._text(label)}

    def _heading(
        self, node: int, titles: list[int], why: str, context: _Context
    ) -> Generator[tuple[int, _Context], None, _Context]:
        """Write an element's title or name, and return the context of what it governs."""
        is_section = (
            self._roles[node] in ("section", "") and not context.is_boxed and why != "record"
        )
        tag, level = "h1" if is_section else "dt", max(context.level, self._top_level) + 1
        if titles:
            yield from self._title(titles, tag, context, level)
        else:
            with self.view.element(tag, node, _level(level)):
                self.view.text(self._name(node), node)
        return context._replace(level=level, is_boxed=not is_section)

    def _children(self, node: int) -> list[int]:
        """Return an element's children, with those of an `info` wrapper in its place."""
        children, waiting = [], list(self._tree.children(node))[::-1]
        while waiting:
            child = waiting.pop()
            if self._roles[child] == "info":
                waiting += list(self._tree.children(child))[::-1]
            elif self._roles[child] != "skip":
                children.append(child)
        return children

    def _titles(self, node: int, children: list[int], is_figure: bool) -> list[int]:
        """Return the children that together name an element."""
        roles = self._roles
        filled = [child for child in children if self._has_text(child)]
        if is_figure:
            return [child for child in filled if roles[child] in ("label", "title", "caption")]
        if not filled or roles[node] in ("caption", "title", "cell", "header_cell"):
            return []
        if roles[node] in ("", "section") and len(filled) > 1 and self._records.is_title(filled[0]):
            return filled[:1]
        start = 0
        if roles[node] == "section":
            # An entity from an unread DTD often stands for the whole title element.
            if _UNDEFINED_ENTITY.fullmatch(self._tree.texts[filled[0]]) and len(filled) > 1:
                return filled[:1]
            start = next((i for i, c in enumerate(filled) if roles[c] in ("label", "title")), 0)
        return self._opening_titles(node, filled[start : start + 4], children)

    def _opening_titles(self, node: int, first: list[int], children: list[int]) -> list[int]:
        """Return the labels and titles that `first` starts with. A repeated one is dropped."""
        roles = self._roles
        titles: list[int] = []
        for child in first:
            if roles[child] == "label" and titles and roles[node] != "section":
                break
            if roles[child] not in ("label", "title") or self._is_structured(child):
                break
            if titles and self._text(child) == self._text(titles[-1]):
                children.remove(child)
            else:
                titles.append(child)
        is_named = roles[node] == "section" or any(roles[child] == "title" for child in titles)
        return titles if is_named else []

    def _is_structured(self, title: int) -> bool:
        """Tell a `head` that holds a document's metadata from one that is a title."""
        return self._vocabulary.records and any(
            self._tree.is_block[child] and self._roles[child] not in _INLINE_TAGS
            for child in self._records.elements(title)
        )

    def _implied_title(self, node: int, children: list[int]) -> str:
        """Return why an element without a title is shown under a name, or "" if it is not."""
        if self._tree.tags[node] in self._vocabulary.titles:
            return "mapped" if self._has_text(node) else ""
        if not self._vocabulary.records or self._roles[node] not in ("", "section") or node == 0:
            return ""
        if self._attribute(node, _NAMING) and children:
            return "attribute"
        return "record" if any(map(self._records.is_field, self._records.elements(node))) else ""

    def _name(self, node: int) -> str:
        tag = self._tree.tags[node]
        if tag in self._vocabulary.titles:
            return self._vocabulary.titles[tag]
        return self._attribute(node, _NAMING) or tag

    def _title(self, titles: list[int], tag: str, context: _Context, level: int = 0) -> _Steps:
        if not titles:
            return
        is_single = len(titles) == 1 and self._tree.tags[titles[0]] != TEXT
        origin = titles[0] if is_single else self._tree.parents[titles[0]]
        with self.view.element(tag, origin, _level(level)):
            for title in titles:
                if self._tree.tags[title] == TEXT:
                    self.write_text(title)
                elif self._tree.attributes[title].get("type") == "html":
                    self._write(without_tags(self._text(title)), title)
                elif self._has_html and "&" in (text := self._text(title)):
                    # Feeds that escape their HTML often escape their titles twice.
                    self._write(unescape_whole(text), title)
                else:
                    inner = context._replace(is_inline=True, is_boxed=True)
                    yield from self._each(self._tree.children(title), inner)
                self.view.text(" ", title)

    def _subtitle_level(self, node: int, context: _Context) -> int:
        digit = self._tree.tags[node][-1]
        return max(context.level, self._top_level) + (int(digit) if digit in "123456" else 1)

    def _inline(self, node: int, context: _Context) -> _Steps:
        role = self._roles[node]
        if not role:
            # Two unknown elements with nothing between them are two values, not one word.
            if node in self._after_unknown:
                self.view.text(" ", node)
            self._after_unknown.add(self._tree.ends[node])
        address = self._attribute(node, _ADDRESSES) if role == "link" else None
        with self.view.element(_INLINE_TAGS.get(role, "span"), node, {"href": address}):
            if role in ("link", "reference") and not self._has_text(node):
                # Its text would come from a file that is not read.
                key = self._attribute(node, _KEYS)
                if shown := f"[{key}]" if key else address:
                    self._write(shown, node)
            yield from self._each(self._tree.children(node), context._replace(is_inline=True))

    def _spaced(self, node: int, context: _Context) -> _Steps:
        """Write an element whose parts have no spaces between them in the source."""
        tree, inner = self._tree, context._replace(is_inline=True)
        follows_element = tree.is_block[node]
        for child in tree.children(node):
            is_element = tree.tags[child] != TEXT
            if (is_element and follows_element and self._roles[child] not in _INLINE_TAGS) or (
                follows_element and child == node + 1
            ):
                self.view.text(" ", node)
            follows_element = is_element
            yield child, inner
        if tree.is_block[node]:
            self.view.text(" ", node)

    def _chosen(self, node: int) -> list[int]:
        options = [c for c in self._records.elements(node) if self._roles[c] != "skip"]
        captions = [option for option in options if self._roles[option] == "caption"]
        for best in _BEST_CHOICES:
            for option in options:
                if best in (self._roles[option], self._tree.tags[option]):
                    return [option, *captions]
        return [option for option in options if option not in captions][:1] + captions

    def _record_children(self, node: int, children: list[int], context: _Context) -> _Steps:
        """Write a record's attributes and children, with runs of flat records as tables."""
        tree, records = self._tree, self._records
        elements = [child for child in children if tree.tags[child] != TEXT]
        if not elements or not tree.is_block[elements[0]]:
            yield from self._each(children, context)
            return
        if node and any(map(records.is_field, elements)):
            for key, value in records.data_attributes(node).items():
                if value != self._name(node):
                    with self.view.element("li", node):
                        self._write(f"{key}: {value}", node)
        has_inline = any(self._roles[element] in _INLINE_TAGS for element in elements)
        for _, same in groupby(children if has_inline else elements, tree.tags.__getitem__):
            run = list(same)
            is_run = len(run) > 1 and tree.tags[run[0]] != TEXT and not self._roles[run[0]]
            if rows := is_run and records.as_rows(run):
                write_rows(self.view, node, rows, self._is_kept)
            else:
                yield from self._each(run, context)

    def _write_field(self, node: int) -> None:
        tag, records = self._tree.tags[node], self._records
        value = records.value(node)
        if value is None:
            parts = (child for child in self._children(node) if self._roles[child] != "title")
            value = ", ".join(filter(None, map(self._text, parts)))
        if self._vocabulary.records and (attributes := records.data_attributes(node)):
            details = ", ".join(f"{key}: {extra}" for key, extra in attributes.items())
            value = f"{value} ({details})" if value else details
        if value:
            with self.view.element("li", node):
                self._write(f"{self._vocabulary.titles.get(tag, tag)}: {value}", node)

    def _each(self, nodes: Iterable[int], context: _Context) -> _Steps:
        return ((node, context) for node in nodes)

    def _write(self, text: str, origin: int) -> None:
        self.view.text(self._label + text, origin)
        self._label = ""

    def _is_kept(self, node: int) -> bool:
        return self._keep[node] or not self._has_text(node)

    def _has_text(self, node: int) -> bool:
        return self._texts_before[self._tree.ends[node]] > self._texts_before[node]

    def _has_text_after(self, child: int, parent: int) -> bool:
        ends = self._tree.ends
        return self._texts_before[ends[parent]] > self._texts_before[ends[child]]

    def _text(self, node: int) -> str:
        return text_of(self._tree, self._roles, node)

    def _attribute(self, node: int, names: Iterable[str]) -> str | None:
        return next(filter(None, map(self._tree.attributes[node].get, names)), None)


def _level(level: int) -> dict[str, str]:
    return {"aria-level": str(min(level, 99))}
