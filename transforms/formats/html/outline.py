"""From the kept nodes of an HTML tree to an outline."""

from collections.abc import Sequence

from schemas.nodes import NodeTree
from schemas.outline import Block, Outline
from schemas.place import Place
from transforms.formats.html.block_reader import BlockReader
from transforms.formats.html.captions import attach_captions, restore_captions
from transforms.formats.html.furniture import take_furniture
from transforms.formats.html.headings import infer_headings
from transforms.formats.html.metadata import html_metadata
from transforms.formats.html.page import Page
from transforms.formats.html.typed_markers import join_markers
from transforms.formats.html.xpaths import XPaths
from transforms.text.settings import ReferenceSettings


def html_outline(
    tree: NodeTree, keep: Sequence[bool], settings: ReferenceSettings, url: str | None = None
) -> Outline:
    """Return the blocks of the kept nodes, and the metadata of the whole tree."""
    reader = _read(Page(tree, keep, url), tree, range(len(tree.tags)), settings)
    furniture = take_furniture(reader.blocks, reader.sources, tree)
    blocks = _arrange(reader, settings, by_number=tree.format == "html")
    return Outline(blocks, html_metadata(tree), furniture=furniture)


def read_blocks(
    page: Page, source: NodeTree, origins: Sequence[int], settings: ReferenceSettings
) -> list[Block]:
    """Return a page's blocks. `origins` gives the node of `source` that each node came from."""
    reader = _read(page, source, origins, settings)
    return _arrange(reader, settings, by_number=source.format == "html")


def _read(
    page: Page, source: NodeTree, origins: Sequence[int], settings: ReferenceSettings
) -> BlockReader:
    xpaths = XPaths(source)

    def locate(node: int) -> tuple[str, Place]:
        origin = origins[node]
        return source.tags[origin], Place(xpaths[origin])

    reader = BlockReader(page, locate, settings)
    reader.read_page()
    join_markers(reader.blocks, reader.sources, page.tree, locate)
    return reader


def _arrange(reader: BlockReader, settings: ReferenceSettings, by_number: bool) -> list[Block]:
    blocks, sources = reader.blocks, reader.sources
    attach_captions(blocks, sources, reader.tree, settings)
    restore_captions(blocks, sources, reader.page)
    infer_headings(blocks, sources, reader.tree, by_number)
    return blocks
