"""Turns annotations of source documents into examples on an output folder's passages."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from schemas.errors import DocumentError
from schemas.records import kept_name
from transforms.linearize.tags import tag_tokens
from transforms.options import split_names
from transforms.output.datasets import part_paths, read_tables
from transforms.output.run import Run
from transforms.qa.catalogue import Catalogue
from transforms.qa.conversion import conversion_of, without_tags
from transforms.qa.dataset import Dataset, Row
from transforms.qa.index import Index
from transforms.qa.placing import PlacedAnswer, Placer
from transforms.qa.question_files import Marked, Question
from transforms.qa.text import phrase
from transforms.sources.again import read_sources
from transforms.stages import outlined

NEGATIVES = 7
_SEARCHED = 60
_NAMING = ["doc_id", "source", "record", "url", "title", "sha256"]


def is_held_out(doc_id: str, share: float) -> bool:
    """Put a share of the documents aside, and the same ones under every conversion."""
    return int.from_bytes(hashlib.sha256(doc_id.encode()).digest()[:4]) < share * 2**32


class Exporter:
    """Builds the dataset of one output folder."""

    def __init__(
        self, run: Run, index: Index, holdout: float = 0.0, password_file: str | None = None
    ) -> None:
        self._run, self._index, self._holdout = run, index, holdout
        self._settings = replace(run.settings, datasets="passages", password_file=password_file)
        self._kept = [kept_name(name) for name in split_names(self._settings.keep_columns)]
        self._dataset = Dataset(conversion_of(run))
        self._ids: Counter[str] = Counter()

    def export(
        self, questions: Sequence[Question], tick: Callable[[int], object] = lambda done: None
    ) -> Dataset:
        """Return the dataset. Each answer is in an example or in `unplaced`."""
        tables = read_tables(part_paths(self._run, "documents"), _NAMING + self._kept)
        catalogue = Catalogue(row for table in tables for row in table.to_pylist())
        rows: dict[int, Row] = {}
        asked: dict[int, list[Question]] = defaultdict(list)
        for question in questions:
            try:
                row = catalogue.find(question.document)
            except DocumentError as error:
                self._report(question, question.answers, error)
                tick(1)
            else:
                rows[id(row)] = row
                asked[id(row)].append(question)
        for key, source in read_sources(rows, self._settings):
            row, own = rows[key], asked[key]
            texts = self._stored_texts(row)
            labels = self._add_document(row, texts, own)
            try:
                if isinstance(source, DocumentError):
                    raise source
                document, outline = outlined(source, self._settings)
                placer = Placer(document, outline, self._settings)
                if placer.texts != texts:
                    message = "it now converts differently; run `docbeam extract --overwrite`"
                    raise DocumentError("changed", message)
            except DocumentError as error:
                for question in own:
                    if question.text:
                        self._report(question, question.answers, error)
            else:
                tags = tag_tokens(self._settings, [outline])
                self._dataset.tags = sorted({*self._dataset.tags, *tags})
                for question in own:
                    if question.text:
                        self._add_question(question, row, placer, labels)
            tick(len(own))
        return self._dataset

    def _stored_texts(self, row: Row) -> list[str]:
        passages = self._index.passages_of(row["doc_id"])
        return [passage["text"] for passage in passages if passage["source"] == row["source"]]

    def _split(self, doc_id: str) -> str:
        return "validation" if is_held_out(doc_id, self._holdout) else "train"

    def _add_document(self, row: Row, texts: list[str], questions: list[Question]) -> Row:
        """Add a document if it has labels, and return them."""
        labels = {name: row[name] for name in self._kept}
        for question in questions:
            labels |= {} if question.text else question.labels
        if labels:
            split = self._split(row["doc_id"])
            self._dataset.documents.append(
                {**row, "split": split, "passages": texts, "labels": labels}
            )
        return labels

    def _add_question(self, question: Question, row: Row, placer: Placer, labels: Row) -> None:
        if not question.answers:
            self._report(question, [], DocumentError("no_answer", "give an answer or an xpath"))
        by_passage: dict[int, list[PlacedAnswer]] = defaultdict(list)
        for answer in question.answers:
            try:
                placed = placer.place(answer, question)
                by_passage[placed.span.position].append(placed)
            except DocumentError as error:
                self._report(question, [answer], error)
        answers = {
            position: {each.span.start: each.span.text(placer.texts) for each in found}
            for position, found in by_passage.items()
        }
        truths = [text for found in answers.values() for text in found.values()]
        right = {placer.texts[position] for position in by_passage}
        wrong = (text for text in self._negatives(question, row, truths) if text not in right)
        negatives = list(islice(wrong, NEGATIVES)) if right else []
        for position, found in by_passage.items():
            self._ids[question.id] += 1
            number, own = self._ids[question.id], answers[position]
            getattr(self._dataset, self._split(row["doc_id"])).append(
                {
                    "id": question.id if number == 1 else f"{question.id}#{number}",
                    "title": row["title"] or "",
                    "context": placer.texts[position],
                    "question": question.text,
                    "answers": {"text": list(own.values()), "answer_start": list(own)},
                    "question_id": question.id,
                    "doc_id": row["doc_id"],
                    "passage_id": f"{row['doc_id']}#p{position + 1}",
                    "scope": question.scope,
                    "whole": all(each.whole for each in found),
                    "guessed": any(each.guessed for each in found),
                    "negatives": negatives,
                    "labels": labels | question.labels,
                }
            )

    def _negatives(self, question: Question, row: Row, truths: list[str]) -> Iterator[str]:
        """Yield the passages that search ranks highest and that have no answer."""
        pattern, is_train = self._index.tag_pattern, self._split(row["doc_id"]) == "train"
        answers = [phrase(without_tags(text, pattern)) for text in truths]
        for passage, _ in self._index.search(question.text, _SEARCHED, question.scope):
            text = phrase(without_tags(passage["text"], pattern))
            unseen = is_train and self._split(passage["doc_id"]) != "train"
            if not (unseen or any(answer in text for answer in answers)):
                yield passage["text"]

    def _report(self, question: Question, answers: list[Marked], error: DocumentError) -> None:
        for answer in answers or [Marked()]:
            self._dataset.unplaced.append(
                {
                    "id": question.id,
                    **question.document,
                    "question": question.text,
                    "answer": answer.text or None,
                    "xpath": answer.xpath or None,
                    "reason": error.reason,
                    "message": error.message,
                }
            )
