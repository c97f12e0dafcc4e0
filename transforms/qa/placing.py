"""Carries an answer from where it is marked in a source document to offsets in its passages."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from lxml import etree

from schemas.errors import DocumentError
from schemas.nodes import TEXT
from schemas.outline import Outline
from transforms.document import Document
from transforms.linearize.rows import linearize
from transforms.linearize.settings import PassageSettings
from transforms.markup.element_tree import element_tree, node_indexes
from transforms.qa.question_files import Marked, Question
from transforms.qa.streams import Range, Stream
from transforms.qa.text import phrase, terms
from transforms.settings import Settings

# A block's index, and that of one of its cells or None for its own text.
Unit = tuple[int, int | None]

_LIST_MARKER = re.compile(r"\s*\S{1,6}\s")


class Span(NamedTuple):
    """Offsets into the `text` of the passage at `position`."""

    position: int
    start: int
    end: int

    def text(self, passages: Sequence[str]) -> str:
        """Return what stands between the offsets."""
        return passages[self.position][self.start : self.end]


class PlacedAnswer(NamedTuple):
    """Where an answer stands."""

    span: Span
    # False if the conversion cut the answer, and `span` is its largest part.
    whole: bool
    # True if the string stands in several places, and only the question's words chose this one.
    guessed: bool


class Carrier:
    """One conversion of an outline, which knows where each range of the outline's text went."""

    def __init__(self, outline: Outline, settings: PassageSettings, starts: dict[Unit, int]):
        made = linearize(
            outline, settings, doc_id="", source=None, url=None, datasets=["passages"], trace=True
        )
        self.texts = [passage["text"] for passage in made.passages]
        self._starts = sorted(starts.values())
        # By the start of a unit: its stretches, as a span and its start in the outline's text.
        self._stretches: dict[int, list[tuple[Span, int]]] = defaultdict(list)
        for position, origins in enumerate(made.origins):
            for start, end, block, cell, offset in origins:
                unit = starts[block, cell]
                self._stretches[unit].append((Span(position, start, end), unit + offset))

    def carry(self, place: Range) -> list[tuple[Span, Range]]:
        """Return each unbroken copy of the range or of a part of it, and what it is a copy of."""
        first, last = (bisect_right(self._starts, edge) for edge in (place[0], place[1] - 1))
        stretches = [s for unit in self._starts[first - 1 : last] for s in self._stretches[unit]]
        copies: list[tuple[Span, Range]] = []
        for span, origin in sorted(stretches):
            start, end = max(place[0], origin), min(place[1], origin + span.end - span.start)
            if start >= end:
                continue
            shift = span.start - origin
            copy = Span(span.position, start + shift, end + shift)
            if copies and copies[-1][0].position == span.position and copies[-1][1][1] <= start:
                before, (start, _) = copies.pop()
                copy = copy._replace(start=before.start)
            copies.append((copy, (start, end)))
        return copies


