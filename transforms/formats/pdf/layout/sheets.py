"""One page into sheets: its tables and figures first, then paragraphs of the text that is left."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from schemas.outline import Figure
from transforms.formats.pdf.geometry import Box, bounds, rows_of
from transforms.formats.pdf.layout.captions import Caption, find_captions, pair_captions
from transforms.formats.pdf.layout.figures import MOST_PROSE_LINES, find_figures
from transforms.formats.pdf.layout.paragraphs import make_paragraphs, running_text, stack_lines
from transforms.formats.pdf.page import Drawing, Exhibit, Line, PageContent, Sheet, Word
from transforms.formats.pdf.raster import Renderer
from transforms.formats.pdf.rules import turn_drawing, without_typed_rules
from transforms.formats.pdf.settings import PdfSettings
from transforms.formats.pdf.tables.find import FoundTable, find_tables
from transforms.formats.pdf.tables.regions import Surroundings, aligned_regions
from transforms.formats.pdf.words import make_line


def read_sheets(
    content: PageContent,
    renderer: Renderer,
    settings: PdfSettings,
    images: bool,
) -> Iterator[Sheet]:
    """Yield a sheet for each direction of text. A table or figure takes the turned text in it."""
    number, frame, lines, drawing = content.number, content.frame, content.lines, content.drawing
    waiting = dict(lines)
    # A table's headers or a chart's axis titles may outweigh its upright text, but not its caption.
    while waiting:
        turn = next(iter(waiting))
        own = waiting.pop(turn)
        if not own:
            continue
        guests = {
            _as_guest(line, turn - other): line for other, rest in waiting.items() for line in rest
        }
        sheet = Sheet(number, turn, frame.turned(turn), [], [])
        reader = _SheetReader(
            sheet, own, list(guests), turn_drawing(drawing, turn), renderer, settings
        )
        taken = {guests[line] for line in reader.read(images) if line in guests}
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
        lines: list[Line],
        guests: list[Line],
        drawing: Drawing,
        renderer: Renderer,
        settings: PdfSettings,
    ) -> None:
        self.sheet, self.guests, self.renderer, self.settings = sheet, guests, renderer, settings
        rows, typed = without_typed_rules(rows_of(lines))
        lines = [line for row in rows for line in row]
        drawing = replace(drawing, level=drawing.level + typed)
        stacks = stack_lines(rows)
        self.captions = find_captions(rows, stacks, drawing.level, settings)
        in_captions = {line for caption in self.captions for line in caption.lines}
        prose = running_text(rows, stacks) - in_captions
        self.page = Surroundings(
            sorted(lines, key=lambda line: line.y), prose, in_captions, drawing
        )
        self.used: set[Line] = set()

    def read(self, images: bool) -> set[Line]:
        """Fill the sheet, and return the lines that went into its tables and figures."""
        page, settings = self.page, self.settings
        for_tables = [
            c for c in self.captions if c.label.kind == "table" or c.label.series == "exhibit"
        ]
        wanted = settings.pdf_tables == "all" or (settings.pdf_tables == "captioned" and for_tables)
        self._trace_pictures(bool(wanted))
        place = self.sheet.number, self.sheet.turn
        grids = find_tables(page, self.guests, settings, *place, bool(for_tables)) if wanted else []
        sure = [table for table in grids if table.sure]
        prose = [line for line in page.prose if not any(region.holds(line) for region in grids)]
        walls = [*self.captions, *grids, *prose]
        tables: dict[Caption, FoundTable] = {}
        for kind, regions in (("table", list(grids)), ("figure", sure)):
            captions = [caption for caption in for_tables if caption.label.kind == kind]
            regions = [region for region in regions if region not in tables.values()]
            tables |= pair_captions(
                captions, regions, walls, settings.table_captions, "above", {*grids} - {*sure}
            )
        # A table that is a picture, or that no grid was found for, is cut out as a figure.
        spare = [
            c for c in self.captions if c not in tables and (wanted or c.label.kind != "table")
        ]
        figures = self._figures(spare, list(tables.values()))
        for caption, box in figures.items():
            # What an author calls a figure may be a table.
            region = next((r for r in sure if r.shared_area(box) > 0.75 * box.area), None)
            if region and region not in tables.values() and region.filled > 0.85:
                tables[caption] = region
        for caption, region in tables.items():
            self._add_table(region, caption)
        for caption, box in figures.items():
            if caption not in tables:
                self._add_figure(box, caption, images)
        for region in sure if settings.pdf_tables == "all" else ():
            if all(region.shared_area(other) < 0.3 * region.area for other in self.sheet.exhibits):
                self._add_table(region, None)
        rest = [line for line in page.lines if line not in self.used]
        self.sheet.paragraphs = make_paragraphs(rest, page.prose)
        return self.used

    def _lines_in(self, box: Box) -> list[Line]:
        near = self.page.within(box.top, box.bottom, box) + self.guests
        return [line for line in near if box.holds(line) and line not in self.page.captions]

    def _trace_pictures(self, tables_wanted: bool) -> None:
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
                traced = turn_drawing(self.renderer.trace(bounds(zones).turned(-turn), text), turn)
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

    def _figures(self, captions: list[Caption], tables: list[FoundTable]) -> dict[Caption, Box]:
        if not captions:
            return {}
        page = self.page
        free = [
            line
            for line in (*page.lines, *self.guests)
            if line not in page.captions and not any(table.holds(line) for table in tables)
        ]
        prose = [line for line in free if line in page.prose]
        labels = [line for line in free if line not in page.prose]
        taken = [*self.captions, *tables]
        side = self.settings.figure_captions
        return find_figures(captions, page.drawing, self.sheet.frame, prose, labels, taken, side)

    def _take(self, lines: list[Line], caption: Caption | None) -> tuple[str, int]:
        """Mark lines as used. Return the caption's text and the place in drawing order."""
        all_lines = (caption.lines if caption else []) + lines
        self.used.update(all_lines)
        return caption.text if caption else "", all_lines[0].order if all_lines else 0

    def _add_table(self, box: FoundTable, caption: Caption | None) -> None:
        text, order = self._take(box.lines, caption)
        table = box.table()
        above = not caption or caption.y < box.y
        self._add(Exhibit(*box.edges, text, table, order, box.dividers, above), caption)

    def _add_figure(self, box: Box, caption: Caption, images: bool) -> None:
        lines = [line for line in self._lines_in(box) if line not in self.used]
        if caption.label.kind == "table":
            lines = []  # Its values stay in the text.
        elif len(self.page.prose.intersection(lines)) > MOST_PROSE_LINES:
            lines = [line for line in lines if line not in self.page.prose]
        text, order = self._take(lines, caption)
        figure = Figure(alt=" ".join(line.text for row in rows_of(lines) for line in row))
        if images:
            turn = self.sheet.turn
            figure.image = self.renderer.png(box.turned(-turn), self.settings.figure_dpi, turn)
        self._add(Exhibit(*box.edges, text, figure, order), caption)

    def _add(self, exhibit: Exhibit, caption: Caption | None) -> None:
        # A plain box lets go of the caption's lines.
        exhibit.caption_box = Box(*caption.edges) if caption else None
        self.sheet.exhibits.append(exhibit)
