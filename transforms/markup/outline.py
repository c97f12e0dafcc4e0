"""From the kept nodes of a tree to an outline."""

from collections.abc import Sequence

from schemas.nodes import NodeTree
from schemas.outline import Metadata, Outline
from schemas.place import Place
from transforms.markup.block_reader import BlockReader
from transforms.markup.settings import MarkupSettings
from transforms.markup.text_reader import Page
from transforms.markup.xpaths import XPaths


def build_outline(
    tree: NodeTree, keep: Sequence[bool], settings: MarkupSettings, url: str | None = None
) -> Outline:
    """Return the blocks of the kept nodes, and the metadata of the whole tree."""
    xpaths = XPaths(tree)
    reader = BlockReader(
        Page(tree, keep, url), lambda n: (tree.tags[n], Place(xpaths[n])), settings
    )
    reader.read_page()
    title = tree.texts[tree.tags.index("title")].strip() if "title" in tree.tags else None
    return Outline(reader.blocks, Metadata(title))
