"""Pages of one table each, in the styles of reports, statements and slides, from Chromium."""

import io
import os
import re
import subprocess
import tempfile
from html import escape
from pathlib import Path

import pypdfium2

from benchmarks.pdf.made_up_tables import phrase, prose
from benchmarks.pdf.source_tables import header_depth, is_numeric, true_cells

RULE = "0.6pt solid #222"
# In each style's CSS, & stands for the table.
STYLES = {
    "grid": f"& td, & th {{border: {RULE}}}",
    "booktabs": f"& {{border-block: {RULE}}} & thead, & th[colspan] {{border-bottom: {RULE}}}",
    "row-rules": f"& td, & th {{border-bottom: {RULE}}}",
    "header-rule": f"& thead {{border-bottom: {RULE}}}",
    "plain": "",
    "zebra": "& thead {background: #246; color: #fff}& tbody tr:nth-child(even) {background: #dde}",
    "tiles": "& td, & th {border: 1pt solid #fff; background: #dde} & th {background: #9ab}",
    "columns": f"& td, & th {{border-inline: {RULE}}} &, & thead {{border: {RULE}}}",
    "open-grid": f"& td, & th {{border: {RULE}}} & {{border-style: hidden}}",
    "groups": f"&, & thead {{border-block: {RULE}}} & tr:has(.end) {{border-bottom: {RULE}}}",
    "boxed-groups": f"& td, & th {{border-inline: {RULE}}} &, & thead {{border: {RULE}}}"
    f"& tr:has(.end) {{border-bottom: {RULE}}}",
    "ledger": "& {border-collapse: separate; border-spacing: 9pt 0}"
    f"& th:not(:empty) {{border-bottom: {RULE}}} & .total {{border-block: {RULE}}}",
}
STYLES_BY_GENRE = {
    "financial": ["ledger", "ledger", "plain", "header-rule", "zebra"],
    "slide": ["tiles", "zebra", "row-rules", "grid"],
    "japanese": ["grid", "grid", "grid", "open-grid", "booktabs", "row-rules"],
}
USUAL_STYLES = [*list(STYLES)[:-1], "booktabs", "booktabs", "booktabs", "grid"]
FONTS = ["Liberation Serif", "Liberation Sans", "Liberation Sans Narrow", "DejaVu Serif"]
PAGES = "@page {size: A4; margin: 20mm 17mm} @page slide {size: 338mm 190mm; margin: 12mm 20mm}"


def table_html(rows):
    def row_html(specs):
        cells = []
        for spec in specs:
            tag = "th" if spec.header else "td"
            names = ["number"] * is_numeric(spec) + ["total"] * spec.total
            names += ["end"] * spec.ends_group + [f"in{spec.indent:d}"]
            spans = f" colspan={spec.col_span}" * (spec.col_span > 1) + f" rowspan={spec.row_span}"
            text = escape(spec.text).replace("\n", "<br>")
            cells.append(f'<{tag} class="{" ".join(names)}"{spans}>{text}</{tag}>')
        return f"<tr>{''.join(cells)}</tr>"

    head = header_depth(rows)
    parts = ("".join(map(row_html, part)) for part in (rows[:head], rows[head:]))
    return "<table><thead>{}</thead><tbody>{}</tbody></table>".format(*parts)


