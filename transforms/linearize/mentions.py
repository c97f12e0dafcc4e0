"""Finds the body sentences that cite each table and figure."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import chain

from schemas.outline import Block
from transforms.text.references import as_range, citations, parse_label, vocabulary
from transforms.text.settings import ReferenceSettings
from transforms.text.words import sentence_ends

# Text with no full stops is quoted only this far on each side of a citation.
_REACH = 1000
_DASH = re.compile("[-‐‑–－−]")


def find_mentions(blocks: list[Block], settings: ReferenceSettings) -> dict[int, list[str]]:
    """Return the sentences about each labelled table or figure, by the index of its block."""
    labelled: dict[tuple[str, str], list[int]] = defaultdict(list)
    for index, block in enumerate(blocks):
        if block.kind in ("table", "figure") and block.text:
            label = parse_label(block.text, settings)
            if label:
                labelled[label.series, label.number].append(index)
    if not labelled:
        return {}
    known = vocabulary(settings)
    mentions: dict[int, dict[str, None]] = defaultdict(dict)
    for index, block in enumerate(blocks):
        if block.kind not in ("paragraph", "item", "term"):
            continue
        edges: list[int] = []
        for start, end, series, numbers in citations(block.text, known):
            if _DASH.search(block.text, start, end):
                ranges = (as_range(n) for n in numbers if (series, n) not in labelled)
                numbers = [*numbers, *chain.from_iterable(ranges)]
            edges = edges or [0, *sentence_ends(block.text)]
            first = max(edges[bisect_right(edges, start) - 1], start - _REACH)
            last = min(edges[bisect_left(edges, end)], end + _REACH)
            sentence = " ".join(block.text[first:last].split())
            for number in numbers:
                if candidates := labelled.get((series, number)):
                    mentions[_nearest(candidates, index)][sentence] = None
    return {index: list(sentences) for index, sentences in mentions.items()}


def _nearest(candidates: list[int], index: int) -> int:
    """Choose among equal labels, as where each chapter counts from 1."""
    after = bisect_right(candidates, index)
    return min(candidates[max(after - 1, 0) : after + 1], key=lambda other: abs(other - index))
