"""How well passages retrieve: found@N is the share of questions that the first N words answer.

BM25 ranks all passages. Evidence counts if it is in retrieved passages of the right document that
also hold its context, such as a cell's headers. Long passages spend the words; short ones lose
their context. `ceiling` is the same test with every passage of the right document.
"""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import numpy as np
import pyarrow.parquet as pq
from Stemmer import Stemmer

from benchmarks.scorers.common import json_lines

BUDGETS = (100, 300, 1000)
_HAN_AND_KANA = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"\d+(?:[.,]\d+)*|[{_HAN_AND_KANA}]|[^\W\d_{_HAN_AND_KANA}]+")
_STEMMER = Stemmer("english")
_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75
_SHARE_OF_TRIPLES = 0.8


def load(path):
    """Return the passages of an output folder, or the rows of JSON Lines."""
    if Path(path).is_file():
        return json_lines(path)
    return pq.read_table(Path(path, "passages"), columns=["doc_id", "text"]).to_pylist()


def score(questions, rows):
    """Return the percentages, and each question's figures."""
    in_order = sorted(rows, key=lambda row: row["doc_id"])
    passages = [(row["doc_id"], found) for row in in_order if (found := _words(row["text"]))]
    index = _Index([found for _, found in passages])
    ids = np.array([doc_id for doc_id, _ in passages])
    scopes = {
        scope: np.flatnonzero(np.char.startswith(ids, scope))
        for scope in {each["scope"] for each in questions}
    }
    results = []
    for question in questions:
        scope, own_id = scopes[question["scope"]], question["doc_id"]
        ranked = scope[np.argsort(-index.scores(question["question"])[scope], kind="stable")]
        own = [passages[number][1] for number in np.flatnonzero(ids == own_id)]
        result = {"id": question["id"], "doc_id": own_id, "ceiling": _answered(question, own)}
        for budget in BUDGETS:
            read = _first_words((passages[number] for number in ranked), budget)
            own = [found for doc_id, found in read if doc_id == own_id]
            result[f"found@{budget}"] = _answered(question, own)
        results.append(result)
    measures = ["ceiling", *(f"found@{budget}" for budget in BUDGETS)]
    summary = {name: round(100 * fmean(each[name] for each in results), 1) for name in measures}
    return {"questions": len(questions), "passages": len(passages), **summary}, results


class _Index:
    def __init__(self, passages):
        counts = [Counter(_terms(passage)) for passage in passages]
        usual = fmean(each.total() for each in counts)
        self._size, self._postings = len(counts), defaultdict(dict)
        for number, each in enumerate(counts):
            damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * each.total() / usual)
            for term, count in each.items():
                self._postings[term][number] = count * (_SATURATION + 1) / (count + damping)

    def scores(self, question):
        total = np.zeros(self._size)
        for term in sorted(set(_terms(_words(question))) & self._postings.keys()):
            weights = self._postings[term]
            rarity = math.log(1 + (self._size - len(weights) + 0.5) / (len(weights) + 0.5))
            total[list(weights)] += rarity * np.array(list(weights.values()))
        return total


def _words(text):
    return _WORD.findall(unicodedata.normalize("NFKC", text).lower())


def _terms(words):
    pairs = [first + second for first, second in pairwise(words) if min(first, second) >= "\u3040"]
    return _STEMMER.stemWords(words) + pairs


def _first_words(passages, budget):
    for doc_id, words in passages:
        yield doc_id, words[:budget]
        if (budget := budget - len(words)) <= 0:
            break


def _answered(question, passages):
    """Return the share of the evidence whose word triples are in passages with the context."""
    context = [_spaced(_words(each)) for each in question["context"]]
    texts = [text for text in map(_spaced, passages) if all(each in text for each in context)]

    def is_there(evidence):
        triples = [_spaced(evidence[at : at + 3]) for at in range(max(len(evidence) - 2, 1))]
        return fmean(any(each in text for text in texts) for each in triples) >= _SHARE_OF_TRIPLES

    return fmean(is_there(_words(each)) for each in question["evidence"])


def _spaced(words):
    return " " + " ".join(words) + " "
