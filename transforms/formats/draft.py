"""Formats other than HTML are written as HTML trees, so that one reader makes their blocks.

They thereby share its captions, its inferred headings and its test for layout tables.
"""

from dataclasses import dataclass, field

from schemas.nodes import NodeTree
from schemas.outline import Block, Metadata, Notice, Outline
from schemas.place import Place
from transforms.formats.html.outline import read_blocks
from transforms.formats.html.text_reader import Page
from transforms.formats.html.tree_limits import check_weight
from transforms.text.settings import ReferenceSettings


@dataclass(slots=True)
class Draft:
    """A document on its way to an outline."""

    # Each tree with its slide number, or None.
    trees: list[tuple[NodeTree, int | None]] = field(default_factory=list)
    metadata: Metadata = field(default_factory=Metadata)
    page_count: int | None = None
    warnings: list[Notice] = field(default_factory=list)
    furniture: list[str] = field(default_factory=list)
    # PNG files, by the address that the trees give them.
    pictures: dict[str, bytes] = field(default_factory=dict)


def finish(draft: Draft, settings: ReferenceSettings, url: str | None = None) -> Outline:
    """Return a draft's outline. With no declared title, it has that of an opening heading."""
    nodes = sum(len(tree.tags) for tree, _ in draft.trees)
    check_weight(nodes, sum(sum(map(len, tree.texts)) for tree, _ in draft.trees), settings)
    blocks = [block for tree, page in draft.trees for block in _blocks(tree, page, settings, url)]
    for block in blocks:
        if block.figure and block.figure.src:
            block.figure.image = draft.pictures.get(block.figure.src)
    if draft.metadata.title is None and draft.page_count is None:
        draft.metadata.title = _headline(blocks)
    furniture = list(dict.fromkeys(filter(None, draft.furniture)))
    return Outline(blocks, draft.metadata, draft.page_count, draft.warnings, furniture)


def _blocks(
    tree: NodeTree, page: int | None, settings: ReferenceSettings, url: str | None
) -> list[Block]:
    keep = [True] * len(tree.tags)
    for node in tree.hidden:
        if keep[node]:
            keep[node : tree.ends[node]] = [False] * (tree.ends[node] - node)
    blocks = read_blocks(Page(tree, keep, url), tree, range(len(keep)), settings)
    place = Place(page=page)
    for block in blocks:
        block.place = place
        for cell in block.table.cells if block.table and page else ():
            cell.page = page
    return blocks


def _headline(blocks: list[Block]) -> str | None:
    """Return the first text if it is a heading that outranks all others."""
    first = next((block for block in blocks if block.kind != "figure"), None)
    if first is None or first.kind != "heading":
        return None
    peers = sum(block.kind == "heading" and block.level <= first.level for block in blocks)
    return first.text if peers == 1 else None
