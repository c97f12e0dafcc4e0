"""Answers a question: retrieves passages, reads them and ranks what the reader marks."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import torch

from schemas.rows import SpanRow
from transforms.output.datasets import read_rows_of
from transforms.output.run import read_run
from transforms.qa.answers import LEAST_MARGIN, READ_TOKENS, TOP, Answer
from transforms.qa.cells import CellFinder
from transforms.qa.conversion import conversion_of, without_tags
from transforms.qa.index import Hit, Index, Notify
from transforms.qa.model_card import DEFAULT_READER
from transforms.qa.reader import Reader
from transforms.qa.spans import best_spans
from transforms.qa.text import phrase
from transforms.qa.windows import Window

_WINDOWS_OF_A_PASSAGE = 3
_LEAST_WINDOW_TOKENS = 16
# What a point of BM25 counts beside the reader's logits. Accuracy is level from 2 to 4.
_SEARCH_WEIGHT = 3.0


class Candidate(NamedTuple):
    """A span of a passage, with the reader's scores."""

    hit: Hit
    start: int
    end: int
    span_score: float
    relevance: float
    no_answer: float

    @property
    def margin(self) -> float:
        """By how much the reader prefers the span to no answer."""
        return self.span_score - self.no_answer

    @property
    def score(self) -> float:
        """What answers are ranked by."""
        return self.span_score + self.relevance + _SEARCH_WEIGHT * self.hit.score


class Asker:
    """Holds an output folder's index and a reader, to answer one question after another.

    `read_tokens` is how much the reader reads for each question: more is slower and finds more.
    A higher `least_margin` gives fewer wrong answers and fewer right ones; None always answers.
    """

    def __init__(
        self,
        folder: str,
        reader: str = DEFAULT_READER,
        *,
        read_tokens: int = READ_TOKENS,
        least_margin: float | None = LEAST_MARGIN,
        notify: Notify = lambda message: None,
    ) -> None:
        run = read_run(str(folder))
        self.reader, self.index = Reader(str(reader)), Index(run, notify)
        self._read_tokens, self._least_margin = read_tokens, least_margin
        self._run, self._documents = run, run.folder.list_parts("documents")
        self._cells = CellFinder(run, self.index)
        self._leaves_are_lines = run.settings.tags in ("plain", "words")
        if self.reader.card and (warning := self.reader.card.warning(conversion_of(run))):
            notify(f"warning: {warning}")

    def ask(self, question: str, top: int = TOP, scope: str = "") -> list[Answer]:
        """Return the best distinct answers, or none if the reader believes in none of them.

        Only documents whose `doc_id` starts with `scope` are searched.
        """
        distinct: dict[str, Candidate] = {}
        found = self.candidates(question, max(top, TOP), scope)
        for candidate in sorted(found, key=lambda each: -each.score):
            if (key := phrase(self._text(candidate))).strip():
                distinct.setdefault(key, candidate)
        best, least = list(distinct.values()), self._least_margin
        # The same few decide, however many are asked for.
        if least is not None and all(each.margin < least for each in best[:TOP]):
            return []
        return [self._answer(candidate) for candidate in best[:top]]

    def candidates(self, question: str, top: int = TOP, scope: str = "") -> Iterator[Candidate]:
        """Yield the best spans of each window that is read."""
        read = list(self._to_read(question, scope))
        with torch.inference_mode():
            logits = self.reader.logits([window for _, window in read])
        for (hit, window), (starts, ends, relevance, no_answer) in zip(read, logits, strict=True):
            scores = starts.cpu().numpy(), ends.cpu().numpy()
            for score, start, end in islice(
                best_spans(window, *scores, self.index.tag_pattern), top
            ):
                yield Candidate(hit, start, end, score, float(relevance), float(no_answer))

    def _to_read(self, question: str, scope: str) -> Iterator[tuple[Hit, Window]]:
        left, windows = self._read_tokens, self.reader.windows
        shortened = windows.shorten(question.strip())
        for hit in self.index.search(question, left // _LEAST_WINDOW_TOKENS + 1, scope):
            for window in windows.cut(shortened, hit.passage["text"])[:_WINDOWS_OF_A_PASSAGE]:
                yield hit, window
                left -= window.size
                if left <= 0:
                    return

    def _text(self, candidate: Candidate) -> str:
        text = candidate.hit.passage["text"][candidate.start : candidate.end]
        return " ".join(without_tags(text, self.index.tag_pattern).split())

    def _answer(self, candidate: Candidate) -> Answer:
        passage, start, end = candidate.hit.passage, candidate.start, candidate.end
        document = self._document(passage)
        return {
            "answer": self._text(candidate),
            "score": round(candidate.score, 3),
            "margin": round(candidate.margin, 3),
            "relevance": round(candidate.relevance, 3) if self.reader.card else None,
            "search_score": round(candidate.hit.score, 3),
            "doc_id": passage["doc_id"],
            "passage_id": passage["passage_id"],
            "source": passage["source"],
            "record": document["record"],
            "format": document["format"],
            "url": passage["url"],
            "path": passage["path"],
            "spans": self._spans(passage, start, end),
            "passage": passage["text"],
            "start": start,
            "end": end,
            "cell": self._cells.find(passage, start, end),
        }

    def _document(self, passage: dict[str, Any]) -> dict[str, Any]:
        """Return what only the row of `documents` says of where a passage is from."""
        part, columns = (passage["shard"], passage["part"]), ["source", "record", "format"]
        rows = []
        if part in self._documents:
            rows = read_rows_of(self._run, "documents", part, [passage["doc_id"]], columns)
        own = [row for row in rows if row["source"] == passage["source"]]
        return own[0] if len(own) == 1 else dict.fromkeys(columns)

    def _spans(self, passage: dict[str, Any], start: int, end: int) -> list[SpanRow]:
        """Return the blocks that hold an answer if each is one line, and else all the passage's."""
        spans: list[SpanRow] = passage["spans"]
        text, content = passage["text"], passage["content"]
        offset = len(text) - len(content)
        lined = self._leaves_are_lines and content.count("\n") + 1 == len(spans)
        if not (lined and text.endswith(content) and start >= offset):
            return spans
        return spans[text.count("\n", offset, start) : text.count("\n", offset, end) + 1]
