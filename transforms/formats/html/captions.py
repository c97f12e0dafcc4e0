"""Gives tables and figures the captions that stand beside them."""

import re

from schemas.nodes import NodeTree
from schemas.outline import Block
from transforms.formats.html.block_reader import Source, delete_blocks
from transforms.formats.html.text_reader import Page, TextReader
from transforms.text.references import parse_label, reads_as_prose
from transforms.text.settings import ReferenceSettings

_CAPTIONED = ("table", "figure")
_LONGEST_LABELLED_CAPTION = 1000
# A picture's credit or a button may stand between it and its caption.
_FARTHEST_PICTURE = 3
_DEEPEST_PICTURE = 6
_HAS_NUMBER = re.compile(r".{0,30}?(?:\d|\b[IVXA-H]+\b|[一二三四五六七八九十Ⅰ-Ⅻ])")


def attach_captions(
    blocks: list[Block], sources: list[Source], tree: NodeTree, settings: ReferenceSettings
) -> None:
    """Move each caption into the block it describes, and delete it from both lists."""
    used: set[int] = set()
    for index, source in enumerate(sources):
        if (
            source.is_caption
            and (owner := _declared_owner(blocks, sources, index, tree)) is not None
        ):
            _attach(blocks, owner, index, used)
    # Where captions stand below their tables, the one above a table is already taken by then.
    for index, block in enumerate(blocks):
        if block.kind in _CAPTIONED and not block.text:
            for other in (index - 1, index + 1):
                is_free = 0 <= other < len(blocks) and other not in used
                if is_free and _is_labelled(blocks[other], block, settings):
                    _attach(blocks, index, other, used)
                    break
    delete_blocks(blocks, sources, used)


def restore_captions(blocks: list[Block], sources: list[Source], page: Page) -> None:
    """Give a kept picture its `figcaption` even though that was not kept as text."""
    tree = page.tree
    reader, used = None, set()
    for block, source in zip(blocks, sources, strict=True):
        if block.figure is None or block.text:
            continue
        wrapper = source.holder
        for _ in range(_DEEPEST_PICTURE):
            if wrapper > 0 and tree.tags[wrapper] != "figure":
                wrapper = tree.parents[wrapper]
        if tree.tags[wrapper] != "figure" or wrapper in used:
            continue
        used.add(wrapper)
        for node in range(wrapper, tree.ends[wrapper]):
            if tree.tags[node] == "figcaption" and not page.keep[node]:
                if reader is None:
                    visible = [node not in page.hidden for node in range(len(tree.tags))]
                    reader = TextReader(Page(tree, visible, None))
                block.text = reader.read(node)[0].replace("\n", " ")
                block.figure.caption_in_text = False
                break


def _attach(blocks: list[Block], owner: int, caption: int, used: set[int]) -> None:
    blocks[owner].text = blocks[caption].text.replace("\n", " ")
    blocks[owner].marks = blocks[caption].marks
    used.add(caption)


def _declared_owner(
    blocks: list[Block], sources: list[Source], index: int, tree: NodeTree
) -> int | None:
    """Return the table or picture that shares a wrapper with a caption element."""
    wrapper = tree.parents[sources[index].holder]
    for _ in range(3):
        for owner in (index - 1, index + 1):
            if (
                0 <= owner < len(blocks)
                and blocks[owner].kind in _CAPTIONED
                and not blocks[owner].text
                and wrapper < sources[owner].holder < tree.ends[wrapper]
            ):
                return owner
        if tree.tags[wrapper] == "figure" or wrapper <= 0:
            break
        wrapper = tree.parents[wrapper]
    for owner in range(index - 2, max(index - 2 - _FARTHEST_PICTURE, -1), -1):
        is_inside = tree.tags[wrapper] == "figure" and sources[owner].holder > wrapper
        if is_inside and blocks[owner].kind == "figure" and not blocks[owner].text:
            # The picture has no text, so moving it down keeps the text in order.
            blocks[owner:index] = [*blocks[owner + 1 : index], blocks[owner]]
            sources[owner:index] = [*sources[owner + 1 : index], sources[owner]]
            return index - 1
    return None


def _is_labelled(caption: Block, owner: Block, settings: ReferenceSettings) -> bool:
    text = caption.text
    if caption.kind not in ("paragraph", "heading") or len(text) > _LONGEST_LABELLED_CAPTION:
        return False
    label = parse_label(text, settings) if _HAS_NUMBER.match(text) else None
    if label is None or reads_as_prose(text, label, settings):
        return False
    # A table may be shown as a picture, and an exhibit may be either.
    return owner.kind == "figure" or label.kind == "table" or label.series != "figure"
