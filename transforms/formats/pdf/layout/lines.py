"""Judges a page's lines, and groups them into paragraphs whose lines agree on their role."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from transforms.formats.pdf.geometry import Floats, edges_of
from transforms.formats.pdf.layout.line_features import LEADER, LineFeatures
from transforms.formats.pdf.layout.model import LayoutModel, softmax
from transforms.formats.pdf.page import FILLED_IN, ElementTag, Line, Role, Tags
from transforms.formats.pdf.text_shapes import MARKER, length

# Log-odds beyond which a link between two lines needs no search.
_SURELY_APART, _SURELY_JOINED = -7, 2.5
# What it adds to the log-odds of a link that the tags put two lines in one element, or in two.
_SAME_ELEMENT, _OTHER_ELEMENT = 2, -4
# Tags are sound if they agree with this share of the model's links.
_LEAST_AGREEMENT = 0.85
# The most that one line's own verdict weighs against the links to its neighbours.
_LEAST_SHARE = 0.02
# Prose has three long lines or a full one, and is unlikely to be in a table or figure.
_LONG_LINE, _FULL_LINE = 30, 48
_IN_EXHIBIT = 0.1
# In font sizes.
_TAB = 4
# Lines that differ in size by more than this factor are not one paragraph.
_SIZE_STEP = 1.25


class JudgedLines:
    """The lines of one sheet, in rows, with the model's verdicts."""

    def __init__(
        self,
        lines: list[Line],
        features: LineFeatures,
        model: LayoutModel,
        tags: Tags | None = None,
    ) -> None:
        self.lines, self.features = lines, features.own
        self.index = {line: number for number, line in enumerate(lines)}
        self.roles = softmax(model.role.outputs(features.whole))
        above, below, before, _ = features.neighbours
        own = np.arange(len(lines))
        is_stacked = (above >= 0) & (below[above] == own)
        sizes = np.log([max(line.size, 1) for line in lines])
        is_stacked &= np.abs(sizes - sizes[above]) < np.log(_SIZE_STEP)
        is_stacked &= features.own[above, LEADER] == 0
        odds = np.where(is_stacked, model.above(features.whole), -np.inf)
        self.tags = line_tags(lines, tags) if tags else []
        if self.tags:
            odds = self._with_tags(odds, above, is_stacked)
        # For each line, the one that it goes on from, or -1.
        self._above: list[int] = np.where(odds > _SURELY_APART, above, -1).tolist()
        self._search(np.where(odds > _SURELY_JOINED, 1e3, odds).tolist())
        beside = np.flatnonzero(before >= 0)
        likely = beside[model.before(features.whole[beside]) > 0].tolist()
        self._joined = {
            n
            for n in likely
            if _is_next(lines[n - 1], lines[n]) or _is_near(lines[n - 1], lines[n])
        }
        self._joined.update(n for n in beside.tolist() if _is_tied(lines[n - 1], lines[n]))

    def share(self, lines: Iterable[Line], role: Role) -> float:
        """Return the mean probability that lines have a role."""
        own = [self.index[line] for line in lines if line in self.index]
        return float(self.roles[own, role].mean()) if own else 0

    @cached_property
    def paragraphs(self) -> list[list[Line]]:
        """The paragraphs of all lines. Any call of `part` must come before."""
        return self.groups(self.lines)

    def groups(self, lines: Iterable[Line]) -> list[list[Line]]:
        """Return the paragraphs that some of the lines make."""
        groups: dict[int, list[int]] = {}
        for number in sorted(self.index[line] for line in lines):
            groups[number] = groups.get(self._above[number], [])
            groups[number].append(number)
        for number in sorted(self._joined):
            left, right = groups.get(number - 1), groups.get(number)
            if left and right and left is not right and not self._are_columns(left, right):
                small, large = sorted((left, right), key=len)
                large += small
                groups.update(dict.fromkeys(small, large))
        distinct = {id(group): group for group in groups.values()}.values()
        return [[self.lines[number] for number in sorted(group)] for group in distinct]

    def running_text(self) -> set[Line]:
        """Return the lines that are plainly prose, which tables and figures keep clear of."""
        found: set[Line] = set()
        in_exhibit = self.roles[:, [Role.TABLE, Role.FIGURE]].sum(axis=1).tolist()
        for group in self.paragraphs:
            long = [length(line.text) for line in group if length(line.text) >= _LONG_LINE]
            is_long = len(long) > 2 or (len(long) > (len(group) < 2) and long[0] > _FULL_LINE)
            if is_long and sum(in_exhibit[self.index[n]] for n in group) < _IN_EXHIBIT * len(group):
                found.update(group)
        return found

    def part(self, line: Line) -> None:
        """Make a line the first of its paragraph."""
        self._above[self.index[line]] = -1
        self._joined.discard(self.index[line])

    def _are_columns(self, left: list[int], right: list[int]) -> bool:
        """Tell two runs of lines side by side, which joining would shuffle together."""
        if len(left) == 1 or len(right) == 1 or self.lines[right[0]].font.mono:
            return False
        return len({number + 1 for number in left}.intersection(right)) > 1

    def _with_tags(self, odds: Floats, above: np.ndarray, is_stacked: np.ndarray) -> Floats:
        blocks = np.array([tag.block for tag in self.tags])
        known, same = is_stacked & (blocks != 0) & (blocks[above] != 0), blocks == blocks[above]
        if known.any() and (same == (odds > 0))[known].mean() < _LEAST_AGREEMENT:
            return odds
        odds += known * np.where(same, _SAME_ELEMENT, _OTHER_ELEMENT)
        return odds

    def _search(self, odds: list[float]) -> None:
        """Cut each chain of lines where roles and links together are likeliest (Viterbi)."""
        scores = np.log(self.roles + _LEAST_SHARE).tolist()
        # A line comes after the one above it, so one pass serves all chains.
        for number, above in enumerate(self._above):
            if above >= 0:
                link, cut = odds[number], max(scores[above])
                pairs = zip(scores[number], scores[above], strict=True)
                scores[number] = [own + max(last + link, cut) for own, last in pairs]
        chosen: dict[int, int] = {}
        for number in reversed(range(len(scores))):
            role = chosen.get(number, scores[number].index(max(scores[number])))
            if (above := self._above[number]) >= 0:
                if scores[above][role] + odds[number] > max(scores[above]):
                    chosen[above] = role
                else:
                    self._above[number] = -1


