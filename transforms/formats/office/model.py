"""Parses a file with anydoc, and writes its model as an HTML tree."""

import re
import struct
from collections.abc import Iterator, Sequence
from itertools import compress, groupby

import anydoc

from schemas.errors import DocumentError
from schemas.nodes import NodeTree
from transforms.formats.draft import Draft
from transforms.formats.html.list_markers import MARKER
from transforms.formats.office.numerals import with_numerals
from transforms.formats.office.signs import END, HEADER, LOWERED, NEW_SLIDE, RAISED, SIZE, TITLE
from transforms.formats.refusals import encrypted
from transforms.formats.xml.html_view import HtmlView

_SIGNS = re.compile(f"{SIZE}[\\d.]*{END}|[{RAISED}-{NEW_SLIDE}]")
_SCRIPT = re.compile(f"([{RAISED}{LOWERED}])([^{END}]*){END}")
_FONT_SIZE = re.compile(f"{SIZE}([\\d.]+){END}")
_TYPED_BULLET = re.compile(r"\s*[•◦▪●■]\s*")
_LIST_TYPES = {"lower_alpha": "a", "upper_alpha": "A", "lower_roman": "i", "upper_roman": "I"}
_PNG = b"\x89PNG\r\n\x1a\n"
_DEEPEST_HEADING = 9


def parse_model(data: bytes, format: anydoc.Format) -> anydoc.Document:
    """Return anydoc's model. `to_document` is its local parser, which has no way to the network."""
    try:
        return anydoc.to_document(data, format)
    except anydoc.EncryptedError:
        raise encrypted() from None
    except anydoc.ResourceLimitError as error:
        message = f"the file is past a fixed limit of its parser ({error}); split the file"
        raise DocumentError("too_large", message) from None


def signed_text(blocks: Sequence[anydoc.Block]) -> str:
    """Return the text of some blocks, with its signs, and a line for each paragraph."""
    return "\n".join(map(_inline_text, _paragraphs(blocks)))


def plain_text(blocks: Sequence[anydoc.Block]) -> str:
    """Return the text of some blocks as one line."""
    return " ".join(_SIGNS.sub("", with_numerals(signed_text(blocks))).split())


def _paragraphs(blocks: Sequence[anydoc.Block]) -> Iterator[list[anydoc.Inline]]:
    for block in blocks:
        if block.content is not None:
            yield block.content
        elif block.list:
            for item in block.list.items:
                yield from _paragraphs(item.blocks)
        elif block.blocks:
            yield from _paragraphs(block.blocks)


def _inline_text(inlines: Sequence[anydoc.Inline]) -> str:
    return "".join(
        " " if each.kind == "line_break" else each.text or _inline_text(each.content or ())
        for each in inlines
    )


def text_draft(model: anydoc.Document, draft: Draft, opens_with_title: bool = False) -> Draft:
    """Add to a draft the body of a text document. A title on its page outranks a declared one."""
    writer = ModelWriter(model, draft)
    titles = [b for b in model.blocks if b.content and TITLE in _inline_text(b.content[:3])]
    blocks = model.blocks
    if opens_with_title and blocks and blocks[0].content:
        titles, blocks = blocks[:1], blocks[1:]
    if titles:
        draft.metadata.title = plain_text(titles[:1]) or draft.metadata.title
        writer.heading_shift = 1
    with writer.element("body"):
        if blocks is not model.blocks:
            writer.write_line("h1", plain_text(titles))
        writer.write_body(blocks)
    draft.trees.append((writer.take_tree(), None))
    return draft


