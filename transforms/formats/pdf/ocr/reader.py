"""The scanned pages of one document, as the content that a text layer would give."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from schemas.errors import DocumentError
from schemas.outline import Block, Notice
from transforms.formats.child import page_finished
from transforms.formats.pdf.geometry import Ints, bounds, centred_in
from transforms.formats.pdf.ocr.languages import engine_languages
from transforms.formats.pdf.ocr.layer import disagrees, skew_of, straightened
from transforms.formats.pdf.ocr.lines import make_lines
from transforms.formats.pdf.ocr.scan import Scan
from transforms.formats.pdf.ocr.skew import Skew
from transforms.formats.pdf.ocr.typography import ASCENT, Typography
from transforms.formats.pdf.page import Drawing, PageContent, Word
from transforms.formats.pdf.raster import Renderer
from transforms.formats.pdf.settings import PdfSettings

_ADVICE = "name its language with --ocr-languages, or supply a sharper scan of printed text"
# A text layer is checked among so many blots. Grouping all into lines would cost more than reading.
_SAMPLE_BLOTS = 1000

Runs = dict[int, list[list[Word]]]


class ScanReader:
    """Reads scans, and remembers what the whole document needs to know of them."""

    def __init__(self, settings: PdfSettings) -> None:
        self._settings, self._typography = settings, Typography()
        self._skews: dict[int, Skew] = {}
        # The pages with recognised text, and those with writing that could not be read.
        self.pages: list[int] = []
        self.illegible: list[int] = []

    @cached_property
    def languages(self) -> tuple[str, ...]:
        """The engine's languages; none if there is no OCR."""
        return engine_languages(self._settings)

    @property
    def has_read(self) -> bool:
        """Whether some page was legible. A stray line among illegible ones is not enough."""
        return not set(self.illegible).issuperset(self.pages)

    def read(self, content: PageContent, scan: Scan, renderer: Renderer) -> PageContent:
        """Return a page with the words of its picture, besides the lines that `content` has.

        Those are a stamp or a filled-in value. If nothing more is legible, they are all there is.
        """
        runs = _passed_over(content, scan)
        content = replace(content, unreadable=False, warnings=list(content.warnings))
        if not (found := self._recognised(content, scan)):
            return content
        for turn, own in found.items():
            runs[turn] = runs.get(turn, []) + own
        return self._page(replace(content, drawing=scan.drawing()), runs, scan.skew, renderer)

    def straighten(
        self, content: PageContent, scan: Scan | None, renderer: Renderer
    ) -> PageContent:
        """Return a page that another program recognised, straightened, with its scan's rules."""
        skew = (
            scan.skew if scan else Skew(skew_of(next(iter(content.lines.values()))), content.frame)
        )
        runs = _passed_over(content, scan) if scan else _straightened(content, skew)
        for own in runs.values():
            lengths = [sum(len(word.text) for word in run) for run in own]
            sizes = self._typography.snap([run[0].height for run in own], lengths)
            for run, size in zip(own, sizes, strict=True):
                for word in run:
                    word.top += ASCENT * (word.height - size)
                    word.bottom, word.size = word.top + size, size
        page_finished()
        drawing = scan.drawing() if scan else replace(content.drawing, images=np.zeros((0, 4)))
        return self._page(replace(content, drawing=drawing), runs, skew, renderer)

    def read_region(self, content: PageContent, scan: Scan) -> PageContent:
        """Return a page with the words and rules of one of its pictures in that picture's place."""
        scan.pass_over([line.turned(-turn) for turn, own in content.lines.items() for line in own])
        content = replace(content, lines=dict(content.lines), warnings=list(content.warnings))
        for turn, runs in (found := self._recognised(content, scan)).items():
            own, lines = content.lines.get(turn, []), make_lines(runs, content.frame.turned(turn))
            first = max((line.words[-1].order for line in own), default=0) + 2
            for word in (word for line in lines for word in (line, *line.words)):
                word.order += first
            content.lines[turn] = own + lines
        if found:
            content.drawing = _with_region(content.drawing, scan)
        return content

    def contradicts(self, content: PageContent, scan: Scan) -> bool:
        """Tell whether a page's picture surely shows other words than its text layer has."""
        from transforms.formats.pdf.ocr.legibility import SURE
        from transforms.formats.pdf.ocr.recognise import find_direction

        _passed_over(content, scan)
        scan.free = _middle(scan.marks.blots, ~scan.free)
        sample = find_direction(scan, self.languages)[2]
        scan.free[:] = True
        lines = (line for own in content.lines.values() for line in own)
        return disagrees(lines, [phrase.text for phrase in sample if phrase.confidence > SURE])

    def put_back(self, blocks: list[Block]) -> None:
        """Turn the boxes of straightened pages into boxes on the pages as displayed."""
        for block in blocks if self._skews else ():
            if (skew := self._skews.get(block.place.page or 0)) and block.place.bbox:
                block.place = block.place._replace(bbox=skew.displayed(block.place.bbox))
                block.caption_bbox = block.caption_bbox and skew.displayed(block.caption_bbox)
            for cell in block.table.cells if block.table else ():
                if (skew := self._skews.get(cell.page or 0)) and cell.bbox:
                    cell.bbox = skew.displayed(cell.bbox)

    def _recognised(self, content: PageContent, scan: Scan) -> Runs:
        """Return the legible words of a scan. Doubts go to the warnings of `content`."""
        from transforms.formats.pdf.ocr.legibility import DOUBTFUL, ILLEGIBLE
        from transforms.formats.pdf.ocr.recognise import recognise

        found, number = recognise(scan, self.languages), content.number
        page_finished()
        if found.doubtful > ILLEGIBLE:
            self.illegible.append(number)
            message = (
                f"much of the writing on page {number} is illegible and was left out; {_ADVICE}"
            )
            content.warnings.append(Notice("illegible", message, number))
        elif found.doubtful > DOUBTFUL and found.phrases:
            message = (
                f"{found.doubtful:.0%} of the text on page {number} was recognised with low "
                f"confidence, and may be wrong or missing; check it, {_ADVICE}"
            )
            content.warnings.append(Notice("low_ocr_confidence", message, number))
        if found.phrases and number not in self.pages:
            self.pages.append(number)
        return {
            turn: self._typography.set_words(phrases, scan, turn)
            for turn, phrases in found.phrases.items()
        }

    def _page(
        self, content: PageContent, runs: Runs, skew: Skew, renderer: Renderer
    ) -> PageContent:
        if skew.degrees:
            self._skews[content.number] = skew
            renderer.to_displayed = skew.displayed
        lines = {turn: make_lines(own, content.frame.turned(turn)) for turn, own in runs.items()}
        fullest = sorted(lines, key=lambda turn: -sum(len(line.text) for line in lines[turn]))
        lines = {turn: lines[turn] for turn in fullest}
        return replace(content, lines=lines, tags=None)


