"""Main content, by the measure of each set's own authors: precision, recall and F1."""

import json
import re
from collections import Counter
from pathlib import Path
from statistics import fmean

import pyarrow.parquet as pq

from benchmarks.scorers.common import harmonic_mean

_HAN_AND_KANA = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
# WCXB has no Chinese. In the other sets each such character is a word.
_WORDS = {"wcxb": r"\w+", "other": rf"[^\W{_HAN_AND_KANA}]+|[{_HAN_AND_KANA}]"}


def score(pages, texts):
    """Return (pages, precision, recall, F1) for "all", and for each language or page type."""
    kind = pages[0]["dataset"].partition("-")[0]
    groups = {"all": pages}
    for page in pages:
        if group := page["language"] or page["page_type"]:
            groups.setdefault(group, []).append(page)
    scores = {}
    for name in sorted(groups):
        pairs = [(page, texts.get(page["id"]) or "") for page in groups[name]]
        if kind == "trafilatura":
            figures = by_phrases(pairs)
        else:
            each = [by_words(page["main_text"], text, kind) for page, text in pairs]
            figures = map(fmean, zip(*each, strict=True))
        scores[name] = (len(pairs), *figures)
    return scores


def by_words(truth, text, kind="other"):
    """Compare one page's bags of words."""
    pattern = _WORDS.get(kind, _WORDS["other"])
    wanted = Counter(re.findall(pattern, truth.lower()))
    found = Counter(re.findall(pattern, text.lower()))
    if not wanted or not found:
        return (float(wanted == found),) * 3
    right = (wanted & found).total()
    precision, recall = right / found.total(), right / wanted.total()
    return precision, recall, harmonic_mean(precision, recall)


def by_phrases(pairs):
    """Count, over all pages, the phrases that must and must not be in the text."""
    present = Counter()
    for page, text in pairs:
        line = " ".join(text.split())
        for label in ("must_contain", "must_not_contain"):
            present[label] += sum(" ".join(phrase.split()) in line for phrase in page[label])
    precision = present["must_contain"] / (present.total() or 1)
    recall = present["must_contain"] / sum(len(page["must_contain"]) for page, _ in pairs)
    return precision, recall, harmonic_mean(precision, recall)


def load(result):
    """Return texts by id, from an output folder or a JSON object."""
    if Path(result).is_file():
        return json.loads(Path(result).read_bytes())
    table = pq.read_table(Path(result, "documents"), columns=["doc_id", "text"]).to_pydict()
    return dict(zip(table["doc_id"], table["text"], strict=True))
