"""Files of questions, with their answers and other labels."""

import csv
import io
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from schemas.errors import UsageError
from transforms.resources import read_resource
from transforms.text.decoding import decode
from transforms.text.unicode import well_formed

Row = dict[str, Any]

# The columns that name a document, as in `documents`.
DOCUMENT_KEYS = ("doc_id", "url", "source", "record")
_KNOWN = {*DOCUMENT_KEYS, *"id question answer answers xpath page context scope".split()}


class Marked(NamedTuple):
    """An answer as it is marked in a source document."""

    text: str = ""
    xpath: str = ""
    page: int | None = None


@dataclass(slots=True)
class Question:
    """One row. Without `text`, it only labels a document."""

    id: str
    text: str
    # Alternatives: each is right by itself.
    answers: list[Marked] = field(default_factory=list)
    document: dict[str, str] = field(default_factory=dict)
    # Headers or words that tell the right one of several equal strings.
    context: list[str] = field(default_factory=list)
    # Only documents whose `doc_id` starts with this are searched.
    scope: str = ""
    labels: Row = field(default_factory=dict)


def read_questions(path: str) -> list[Question]:
    """Read Parquet, JSON, JSON Lines, CSV, or text with a question on each line."""
    questions = []
    for number, row in _rows(path):
        try:
            questions.append(_question(well_formed(row), number))
        except UsageError as error:
            raise UsageError(f"{path}, row {number}: {error}") from error
    if not questions:
        raise UsageError(f"{path} has no questions")
    return questions


def _rows(path: str) -> Iterator[tuple[int, Any]]:
    data = read_resource(path)
    if data.startswith(b"PAR1"):
        from transforms.output.datasets import read_tables

        [table] = read_tables([path])
        return enumerate(table.to_pylist(), 1)
    text = decode(data).lstrip("\ufeff")
    if "\0" in text:
        raise UsageError(f"{path} is not text; save it as JSON Lines or CSV, in UTF-8")
    suffix = path.lower().rpartition(".")[2]
    if suffix in ("csv", "tsv"):
        return _csv_rows(text, path)
    text = io.StringIO(text, newline=None).read()
    if suffix in ("json", "jsonl", "ndjson") or (suffix != "txt" and text.lstrip()[:1] in "[{"):
        return _json_rows(text, path)
    lines = enumerate(text.split("\n"), 1)
    return ((number, {"question": line}) for number, line in lines if line.strip())


def _json_rows(text: str, path: str) -> Iterator[tuple[int, Any]]:
    decoder, at, number = json.JSONDecoder(strict=False), 0, 0
    while True:
        while text[at : at + 1].isspace() or text.startswith("\ufeff", at):
            at += 1
        if at == len(text):
            return
        try:
            value, at = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            raise UsageError(f"{path} is not JSON: {error}") from error
        for row in value if isinstance(value, list) else [value]:
            number += 1
            yield number, row


def _csv_rows(text: str, path: str) -> Iterator[tuple[int, Any]]:
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
        rows = (row for row in reader if any(map(str.strip, row)))
        try:
            names = next(rows, [])
        except csv.Error:
            continue
        if {name.strip().lower() for name in names} & {"question", *DOCUMENT_KEYS}:
            break
    else:
        raise UsageError(f"the first row of {path} must name its columns, such as question")
    try:
        for number, row in enumerate(rows, 1):
            if any(row[len(names) :]):
                raise csv.Error(f"more values than columns; quote those with {delimiter!r}")
            yield number, dict(zip(names, row, strict=False))
    except csv.Error as error:
        raise UsageError(f"{path}, line {reader.line_num}: {error}") from error


def _question(row: Any, number: int) -> Question:
    if not isinstance(row, dict):
        raise UsageError('it must be an object, such as {"question": "..."}')
    known = {k.strip().lower(): v for k, v in row.items() if k.strip().lower() in _KNOWN}
    labels = {
        name: value
        for name, value in row.items()
        if name.strip() and name.strip().lower() not in _KNOWN and value not in (None, "")
    }
    text = _string(known, "question")
    document = {key: value for key in DOCUMENT_KEYS if (value := _string(known, key))}
    answers = _answers(known)
    if not text and (answers or not (document and labels)):
        raise UsageError(f"it has no question; its columns are {', '.join(row)[:200]}")
    context = [_string({"context": each}, "context") for each in _listed(known.get("context"))]
    own_id, scope = _string(known, "id") or str(number), _string(known, "scope")
    return Question(own_id, text, answers, document, context, scope, labels)


def _answers(row: Row) -> list[Marked]:
    given = row.get("answers") if row.get("answers") not in (None, "") else row.get("answer")
    if isinstance(given, dict) and isinstance(given.get("text"), list):  # SQuAD's shape
        given = given["text"]
    marked = []
    for each in _listed(given) or [""]:
        own = {k.lower(): v for k, v in each.items()} if isinstance(each, dict) else {"text": each}
        page = _string(own, "page") or _string(row, "page")
        if page and not page.removesuffix(".0").isdecimal():
            raise UsageError(f"page must be a whole number, not {page!r}")
        xpath = _string(own, "xpath") or _string(row, "xpath")
        answer = Marked(_string(own, "text"), xpath, int(float(page)) if page else None)
        if answer.text or answer.xpath:
            marked.append(answer)
        elif isinstance(each, dict):
            raise UsageError("an answer needs text, xpath or both")
    return list(dict.fromkeys(marked))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


def _string(row: Row, name: str) -> str:
    value = row.get(name)
    if isinstance(value, list | dict | bytes):
        raise UsageError(f"{name} must be a string, not {value!r:.60}")
    return "" if value is None else str(value).strip()
