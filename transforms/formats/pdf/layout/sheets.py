"""One page into sheets: its tables and figures first, then paragraphs of the text that is left."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from schemas.outline import Figure
from transforms.formats.pdf.geometry import Box, bounds, rows_of
from transforms.formats.pdf.layout.captions import (
    Caption,
    find_captions,
    find_labels,
    pair_captions,
)
from transforms.formats.pdf.layout.figures import FigureFinder
from transforms.formats.pdf.layout.furniture import without_line_numbers
from transforms.formats.pdf.layout.line_features import line_features
from transforms.formats.pdf.layout.lines import JudgedLines
from transforms.formats.pdf.layout.model import layout_model
from transforms.formats.pdf.layout.paragraphs import make_paragraph
from transforms.formats.pdf.page import Drawing, Exhibit, Line, PageContent, Role, Sheet, Tags, Word
from transforms.formats.pdf.raster import Renderer
from transforms.formats.pdf.rules import turn_drawing, without_typed_rules
from transforms.formats.pdf.settings import PdfSettings
from transforms.formats.pdf.tables.find import FoundTable, find_tables
from transforms.formats.pdf.tables.regions import Surroundings, aligned_regions
from transforms.formats.pdf.words import make_line

# A sparse grid with no caption is a chart if its lines are labels with this probability.
_CHART = 0.65
_LEAST_CELL = 0.02
# A figure is a table if a grid covers this share of it, and is filled to this share.
_COVERED, _FILLED = 0.75, 0.85


def read_sheets(
    content: PageContent,
    renderer: Renderer,
    settings: PdfSettings,
    images: bool,
) -> Iterator[Sheet]:
    """Yield a sheet for each direction of text. A table or figure takes the turned text in it."""
    waiting = dict(content.lines)
    # A table's headers or a chart's axis titles may outweigh its upright text, but not its caption.
    while waiting:
        turn = next(iter(waiting))
        rows, typed = without_typed_rules(rows_of(waiting.pop(turn)))
        rows, numbers = without_line_numbers(rows)
        if not rows:
            continue
        guests = {
            _as_guest(line, turn - other): line for other, rest in waiting.items() for line in rest
        }
        furniture = [text for text in (*content.watermarks, numbers) if text]
        sheet = Sheet(content.number, turn, content.frame.turned(turn), [], [], furniture)
        drawing = turn_drawing(content.drawing, turn)
        drawing = replace(drawing, level=drawing.level + typed)
        reader = _SheetReader(sheet, rows, drawing, None if turn else content.tags, settings)
        is_main = turn == next(iter(content.lines))
        reader.find_exhibits(list(guests), renderer, is_main)
        judged = reader.judged
        groups = (
            judged.groups(set(judged.lines) - reader.used) if reader.used else judged.paragraphs
        )
        links = [] if turn else content.links
        sheet.paragraphs = [make_paragraph(group, judged, links) for group in groups]
        for exhibit in sheet.exhibits:
            if images and isinstance(exhibit.content, Figure):
                exhibit.content.image = renderer.png(
                    exhibit.turned(-turn), settings.figure_dpi, turn
                )
        taken = {guests[line] for line in reader.used if line in guests}
        waiting = {
            other: [line for line in rest if line not in taken] for other, rest in waiting.items()
        }
        yield sheet


def _as_guest(line: Line, quarters: int) -> Line:
    """Return turned text as one word, in the frame of the text around it."""
    return make_line([Word(*line.turned(quarters).edges, line.text, line.size, line.font, -9)])


class _SheetReader:
    def __init__(
        self,
        sheet: Sheet,
        rows: list[list[Line]],
        drawing: Drawing,
        tags: Tags | None,
        settings: PdfSettings,
    ) -> None:
        self.sheet, self.settings = sheet, settings
        lines = [line for row in rows for line in row]
        labels = find_labels(lines, settings)
        features = line_features(rows, labels, drawing, sheet.frame)
        self.judged = JudgedLines(lines, features, layout_model(), tags)
        self.captions, self.titles = find_captions(self.judged, labels)
        in_captions = {line for caption in self.captions for line in caption.lines}
        prose = self.judged.running_text() - in_captions
        self.page = Surroundings(
            sorted(lines, key=lambda line: line.y), prose, in_captions, drawing
        )
        # The lines that went into tables and figures.
        self.used: set[Line] = set()

    def find_exhibits(self, guests: list[Line], renderer: Renderer, is_main: bool) -> None:
        """Add the tables and figures to the sheet: first those that captions lead to."""
        page, settings, sheet = self.page, self.settings, self.sheet
        for_tables = [
            c for c in self.captions if c.label.kind == "table" or c.label.series == "exhibit"
        ]
        wanted = settings.pdf_tables == "all" or (
            settings.pdf_tables == "captioned" and bool(for_tables)
        )
        self._trace_pictures(renderer, wanted)
        grids = (
            find_tables(page, guests, settings, sheet.number, sheet.turn, bool(for_tables))
            if wanted and (for_tables or self._may_have_table())
            else []
        )
        tables = self._captioned_tables(for_tables, grids)
        # A table that is a picture, or that no grid was found for, is cut out as a figure.
        spare = [
            c for c in self.captions if c not in tables and (wanted or c.label.kind != "table")
        ]
        finder = FigureFinder(page, guests, self.judged, sheet.frame)
        figures = finder.captioned(
            spare, [*self.captions, *tables.values()], settings.figure_captions
        )
        others = [grid for grid in grids if grid.sure and grid not in tables.values()]
        for caption, table in tables.items():
            self._add_table(table, caption)
        for caption, box in figures.items():
            self._add_captioned(box, caption, others, finder)
        self._add_uncaptioned(others if settings.pdf_tables == "all" else [], finder, is_main)

    def _may_have_table(self) -> bool:
        """Spare the search on a page with few rules and no line that is at all like a cell."""
        drawing, roles = self.page.drawing, self.judged.roles
        is_ruled = len(drawing.level) > 2 or len(drawing.upright) > 1
        return is_ruled or bool((roles[:, Role.TABLE] + roles[:, Role.FIGURE]).max() > _LEAST_CELL)

    def _add_uncaptioned(
        self, grids: list[FoundTable], finder: FigureFinder, is_main: bool
    ) -> None:
        exhibits = self.sheet.exhibits
        for grid in grids:
            is_free = all(grid.shared_area(other) < 0.3 * grid.area for other in exhibits)
            if is_free and (
                grid.filled > _FILLED or self.judged.share(grid.lines, Role.FIGURE) < _CHART
            ):
                self._add_table(grid, None)
        if not is_main:
            # The sheet of the page's main direction has the figures.
            return
        titles = [title for title in self.titles if self.used.isdisjoint(title.lines)]
        for box, title in finder.uncaptioned(titles, [*self.captions, *exhibits], self.used):
            self._add_figure(box, title, finder.words_in(box, is_sure=False))

    def _captioned_tables(
        self, captions: list[Caption], grids: list[FoundTable]
    ) -> dict[Caption, FoundTable]:
        if not captions:
            return {}
        prose = [line for line in self.page.prose if not any(grid.holds(line) for grid in grids)]
        walls, doubtful = (
            [*self.captions, *grids, *prose],
            {grid for grid in grids if not grid.sure},
        )
        tables: dict[Caption, FoundTable] = {}
        for kind in ("table", "figure"):
            own = [caption for caption in captions if caption.label.kind == kind]
            free = [g for g in grids if g not in tables.values() and (g.sure or kind == "table")]
            tables |= pair_captions(
                own, free, walls, self.settings.table_captions, "above", doubtful
            )
        return tables

    def _add_captioned(
        self, box: Box, caption: Caption, grids: list[FoundTable], finder: FigureFinder
    ) -> None:
        for grid in grids:
            # What an author calls a figure may be a table.
            if grid.shared_area(box) > _COVERED * box.area and grid.filled > _FILLED:
                grids.remove(grid)
                return self._add_table(grid, caption)
        # The values of a table with no grid stay in the text.
        lines = [] if caption.label.kind == "table" else finder.words_in(box, is_sure=True)
        return self._add_figure(box, caption, lines)

    def _trace_pictures(self, renderer: Renderer, tables_wanted: bool) -> None:
        """Where text lies over a picture, as in a scan, look in its pixels for rules and ink."""
        page, turn = self.page, self.sheet.turn
        drawing = page.drawing
        sides = drawing.images[:, 2:] - drawing.images[:, :2]
        for edges in drawing.images[sides.prod(axis=1) > 0.5 * self.sheet.frame.area][:1]:
            picture = Box(*edges.tolist())
            lines = [line for line in page.lines if picture.holds(line)]
            captions = [caption for caption in self.captions if picture.holds(caption)]
            zones: list[Box] = [self._zone(caption) for caption in captions]
            if tables_wanted and self.settings.pdf_tables == "all":
                zones += [r.padded(40) for r in aligned_regions(page, []) if picture.holds(r)]
            if zones and (captions or len(lines) > 0.8 * len(page.lines)):
                text = [line.turned(-turn) for line in lines]
                traced = turn_drawing(renderer.trace(bounds(zones).turned(-turn), text), turn)
                page.drawing = replace(
                    drawing,
                    level=drawing.level + traced.level,
                    upright=drawing.upright + traced.upright,
                    paths=np.vstack([drawing.paths, traced.paths]),
                    images=drawing.images[sides.prod(axis=1) <= 0.5 * self.sheet.frame.area],
                )

    def _zone(self, caption: Caption) -> Box:
        """Return the region that a caption allows: up to the next caption or prose on each side."""
        frame = self.sheet.frame
        walls = [w for w in (*self.captions, *self.page.prose) if w.x_overlap(caption) > 0]
        top = max((w.bottom for w in walls if w.bottom < caption.top - 30), default=frame.top)
        bottom = min((w.top for w in walls if w.top > caption.bottom + 30), default=frame.bottom)
        beside = [w for w in self.page.prose if top < w.y < bottom and w.x_overlap(caption) < 0]
        left = max((w.right for w in beside if w.x < caption.x), default=frame.left)
        right = min((w.left for w in beside if w.x > caption.x), default=frame.right)
        return Box(left, top, right, bottom)

    def _add_table(self, found: FoundTable, caption: Caption | None) -> None:
        above = not caption or caption.y < found.y
        self._add(
            Exhibit(*found.edges, "", found.table(), 0, found.dividers, above), caption, found.lines
        )

    def _add_figure(self, box: Box, caption: Caption | None, lines: list[Line]) -> None:
        lines = [n for n in lines if n not in self.used and not (caption and n in caption.lines)]
        text = " ".join(line.text for row in rows_of(lines) for line in row)
        self._add(Exhibit(*box.edges, "", Figure(alt=text, text=text)), caption, lines)

    def _add(self, exhibit: Exhibit, caption: Caption | None, lines: list[Line]) -> None:
        if caption:
            # A plain box lets go of the caption's lines.
            exhibit.caption, exhibit.caption_box = caption.text, Box(*caption.edges)
            lines = caption.lines + lines
        exhibit.order = lines[0].order if lines else 0
        self.used.update(lines)
        self.sheet.exhibits.append(exhibit)
