"""A web page's runs of text, with what the classifier and the boundary search made of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from schemas.errors import DocumentError
from schemas.nodes import TEXT, NodeTree
from schemas.records import Row
from transforms import stages
from transforms.content.selection import Selection
from transforms.document import Document, raise_if_failed
from transforms.report.written import WrittenText
from transforms.settings import Settings
from transforms.text.words import count_words

MOST_BLOCKS = 5000
# The rows of a larger tree, each with its features, would take gigabytes.
_MOST_NODES = 300_000
# So many short dropped blocks in a row are a menu, and are folded away.
_FOLDED_FROM = 6
_SHORT_WORDS = 20


class Element(NamedTuple):
    """A node that holds blocks."""

    # As a CSS selector would name it.
    name: str
    xpath: str
    score: float | None
    # What the search made of it, if that is not what the classifier said.
    overruled_as: bool | None


@dataclass(slots=True)
class ShownBlock:
    """One run of text."""

    number: int
    element: Element
    run: int
    tag: str
    text: str
    kept: bool
    boundary: Element | None
    # Whether it was chosen, and the format's reader passed over it all the same.
    passed_over: bool = False
    # Elements that start here, hold several blocks and were overruled.
    opens: list[Element] = field(default_factory=list)

    @property
    def is_plain_boilerplate(self) -> bool:
        """Whether it is short, and dropped with no disagreement."""
        agreed = self.element.overruled_as is None and not self.opens
        return not self.kept and agreed and count_words(self.text) < _SHORT_WORDS


class Fold(NamedTuple):
    """Neighbouring blocks, shown or folded together."""

    blocks: list[ShownBlock]
    folded: bool


class Section(NamedTuple):
    """All the blocks under one boundary node, or between two."""

    boundary: Element | None
    size: int
    stretches: list[Fold]


def judge(document: Document, settings: Settings) -> tuple[list[ShownBlock], Selection]:
    """Run the content stages again. Raise `DocumentError` if they fail or the page is too large."""
    settings = replace(settings, datasets="nodes")
    [document] = stages.parse_markup([document], settings)
    if document.tree and len(document.tree.tags) > _MOST_NODES:
        raise DocumentError("too_large", f"the document has over {_MOST_NODES:,} nodes")
    for stage in stages.STAGES[1 : stages.STAGES.index(stages.linearize)]:
        [document] = stage([document], settings)
    raise_if_failed(document.result)
    tree, selection = document.tree, document.selection
    assert tree is not None and selection is not None
    blocks = list(_blocks(tree, selection.node_rows))
    written = WrittenText(stages.outline_of(document, settings))
    for block in blocks[:MOST_BLOCKS]:
        block.passed_over = block.kept and not written.has(block.element.xpath, block.text)
    return blocks, selection


def _blocks(tree: NodeTree, rows: Sequence[Row]) -> Iterator[ShownBlock]:
    # The rows of elements are those of the body's elements, in order.
    elements = (n for n in range(tree.body, tree.ends[tree.body]) if tree.tags[n] != TEXT)
    nodes = {row["xpath"]: next(elements) for row in rows if row["run"] is None}
    boundary, boundary_nodes = None, range(0)
    # The overruled elements that have started since the last block.
    started: list[tuple[int, Element]] = []
    previous: ShownBlock | None = None
    before: list[tuple[int, Element]] = []
    for row in rows:
        node = nodes[row["xpath"]]
        if row["run"] is None:
            if row["is_boundary"]:
                boundary = _element(tree, node, row, row["verdict_after"])
                boundary_nodes = range(node, tree.ends[node])
            elif tree.is_block[node] and row["verdict_before"] != row["verdict_after"]:
                started.append((node, _element(tree, node, row, row["verdict_after"])))
            continue
        element = _element(tree, node, row, row["kept"])
        above = element if row["is_boundary"] else boundary if node in boundary_nodes else None
        number = previous.number + 1 if previous else 0
        block = ShownBlock(
            number, element, row["run"], tree.tags[node], row["text"], row["kept"], above
        )
        if previous:
            # A wrapper shares its score with what it wraps, so one of them speaks for all.
            holding = {each.score: each for top, each in before if top <= node < tree.ends[top]}
            previous.opens = list(holding.values())
            yield previous
        previous, before, started = block, started, []
    if previous:
        yield previous


def _element(tree: NodeTree, node: int, row: Row, verdict: bool) -> Element:
    own_id, classes = (tree.attributes[node].get(name) or "" for name in ("id", "class"))
    marks = [f"#{own_id}"] if own_id else [f".{name}" for name in classes.split()[:2]]
    overruled = row["verdict_before"] not in (None, verdict)
    name = (tree.tags[node] + "".join(marks))[:80]
    return Element(name, row["xpath"], row["score"], verdict if overruled else None)


def sections_of(blocks: list[ShownBlock]) -> list[Section]:
    """Group blocks by boundary node, and fold long stretches of plain boilerplate."""
    sections = []
    for boundary, group in groupby(blocks, lambda block: block.boundary):
        stretches = []
        for is_plain, alike in groupby(group, lambda block: block.is_plain_boilerplate):
            some = list(alike)
            stretches.append(Fold(some, is_plain and len(some) >= _FOLDED_FROM))
        sections.append(Section(boundary, sum(len(each.blocks) for each in stretches), stretches))
    return sections
