"""Writes a presentation's blocks slide by slide."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import anydoc

from schemas.outline import Notice
from transforms.formats.draft import Draft
from transforms.formats.office.model import ModelWriter, plain_text, signed_text
from transforms.formats.office.signs import NEW_SLIDE, TITLE


class DrawnTable(NamedTuple):
    """A table that is stored as shapes: the top, left, bottom and right of each, and its text."""

    cells: list[tuple[tuple[int, int, int, int], str]]


class SpeakerNotes(NamedTuple):
    """What the speaker has written under a slide."""

    blocks: list[anydoc.Block]


SlidePart = anydoc.Block | DrawnTable | SpeakerNotes


def signed_slides(model: anydoc.Document) -> list[list[SlidePart]]:
    """Cut a model at the signs that start its slides. anydoc gives notes as a quote."""
    slides: list[list[SlidePart]] = []
    for block in model.blocks:
        if NEW_SLIDE in signed_text([block]):
            slides.append([])
        elif slides:
            slides[-1].append(SpeakerNotes(block.blocks) if block.blocks else block)
    return slides


def slides_draft(
    model: anydoc.Document,
    slides: Sequence[Sequence[SlidePart]],
    shown: Sequence[bool],
    draft: Draft,
) -> Draft:
    """Add to a draft a tree for each slide that is shown. Hidden slides keep their numbers."""
    writer = ModelWriter(model, draft)
    draft.page_count = len(slides)
    for number, (blocks, is_shown) in enumerate(zip(slides, shown, strict=True), 1):
        if not is_shown:
            message = f"slide {number} is hidden, and was left out"
            draft.warnings.append(Notice("hidden_content", message, number))
        elif blocks:
            title = _write_slide(writer, blocks, number)
            if not draft.trees:
                draft.metadata.title = title or draft.metadata.title
            draft.trees.append((writer.take_tree(), number))
    return draft


def _write_slide(writer: ModelWriter, parts: Sequence[SlidePart], number: int) -> str:
    """Write a slide, and return its title."""
    blocks = [part for part in parts if isinstance(part, anydoc.Block)]
    first = next((b for b in blocks if b.kind == "heading" or TITLE in signed_text([b])), None)
    title = plain_text([first]) if first else ""
    with writer.element("body"):
        # Without a heading, its text would seem to belong to the slide before.
        writer.write_line("h1", title or f"Slide {number}")
        for part in parts:
            if isinstance(part, DrawnTable):
                _write_drawn_table(writer, part)
            elif isinstance(part, SpeakerNotes):
                _write_notes(writer, part)
            elif part is not first:
                writer.write_body([part])
    return title


def _write_notes(writer: ModelWriter, notes: SpeakerNotes) -> None:
    if plain_text(notes.blocks):
        with writer.element("dl"):
            writer.write_line("dt", "Speaker notes")
            with writer.element("dd"):
                writer.write_body(notes.blocks)


def _write_drawn_table(writer: ModelWriter, table: DrawnTable) -> None:
    tops, lefts = (sorted({box[side] for box, _ in table.cells}) for side in (0, 1))
    with writer.element("table"):
        for _, row in groupby(sorted(table.cells), key=lambda cell: cell[0][0]):
            with writer.element("tr"):
                for (top, left, bottom, right), text in row:
                    rows = bisect_left(tops, bottom) - bisect_left(tops, top)
                    columns = bisect_left(lefts, right) - bisect_left(lefts, left)
                    spans = {"rowspan": str(rows), "colspan": str(columns)}
                    writer.write_line("td", " ".join(text.split()), spans)
