"""Everything on the page of one document."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from math import isclose
from typing import TypeVar, cast

from schemas.errors import DocumentError, UsageError
from schemas.records import Result, Row
from transforms.content.selection import Selection
from transforms.document import Document
from transforms.formats.format import Picture
from transforms.formats.registry import format_named
from transforms.report.blocks import MOST_BLOCKS, Section, ShownBlock, judge, sections_of
from transforms.report.doubts import doubts_of
from transforms.report.exhibits import MOST_OF_EACH, ShownExhibit, exhibits_of
from transforms.report.labels import LabelLine, label_line
from transforms.report.pages import ShownPage, arrange_pages, pages_to_draw
from transforms.report.settings import ReportSettings
from transforms.settings import Settings

S = TypeVar("S", str, list[Row], list[ShownBlock])

_MOST_PASSAGES = 2000
_MOST_MARKDOWN = 500_000


@dataclass
class View:
    """A converted document."""

    result: Result
    doubts: list[str]
    exhibits: list[ShownExhibit]
    # What the format calls a page.
    page_name: str
    # What the reader must know before trusting the page, and what it merely leaves out.
    alerts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    markdown: str = ""
    passages: list[Row] = field(default_factory=list)
    blocks: list[ShownBlock] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    labels: LabelLine | None = None
    pages: list[ShownPage] = field(default_factory=list)

    def anchor_of(self, passage: Row) -> str | None:
        """Return the id of the block or page where a passage starts, if that is shown."""
        places = (span["page"] or span["xpath"] for span in passage["spans"])
        return next((self._anchors[place] for place in places if place in self._anchors), None)

    @cached_property
    def _anchors(self) -> dict[int | str, str]:
        anchors: dict[int | str, str] = {page.number: f"page-{page.number}" for page in self.pages}
        for block in (block for block in self.blocks if block.kept):
            # A table or a list item has the XPath of an element above its first block.
            path = block.element.xpath
            while path and path not in anchors:
                anchors[path], path = f"b{block.number}", path.rpartition("/")[0]
        return anchors


def make_view(
    result: Result, source: Document | None, settings: Settings, report: ReportSettings
) -> View:
    """Arrange a document's rows. Its source, where there is one, adds blocks or page pictures."""
    row = result.document
    assert row is not None
    format = format_named(row["format"])
    view = View(result, list(doubts_of(row)), exhibits_of(result), format.page_name)
    view.markdown = _first(view, result.markdown, _MOST_MARKDOWN, "characters of Markdown")
    view.passages = _first(view, list[Row](result.passages), _MOST_PASSAGES, "passages")
    _first(view, list[Row](result.tables), MOST_OF_EACH, "tables")
    _first(view, list[Row](result.figures), MOST_OF_EACH, "figures")
    if format.draw:
        pictures = _pictures(view, source, settings, report) if source else {}
        view.pages = arrange_pages(view.exhibits, view.passages, pictures)
        if pictures and len(pictures) < (row["page_count"] or 1):
            drawn = f"{len(pictures):,} of {row['page_count']:,} pages are drawn"
            view.notes.append(f"{drawn}; --pages sets the limit.")
    elif source and format.parse:
        _add_blocks(view, row, source, settings)
    return view


def _first(view: View, items: S, most: int, what: str) -> S:
    if len(items) > most:
        view.notes.append(f"The first {most:,} of {len(items):,} {what} are shown.")
    return items[:most]


def _pictures(
    view: View, source: Document, settings: Settings, report: ReportSettings
) -> dict[int, Picture]:
    guard = replace(settings, pdf_timeout=report.draw_timeout, password_file=report.password_file)
    numbers = pages_to_draw(view.result, report.pages)
    draw = format_named(source.format).draw
    try:
        return draw(cast(bytes, source.data), guard, numbers) if draw else {}
    except DocumentError as error:
        slow = f"it took over {report.draw_timeout:g} s; raise --draw-timeout"
        cause = slow if error.reason == "timeout" else error.message
        view.alerts.append(f"The pages could not be drawn: {cause}.")
        return {}


def _add_blocks(view: View, row: Row, source: Document, settings: Settings) -> None:
    try:
        blocks, selection = judge(source, settings)
    except (DocumentError, UsageError) as error:  # the latter if the run's model is gone
        view.alerts.append(f"The blocks cannot be shown: {error}.")
        return
    if not _agrees(selection, row):
        view.alerts.append(
            "The model or docbeam has changed since the run. The blocks show how the page is "
            "judged now; all else is what the run wrote."
        )
    view.blocks = _first(view, blocks, MOST_BLOCKS, "blocks")
    view.labels = label_line(source, view.blocks)
    if not view.labels:
        # With nothing to correct, a tick says only that the text is in the output.
        for block in view.blocks:
            block.kept = block.kept and not block.passed_over
    view.sections = sections_of(view.blocks)


def _agrees(selection: Selection, row: Row) -> bool:
    # A page's scores may differ in the last digits with the batch that it was in.
    return selection.content_xpaths == row["content_xpaths"] and all(
        isclose(getattr(selection, name) or 0, row[name] or 0, abs_tol=0.001)
        for name in ("kept_share", "confidence")
    )
