"""Whole documents, against NAME.md beside each PDF. Markup is rendered, so its style is free.

order     how alike the two sequences of words are
recall    the true words that are present, in any order
tables    adjacency F1, over the documents where either side has a table
headings  F1 of headings, whatever their level and number, likewise
overall   the mean of order, tables and headings
"""

import re
from collections import Counter
from pathlib import Path
from statistics import fmean

import lxml.html
from markdown_it import MarkdownIt
from rapidfuzz.distance.Indel import normalized_similarity

from benchmarks.scorers.adjacency import neighbours
from benchmarks.scorers.common import Tally, documents_by_name, words

_RENDERER = MarkdownIt("commonmark").enable("table").enable("strikethrough")

load = documents_by_name


def score(folder, documents):
    """Return the means over documents, and each document's figures."""
    each = {
        path.stem: _compare(path.read_text("utf-8"), documents.get(path.stem, {}).get("markdown"))
        for path in sorted(Path(folder).glob("*.md"))
        if path.with_suffix(".pdf").exists()
    }
    means = {
        name: fmean([one[name] for one in each.values() if one[name] is not None] or [0])
        for name in ("order", "recall", "tables", "headings")
    }
    means["overall"] = (means["order"] + means["tables"] + means["headings"]) / 3
    return means, each


def rendered(markdown):
    """Return Markdown as an element."""
    html = re.sub(r"(?=<(?:br|td|th)\b)", " ", _RENDERER.render(markdown or ""))
    return lxml.html.fromstring(f"<div>{html}</div>")


def tables_in(root):
    """Return the tables under an element, in the shape of the `tables` dataset."""
    return [{"cells": list(_cells(table))} for table in root.iter("table")]


def _cells(table):
    covered = set()
    for row, line in enumerate(table.iter("tr")):
        col = 0
        for cell in line.iterchildren("td", "th"):
            while (row, col) in covered:
                col += 1
            height, width = max(int(cell.get("rowspan", 1)), 1), max(int(cell.get("colspan", 1)), 1)
            covered.update((row + down, col + by) for down in range(height) for by in range(width))
            place = {"row": row, "col": col, "row_span": height, "col_span": width}
            yield {**place, "text": cell.text_content(), "is_header": cell.tag == "th"}


def _compare(truth, markdown):
    wanted, found = rendered(truth), rendered(markdown)
    true_words, our_words = words(wanted.text_content()), words(found.text_content())
    true_pairs, our_pairs = neighbours(tables_in(wanted)), neighbours(tables_in(found))
    true_heads, our_heads = _headings(wanted), _headings(found)
    alike = [(a, b) for a in true_heads for b in our_heads if normalized_similarity(a, b) >= 0.9]
    right_heads = min(len({a for a, _ in alike}), len({b for _, b in alike}))
    return {
        "order": normalized_similarity(true_words, our_words),
        "recall": (Counter(true_words) & Counter(our_words)).total() / len(true_words),
        "tables": Tally((true_pairs & our_pairs).total(), true_pairs.total(), our_pairs.total()).f1,
        "headings": Tally(right_heads, len(true_heads), len(our_heads)).f1,
    }


def _headings(root):
    elements = root.iter("h1", "h2", "h3", "h4", "h5", "h6")
    titles = (
        [word for word in words(each.text_content()) if not word.isdigit()] for each in elements
    )
    return {"".join(title) for title in titles if title}
