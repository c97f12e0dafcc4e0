"""Short ways for tests to read markup."""

from transforms import extract
from transforms.formats.html.outline import html_outline
from transforms.formats.registry import FORMATS
from transforms.formats.xml.outline import xml_outline
from transforms.formats.xml.settings import MarkupSettings


def parse_markup(source, format, settings, content_type=None):
    return FORMATS[format].parse(source, settings, content_type)


def build_outline(tree, keep, settings, url=None):
    return {"html": html_outline, "xml": xml_outline}[tree.format](tree, keep, settings, url)


def visible(tree):
    keep = [True] * len(tree.tags)
    for node in tree.hidden:
        keep[node : tree.ends[node]] = [False] * (tree.ends[node] - node)
    return keep


def outline(source, format="html", url=None, **options):
    settings = MarkupSettings(**options)
    tree = parse_markup(source, format, settings)
    return build_outline(tree, visible(tree), settings, url)


def convert(html):
    return extract(html, format="html", content="all")


def blocks(source, format="html", **options):
    return outline(source, format, **options).blocks


def texts(source, format="html"):
    return [block.text for block in blocks(source, format)]


def sketch(source, format="html", **options):
    """Write each block as a line: its depth, a sign for its kind, and its text."""
    lines = []
    for block in blocks(source, format, **options):
        sign = {
            "heading": "#" * block.level + " ",
            "item": (block.marker or "-") + " ",
            "paragraph": "",
        }.get(block.kind, f"{block.kind}: ")
        lines.append("  " * block.depth + "> " * block.quoted + sign + block.text)
    return lines


def cells(source, format="html", **options):
    """Return the only table's cells as (row, col, text, row_span, col_span)."""
    [table] = [block.table for block in blocks(source, format, **options) if block.table]
    return [(c.row, c.col, c.text, c.row_span, c.col_span) for c in table.cells]


def marked(block):
    return [(mark.kind, block.text[mark.start : mark.end]) for mark in block.marks]
