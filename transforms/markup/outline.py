"""From the kept nodes of a tree to an outline."""

from collections.abc import Sequence

from schemas.nodes import NodeTree
from schemas.outline import Outline
from schemas.place import Place
from transforms.markup.block_reader import BlockReader
from transforms.markup.captions import attach_captions, restore_captions
from transforms.markup.headings import infer_headings
from transforms.markup.html_metadata import html_metadata
from transforms.markup.mappings import vocabulary_of
from transforms.markup.settings import MarkupSettings
from transforms.markup.text_reader import Page
from transforms.markup.xml_metadata import xml_metadata
from transforms.markup.xml_to_html import xml_to_html
from transforms.markup.xpaths import XPaths


def build_outline(
    tree: NodeTree, keep: Sequence[bool], settings: MarkupSettings, url: str | None = None
) -> Outline:
    """Return the blocks of the kept nodes, and the metadata of the whole tree."""
    origins: Sequence[int]
    if tree.format == "html":
        page, origins = Page(tree, keep, url), range(len(tree.tags))
        metadata = html_metadata(tree)
    else:
        vocabulary = vocabulary_of(tree, settings)
        roles = vocabulary.roles(tree)
        view = xml_to_html(tree, keep, vocabulary, roles, settings)
        page, origins = Page(view.tree, view.keep, url), view.origins
        metadata = xml_metadata(tree, vocabulary, roles)
    xpaths = XPaths(tree)

    def locate(node: int) -> tuple[str, Place]:
        origin = origins[node]
        return tree.tags[origin], Place(xpaths[origin])

    reader = BlockReader(page, locate, settings)
    reader.read_page()
    attach_captions(reader.blocks, reader.sources, page.tree, settings)
    restore_captions(reader.blocks, reader.sources, page)
    infer_headings(reader.blocks, reader.sources, page.tree, by_number=tree.format == "html")
    return Outline(reader.blocks, metadata)