class ModelWriter:
    """Writes the blocks of one model. The pictures that it meets go into the draft."""

    def __init__(self, model: anydoc.Document, draft: Draft) -> None:
        # How many levels the headings move down to make room for a title.
        self.heading_shift = 0
        self._assets = model.assets
        self._draft = draft
        self._view = HtmlView()
        self._notes = {note.id: note for note in model.notes}
        self._note_numbers: dict[str, int] = {}
        self._due_notes: list[str] = []
        self._shown_assets: set[int] = set()

    def element(self, tag: str, attributes: dict[str, str] | None = None) -> HtmlView:
        """Start an element, which a `with` block ends."""
        return self._view.element(tag, 0, attributes)

    def write_line(self, tag: str, text: str, attributes: dict[str, str] | None = None) -> None:
        """Write an element that holds only text."""
        with self.element(tag, attributes):
            self._view.text(text, 0)

    def take_tree(self) -> NodeTree:
        """Return what has been written, and start a new tree."""
        tree, self._view = self._view.tree, HtmlView()
        return tree

    def write_body(self, blocks: Sequence[anydoc.Block]) -> None:
        """Write blocks. A footnote follows the block that cites it, so they share a passage."""
        for block in blocks:
            # A caption must stay next to its table.
            if self._due_notes and block.kind != "table":
                self._write_notes()
            self._write_block(block)
        self._write_notes()

    def _write_notes(self) -> None:
        while self._due_notes:
            note = self._due_notes.pop(0)
            with self.element("p"):
                self._view.text(f"[{self._note_numbers[note]}] ", 0)
                self._write_flat(self._notes[note].blocks)

    def _write_flat(self, blocks: Sequence[anydoc.Block]) -> None:
        """Write blocks into an element that is open, the first with no element of its own."""
        if blocks and blocks[0].kind == "paragraph":
            self._write_inlines(blocks[0].content or ())
            blocks = blocks[1:]
        for block in blocks:
            self._write_block(block)

    def _write_block(self, block: anydoc.Block) -> None:
        if block.content is not None:
            self._write_paragraph(block.content, block.level)
        elif block.list:
            self._write_list(block.list)
        elif block.table:
            self._write_table(block.table)
        elif block.blocks:
            with self.element("blockquote"):
                self._write_flat(block.blocks)
        elif block.kind == "math":
            with self.element("p"):
                self._write_math(block.text or "")
        elif block.text:
            self.write_line("pre", _SIGNS.sub("", block.text))

    def _write_paragraph(self, inlines: Sequence[anydoc.Inline], level: int | None) -> None:
        start = _inline_text(inlines[:3])
        tag, attributes = "p", None
        if level or TITLE in start:
            level = (
                1 if TITLE in start else min((level or 0) + self.heading_shift, _DEEPEST_HEADING)
            )
            tag, attributes = f"h{min(level, 6)}", {"aria-level": str(level)}
        elif _is_contents_line(inlines):
            tag = "li"
        elif bullet := _TYPED_BULLET.match((inlines[0].text or "") if inlines else ""):
            with self.element("li"):
                self._write_styled(bullet.string[bullet.end() :], _style_tags(inlines[0]) or ())
                self._write_inlines(inlines[1:])
            return
        elif size := _FONT_SIZE.search(start):
            attributes = {"style": f"font-size:{size[1]}pt"}
        with self.element(tag, attributes):
            self._write_inlines(inlines, in_heading=bool(level))

    def _write_list(self, listing: anydoc.List) -> None:
        attributes = {"start": str(listing.start), "type": _LIST_TYPES.get(listing.marker, "1")}
        with self.element("ul" if listing.marker == "bullet" else "ol", attributes):
            for item in listing.items:
                marker = with_numerals(item.marker_label or "")
                with self.element("li", {MARKER: marker} if marker else None):
                    self._write_flat(item.blocks)

    def _write_table(self, table: anydoc.Table) -> None:
        """Write a table. anydoc guesses at one header row, which counts only if it is bold."""
        rows = [[slot.cell for slot in row if slot.cell] for row in table.grid]
        heads = table.header_rows
        if heads == 1 and not _looks_like_header(rows[0]):
            heads = 0
        with self.element("table"):
            for number, row in enumerate(rows):
                with self.element("tr"):
                    for cell in row:
                        spans = {"colspan": str(cell.col_span), "rowspan": str(cell.row_span)}
                        is_merged = cell.col_span > 1 or cell.row_span > 1
                        tag = "th" if number < heads else "td"
                        with self.element(tag, spans if is_merged else None):
                            self._write_flat(cell.blocks)

    def _write_inlines(self, inlines: Sequence[anydoc.Inline], in_heading: bool = False) -> None:
        for tags, group in groupby(inlines, _style_tags):
            if tags is None:
                for inline in group:
                    self._write_other(inline)
            else:
                text = "".join([inline.text or "" for inline in group])
                self._write_styled(text, [t for t in tags if t != "b"] if in_heading else tags)

    def _write_other(self, inline: anydoc.Inline) -> None:
        if target := inline.target:
            with self.element("a", {"href": target.value} if target.kind != "anchor" else None):
                self._write_inlines(inline.content or ())
        elif inline.kind == "line_break":
            self._view.leaf("br", 0, None)
        elif inline.kind == "image":
            self._write_image(inline)
        elif inline.kind == "math":
            self._write_math(inline.text or "")
        elif inline.kind == "checkbox":
            self._view.text("☑ " if inline.checked else "☐ ", 0)
        elif inline.note_id in self._notes:
            self._cite(inline.note_id)

    def _cite(self, note: str) -> None:
        if note not in self._note_numbers:
            self._note_numbers[note] = len(self._note_numbers) + 1
            self._due_notes.append(note)
        self._view.text(f"[{self._note_numbers[note]}]", 0)

    def _write_styled(self, text: str, tags: Sequence[str]) -> None:
        if tags:
            with self.element(tags[0]):
                self._write_styled(text, tags[1:])
        elif text.isascii() or not _SIGNS.search(text):
            self._view.text(text, 0)
        else:
            # Word cuts a run wherever it was edited.
            for sign in (RAISED, LOWERED):
                text = re.sub(f"(?:{sign}[^{END}]*{END}){{2,}}", _one_script, text)
            plain, *rest = _SCRIPT.split(with_numerals(text))
            self._view.text(_SIGNS.sub("", plain), 0)
            for sign, script, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
                self.write_line("sup" if sign == RAISED else "sub", _SIGNS.sub("", script))
                self._view.text(_SIGNS.sub("", after), 0)

    def _write_math(self, tex: str) -> None:
        self._view.leaf("script", 0, {"type": "math/tex"}, _SIGNS.sub("", tex))

    def _write_image(self, inline: anydoc.Inline) -> None:
        source, attributes = inline.source, {"alt": inline.alt or ""}
        if source is not None and source.asset_id is not None:
            # A logo on every slide is one figure.
            if source.asset_id in self._shown_assets:
                return
            self._shown_assets.add(source.asset_id)
            asset = self._assets[source.asset_id]
            attributes["src"] = asset.origin_part
            if asset.data.startswith(_PNG) and len(asset.data) >= 24:
                self._draft.pictures[asset.origin_part] = asset.data
                width, height = struct.unpack_from(">II", asset.data, 16)
                attributes |= {"width": str(width), "height": str(height)}
        elif source is not None and source.url:
            attributes["src"] = source.url
        self._view.leaf("img", 0, attributes)


def _one_script(match: re.Match[str]) -> str:
    return match[0].replace(END + match[0][0], "")


def _style_tags(inline: anydoc.Inline) -> tuple[str, ...] | None:
    """Return the elements that stand for the style of a text, or None for any other inline."""
    if (style := inline.style) is None:
        return None
    are_on = (style.bold, style.italic, style.strike, style.code)
    return tuple(compress(("b", "i", "s", "code"), are_on))


def _is_contents_line(inlines: Sequence[anydoc.Inline]) -> bool:
    """Tell an entry in a table of contents, which looks like the heading that it links to."""
    first = next((each for each in inlines if each.kind != "anchor"), None)
    if first is None or first.target is None or first.target.kind != "anchor":
        return False
    return _inline_text(inlines).rstrip()[-1:].isdigit()


def _looks_like_header(row: Sequence[anydoc.Cell]) -> bool:
    runs = [run for cell in row for line in _paragraphs(cell.blocks) for run in line if run.style]
    return any(HEADER in (run.text or "") for run in runs) or all(
        run.style and run.style.bold for run in runs if (run.text or "").strip()
    )