def refusal(scans: ScanReader, kind: str) -> DocumentError:
    """Return the error for a document, such as an "image", whose pictures gave no text."""
    if scans.illegible:
        return DocumentError("illegible", f"the writing in the {kind} cannot be read; {_ADVICE}")
    message = f"the {kind} shows no text; leave photos and drawings out with --exclude"
    return DocumentError("no_text", message)


def _middle(blots: Ints, chosen: np.ndarray) -> np.ndarray:
    """Keep a square of the chosen blots, which holds long runs whichever way the text goes."""
    if np.count_nonzero(chosen) <= _SAMPLE_BLOTS:
        return chosen
    reach = np.abs(blots[:, :2] - np.median(blots[chosen, :2], axis=0)).max(axis=1)
    return np.asarray(chosen & (reach <= np.sort(reach[chosen])[_SAMPLE_BLOTS]))


def _straightened(content: PageContent, skew: Skew) -> Runs:
    return {
        turn: [straightened(line, turn, skew) for line in lines]
        for turn, lines in content.lines.items()
        if lines
    }


def _passed_over(content: PageContent, scan: Scan) -> Runs:
    """Return the text layer on the straightened page, and take the blots under it as read."""
    runs = _straightened(content, scan.skew)
    scan.pass_over([bounds(run).turned(-turn) for turn, own in runs.items() for run in own])
    return runs


def _with_region(drawing: Drawing, scan: Scan) -> Drawing:
    """Return a drawing in which a picture is replaced by what a scan of it shows."""
    traced, region = scan.drawing(), scan.region
    return Drawing(
        [rule for rule in drawing.level if not region.holds(rule)] + traced.level,
        [rule for rule in drawing.upright if not region.holds(rule)] + traced.upright,
        *(
            np.vstack([own[~centred_in(own, region)], added])
            for own, added in zip(
                (drawing.paths, drawing.curves, drawing.images),
                (traced.paths, traced.curves, traced.images),
                strict=True,
            )
        ),
    )
