"""Scores the layout on PDFs that their authors tagged, read with those tags ignored.

    python -m benchmarks.layout.score FOLDER...

Authors tag carelessly: many headings are tagged as paragraphs. A role is therefore scored only in
the documents that use its tag, and the figures are lower bounds.
"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from transforms.formats.pdf.geometry import Box
from transforms.formats.pdf.layout.assemble import assemble
from transforms.formats.pdf.layout.lines import line_tags
from transforms.formats.pdf.layout.sheets import read_sheets
from transforms.formats.pdf.page import Role
from transforms.formats.pdf.raster import Renderer
from transforms.formats.pdf.read.text_layer import TextLayer
from transforms.formats.pdf.settings import PdfSettings

KINDS = {Role.HEADING: "heading", Role.ITEM: "item", Role.TABLE: "table"}


def read_untagged(path):
    """Return the blocks, and for each page its lines with their tags."""
    settings, sheets, pages = PdfSettings(), [], {}
    layer = TextLayer(path.read_bytes(), "", settings)
    for number, page in enumerate(layer.open(), 1):
        content = layer.read(page, number)
        if not content.tags and number == 1:
            break
        if content.tags and (lines := content.lines.get(0)):
            pages[number] = list(zip(lines, line_tags(lines, content.tags), strict=True))
        renderer = Renderer(page, settings.max_render_pixels)
        sheets += read_sheets(replace(content, tags=None), renderer, settings, False)
    return assemble(sheets, [], settings).blocks, pages


def count(blocks, pages, counts):
    """Add up true, found and right lines for each role, and for the starts of paragraphs."""
    used = {tag.role for lines in pages.values() for _, tag in lines}
    for number, lines in pages.items():
        boxes = [(Box(*b.place.bbox), b) for b in blocks if b.place.page == number]
        last = None
        for line, tag in lines:
            block = next((block for box, block in boxes if box.holds(line)), None)
            if not tag.name or not block:
                continue
            pairs = {
                kind: (tag.role is role, block.kind == kind)
                for role, kind in KINDS.items()
                if role in used
            }
            if last and tag.role is not Role.TABLE and block.kind not in ("table", "figure"):
                pairs["paragraph start"] = tag.block != last[0], block is not last[1]
            for name, (is_true, is_found) in pairs.items():
                counts[name, "either"] += is_true + is_found
                counts[name, "right"] += is_true and is_found
            last = tag.block, block


def main(folders):
    counts, documents = Counter(), 0
    for path in sorted(path for folder in folders for path in Path(folder).glob("*.pdf")):
        blocks, pages = read_untagged(path)
        count(blocks, pages, counts)
        documents += bool(pages)
    print(f"{documents} tagged documents")
    for name in (*KINDS.values(), "paragraph start"):
        print(f"{name}: F1 {2 * counts[name, 'right'] / max(counts[name, 'either'], 1):.3f}")


if __name__ == "__main__":
    main(sys.argv[1:])
