"""Finds the body sentences that cite each table and figure."""

from bisect import bisect_right
from collections import defaultdict

from schemas.outline import Block
from transforms.linearize.references import citations, parse_label, spell_range, vocabulary
from transforms.linearize.settings import ReferenceSettings
from transforms.linearize.words import sentence_ends

# Text with no full stops is quoted only this far on each side of a citation.
_REACH = 1000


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
        for offset, series, cited in citations(block.text, known):
            edges = edges or [0, *sentence_ends(block.text)]
            after = bisect_right(edges, offset)
            start, end = max(edges[after - 1], offset - _REACH), min(edges[after], offset + _REACH)
            sentence = " ".join(block.text[start:end].split())
            is_range = "~" in cited and (series, cited.replace("~", ".")) not in labelled
            for number in spell_range(cited) if is_range else [cited]:
                if candidates := labelled.get((series, number)):
                    mentions[_nearest(candidates, index)][sentence] = None
    return {index: list(sentences) for index, sentences in mentions.items()}


def _nearest(candidates: list[int], index: int) -> int:
    """Choose among equal labels, as where each chapter counts from 1."""
    after = bisect_right(candidates, index)
    return min(candidates[max(after - 1, 0) : after + 1], key=lambda other: abs(other - index))
