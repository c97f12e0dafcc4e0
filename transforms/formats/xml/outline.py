"""From the kept nodes of an XML tree to an outline."""

from collections.abc import Sequence

from schemas.nodes import NodeTree
from schemas.outline import Outline
from transforms.formats.html.outline import read_blocks
from transforms.formats.html.text_reader import Page
from transforms.formats.xml.mappings import vocabulary_of
from transforms.formats.xml.metadata import xml_metadata
from transforms.formats.xml.settings import MarkupSettings
from transforms.formats.xml.to_html import xml_to_html


def xml_outline(
    tree: NodeTree, keep: Sequence[bool], settings: MarkupSettings, url: str | None = None
) -> Outline:
    """Return the blocks of the kept nodes, and the metadata of the whole tree."""
    vocabulary = vocabulary_of(tree, settings)
    roles = vocabulary.roles(tree)
    view = xml_to_html(tree, keep, vocabulary, roles, settings)
    blocks = read_blocks(Page(view.tree, view.keep, url), tree, view.origins, settings)
    return Outline(blocks, xml_metadata(tree, vocabulary, roles))