def _is_next(before: Line, line: Line) -> bool:
    return line.order == before.words[-1].order + 1


def _is_near(before: Line, line: Line) -> bool:
    return line.left - before.right < _TAB * line.size


def _is_tied(before: Line, line: Line) -> bool:
    """Tell a label and its value in a form, a marker and its item, or parts of a line of code."""
    is_code = before.font.mono and line.font.mono and _is_next(before, line)
    is_part = is_code or bool(MARKER.fullmatch(before.text))
    return line.font is FILLED_IN or (is_part and _is_near(before, line))


def line_tags(lines: list[Line], tags: Tags) -> list[ElementTag]:
    """Return for each line the tag of the text object that covers most of it."""
    found, boxes = [], tags.boxes
    middles = (boxes[:, 1] + boxes[:, 3]) / 2
    order = np.argsort(middles)
    edges = edges_of(lines)
    for (left, _, right, _), (start, end) in zip(
        edges.tolist(), np.searchsorted(middles[order], edges[:, [1, 3]]).tolist(), strict=True
    ):
        level = order[start:end]
        shared = np.minimum(boxes[level, 2], right) - np.maximum(boxes[level, 0], left)
        is_covered = end > start and shared.max() > 0
        found.append(tags.tags[level[shared.argmax()]] if is_covered else ElementTag(Role.TEXT))
    return found