class Placer:
    """Places answers in one document, which has been through every stage but `linearize`."""

    def __init__(self, document: Document, outline: Outline, settings: Settings) -> None:
        self._document, self._outline, self._settings = document, outline, settings
        units: dict[Unit, str] = {}
        self._pages: list[int | None] = []
        for index, block in enumerate(outline.blocks):
            units[index, None] = block.text
            self._pages.append(block.place.page)
            for number, cell in enumerate(block.table.cells if block.table else ()):
                units[index, number] = cell.text
                self._pages.append(cell.page or block.place.page)
        self._content = Stream(units.values())
        self._starts = dict(zip(units, self._content.starts, strict=False))
        self._carrier = Carrier(outline, settings, self._starts)
        self.texts = self._carrier.texts

    def place(self, answer: Marked, question: Question) -> PlacedAnswer:
        """Return an answer's place, or raise `DocumentError` with the reason that it has none."""
        places = self._by_xpath(answer) if answer.xpath else self._by_string(answer)
        place, guessed = self._choose(places, question)
        copies = self._carrier.carry(place)
        if not copies:
            raise DocumentError("not_in_content", "no passage has the answer's text")
        # A heading or header has a copy in many passages.
        longest = max(end - start for _, (start, end) in copies)
        spans = [span for span, (start, end) in copies if end - start == longest]
        asked = set(terms(" ".join([question.text, *question.context])))
        span = max(spans, key=lambda s: len(asked.intersection(terms(self.texts[s.position]))))
        text = span.text(self.texts)
        start = span.start + len(text) - len(text.lstrip())
        span = Span(span.position, start, start + len(text.strip()))
        return PlacedAnswer(span, longest == place[1] - place[0], guessed)

    def _by_string(self, answer: Marked) -> list[Range]:
        places = self._content.find(answer.text)
        if answer.page and places:
            units = ((bisect_right(self._content.starts, p[0]) - 1, p) for p in places)
            pages = [(self._pages[unit], place) for unit, place in units]
            # A paragraph has the number of the page on which it starts.
            places = [place for page, place in pages if page in (answer.page, None)] or [
                place for page, place in pages if page == answer.page - 1
            ]
            if not places:
                raise DocumentError("not_found", f"the answer is not on page {answer.page}")
        if places:
            return places
        if self._document.tree and Stream(self._document.tree.texts).find(answer.text):
            raise self._left_out()
        raise DocumentError("not_found", "the document does not have the answer as whole words")

    def _by_xpath(self, answer: Marked) -> list[Range]:
        tree = self._document.tree
        if tree is None:
            advice = "give the answer's text, and its page if it has one"
            raise DocumentError("bad_xpath", f"{self._document.format} has no XPaths; {advice}")
        source = self._source
        places: list[Range | None] = []
        for node, end in self._select(answer.xpath):
            start, stop = source.starts[node], source.starts[end] - 1
            if not answer.text:
                marker = _LIST_MARKER.match(source.text, start, stop)
                places.append(
                    source.counterpart((start, stop), self._content)
                    or (marker and source.counterpart((marker.end(), stop), self._content))
                )
            elif found := source.find_letters(answer.text, (start, stop)):
                places += [source.counterpart(each, self._content) for each in found]
            elif Stream(tree.texts[node:end]).find_letters(answer.text):
                places.append(None)
        if not places:
            raise DocumentError("not_found", "the answer's text is not in what the XPath selects")
        kept = [place for place in places if place]
        if not kept:
            raise self._left_out()
        if answer.text:
            return [place for place in kept if self._content.is_whole(place, answer.text)] or kept
        return kept

    def _select(self, xpath: str) -> list[Range]:
        """Return the range of nodes of each element or text that an XPath selects."""
        tree, (elements, nodes) = self._document.tree, self._elements
        assert tree is not None
        prefixes = {name: uri for name, uri in elements.getroot().nsmap.items() if name}
        try:
            selected = elements.xpath(xpath, namespaces=prefixes)
        except (etree.XPathError, ValueError) as error:
            raise DocumentError("bad_xpath", f"the XPath is not valid: {error}") from error
        ranges = []
        for each in selected if isinstance(selected, list) else ():
            if etree.iselement(each) and each in nodes:
                ranges.append((nodes[each], tree.ends[nodes[each]]))
            elif getattr(each, "is_text", False) or getattr(each, "is_tail", False):
                node = nodes.get(each.getparent())
                if node is not None:
                    node = tree.ends[node] if each.is_tail else node + 1
                    if tree.tags[node : node + 1] == [TEXT]:
                        ranges.append((node, node + 1))
        if not ranges:
            raise DocumentError(
                "bad_xpath",
                "the XPath selects no element or text in the tree of `transforms.parse`, "
                "where, as in a browser, rows stand in a tbody",
            )
        return ranges

    @cached_property
    def _elements(self) -> tuple[Any, dict[Any, int]]:
        document, tree = self._document, self._document.tree
        assert tree is not None and document.format is not None
        content_type = document.origin.content_type
        elements = element_tree(document.data, document.format, self._settings, content_type)
        return elements, node_indexes(elements, tree)

    @cached_property
    def _source(self) -> Stream:
        """The text of each node that was chosen as content."""
        tree, selection = self._document.tree, self._document.selection
        assert tree is not None and selection is not None
        nodes = zip(tree.tags, tree.texts, selection.keep, strict=True)
        return Stream(text if tag == TEXT and kept else "" for tag, text, kept in nodes)

    def _left_out(self) -> DocumentError:
        advice = "; extract with --content all" if self._settings.content == "main" else ""
        return DocumentError("not_in_content", f"the answer is not in the content{advice}")

    def _choose(self, places: Sequence[Range], question: Question) -> tuple[Range, bool]:
        """Pick by the headings and headers over each place, in the same way for any conversion."""
        if len(places) == 1:
            return places[0], False
        asked, context = set(terms(question.text)), list(map(phrase, question.context))

        def fit(place: Range) -> tuple[int, int, int]:
            # A value stands in one passage; a header stands in many, and is seldom the answer.
            copies = self._alone.carry(place)
            text = self._alone.texts[copies[0][0].position] if copies else ""
            near = phrase(text)
            matched = sum(each in near for each in context)
            return matched, len(asked.intersection(terms(text))), -len(copies)

        fits = list(map(fit, places))
        best = max(fits)
        settled = best[0] > 0 and sum(each[0] == best[0] for each in fits) == 1
        return places[fits.index(best)], not settled

    @cached_property
    def _alone(self) -> Carrier:
        """The conversion that gives each block and each cell a passage, with all its headers."""
        cells = self._settings.max_table_cells
        settings = PassageSettings(
            split="leaf", table_style="cell", max_words=400, max_table_cells=cells
        )
        return Carrier(self._outline, settings, self._starts)
