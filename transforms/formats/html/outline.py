"""From the kept nodes of an HTML tree to an outline."""

from collections.abc import Sequence

from schemas.nodes import NodeTree
from schemas.outline import Block, Outline
from schemas.place import Place
from transforms.formats.html.block_reader import BlockReader
from transforms.formats.html.captions import attach_captions, restore_captions
from transforms.formats.html.headings import infer_headings
from transforms.formats.html.metadata import html_metadata
from transforms.formats.html.text_reader import Page
from transforms.formats.html.xpaths import XPaths
from transforms.text.settings import ReferenceSettings


def html_outline(
    tree: NodeTree, keep: Sequence[bool], settings: ReferenceSettings, url: str | None = None
) -> Outline:
    """Return the blocks of the kept nodes, and the metadata of the whole tree."""
    blocks = read_blocks(Page(tree, keep, url), tree, range(len(tree.tags)), settings)
    return Outline(blocks, html_metadata(tree))


def read_blocks(
    page: Page, source: NodeTree, origins: Sequence[int], settings: ReferenceSettings
) -> list[Block]:
    """Return a page's blocks. `origins` gives the node of `source` that each node came from."""
    xpaths = XPaths(source)

    def locate(node: int) -> tuple[str, Place]:
        origin = origins[node]
        return source.tags[origin], Place(xpaths[origin])

    reader = BlockReader(page, locate, settings)
    reader.read_page()
    attach_captions(reader.blocks, reader.sources, page.tree, settings)
    restore_captions(reader.blocks, reader.sources, page)
    infer_headings(reader.blocks, reader.sources, page.tree, by_number=source.format == "html")
    return reader.blocks