def section(rng, number, genre, rows):
    """Return one document's HTML, its style's name and its caption."""
    japanese, slide = genre == "japanese", genre == "slide"
    style = rng.choice(STYLES_BY_GENRE.get(genre, USUAL_STYLES))
    size = rng.choice([14, 16, 18] if slide else [8, 9, 9, 10])
    pad, hang = rng.choice([0, 0.05, 0.15, 0.25, 0.4]), rng.choice([0, 0, 0, 1])
    font = rng.choice(["Noto Sans CJK JP", "Noto Serif CJK JP"] if japanese else FONTS)
    css = f"""
        & {{border-collapse: collapse; font-size: {size}pt; margin: 5pt auto;
            width: {rng.choice(["100%", "100%", "75%", "auto"])};
            line-height: {rng.choice([1.1, 1.2, 1.2, 1.35])}}}
        & td, & th {{padding: {pad}em {rng.choice([0.4, 0.6, 0.9])}em}}
        & tr {{break-inside: avoid}}
        & td {{vertical-align: {rng.choice(["top", "top", "top", "middle", "middle", "bottom"])};
            text-align: {rng.choice(["left"] * 5 + ["center", "center", "justify"])};
            text-indent: {hang}em hanging each-line}}
        & th {{vertical-align: {rng.choice(["top", "middle", "bottom"])};
            text-align: {rng.choice(["left", "center", "center"])};
            font-weight: {rng.choice(["bold", "normal"])}}}
        & td.number {{text-align: {rng.choice(["left", "right", "right", "center"])}}}
        & td.in1 {{padding-left: 1.5em}} & td.in2 {{padding-left: 2.5em}} {STYLES[style]}"""
    if genre == "financial":
        css += "& td {vertical-align: bottom; text-align: left} & td.number {text-align: right}"
    caption = None
    if genre not in ("financial", "slide") and rng.random() < 0.65:
        label = f"表{number % 9 + 1}　" if japanese else f"Table {number % 9 + 1}. "
        caption = label + phrase(rng, rng.choice([3, 6, 22]), japanese)
    parts = [table_html(rows)]
    if caption:
        align = rng.choice(["left", "center"])
        line = f'<div style="font-size: {size}pt; text-align: {align}">{caption}</div>'
        parts.insert(rng.random() < 0.2, line)
    if rng.random() < 0.3:
        note = ("（注）" if japanese else "Note: ") + phrase(rng, rng.choice([4, 25]), japanese)
        parts.append(f'<div style="font-size: {size - 1}pt">{note}</div>')
    columns = f"columns: {rng.choice([1, 1, 2])}; text-align: {rng.choice(['left', 'justify'])}"
    before, after = (
        f"<ul><li>{phrase(rng, 5)}</ul>"
        if slide
        else f'<p style="{columns}; margin: {rng.choice([9, 16])}pt 0">{prose(rng, japanese)}</p>'
        for _ in range(2)
    )
    html = (
        f"<style>{css.replace('&', f'#s{number} table')}</style>"
        f'<section id=s{number} style="break-before: page; page: {"slide" if slide else "auto"}; '
        f"font: {size + 1}pt '{font}'\"><h2>Topic {number}Q</h2>"
        f"{before}{''.join(parts)}{after}</section>"
    )
    return html, style, caption


def print_to_pdf(html, folder):
    source, target = Path(folder, "all.html"), Path(folder, "all.pdf")
    source.write_text(f"<!doctype html><meta charset=utf-8><style>{PAGES}</style>{html}", "utf-8")
    flags = "--headless --disable-gpu --disable-background-networking --disable-component-update"
    flags += " --disable-sync --no-first-run --no-pdf-header-footer --disable-pdf-tagging"
    flags += " --no-sandbox" * (os.geteuid() == 0)
    places = [f"--user-data-dir={folder}/profile", f"--print-to-pdf={target}", source.as_uri()]
    subprocess.run(["chromium", *flags.split(), *places], check=True, capture_output=True)
    return pypdfium2.PdfDocument(target.read_bytes())


def documents(rng, tables):
    """Yield the name, PDF and truth of a document for each table."""
    sections, truths = [], []
    for number, (genre, rows) in enumerate(tables):
        html, style, caption = section(rng, number, genre, rows)
        sections.append(html)
        table = {"page": 1, "bbox": None, "caption": caption, "cells": true_cells(rows)}
        truths.append((f"{genre}-{style}-{number}", {"tables": [table]}))
    with tempfile.TemporaryDirectory() as scratch:
        pdf = print_to_pdf("".join(sections), scratch)
    texts = (page.get_textpage().get_text_range() for page in pdf)
    starts = [index for index, text in enumerate(texts) if re.search(r"Topic\s\d+Q", text)]
    for (name, truth), start, end in zip(truths, starts, [*starts[1:], len(pdf)], strict=True):
        part, file = pypdfium2.PdfDocument.new(), io.BytesIO()
        part.import_pages(pdf, list(range(start, end)))
        part.save(file)
        yield name, file.getvalue(), truth
