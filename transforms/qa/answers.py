"""An answer as programs get it, and the Parquet files of many."""

from collections.abc import Sequence
from typing import Any, TypedDict

from schemas.rows import SpanRow
from transforms.qa.question_files import Question
from transforms.qa.text import exact_match, partial_match

FORMAT_VERSION = 1
TOP = 5
READ_TOKENS = 1000
# A question has no answer if none of its best spans comes this near the reader's score for "no
# answer". At 0, where the reader itself would draw the line, it refuses many answers in tables.
LEAST_MARGIN = -4.0
CELL_COLUMNS = "table_id row col row_path column_path text number scale unit".split()
# Each says whether a question was answered rightly.
MEASURES = ("exact", "top1", "top5")


class Answer(TypedDict):
    """`passage[start:end]`, less any tags, with where it came from."""

    answer: str
    # Ranks the answers to one question, and says nothing across questions.
    score: float
    # By how much the reader prefers this span to "no answer here".
    margin: float
    # Only from a reader that docbeam trained.
    relevance: float | None
    search_score: float
    doc_id: str
    passage_id: str
    source: str | None
    # These two are null if the run wrote no `documents`.
    record: str | None
    format: str | None
    url: str | None
    path: list[str]
    spans: list[SpanRow]
    passage: str
    start: int
    end: int
    # Where the answer is a table's cell: the `CELL_COLUMNS` of its row in `cells`.
    cell: dict[str, Any] | None


def answer_row(question: Question, answers: Sequence[Answer]) -> dict[str, Any]:
    """Return a question's row, which is marked right or wrong if its answers are known."""
    truths = [answer.text for answer in question.answers if answer.text]
    texts = [answer["answer"] for answer in answers]
    best = texts[0] if texts else None
    marks = {
        "exact": exact_match(best or "", truths),
        "top1": partial_match(best or "", truths),
        "top5": any(partial_match(text, truths) for text in texts[:5]),
    }
    row = {"id": question.id, "question": question.text, "answer": best, "answers": answers}
    return {**row, "expected": truths, **(marks if truths else {})}


def answer_schema() -> Any:
    """Return the Arrow schema of `answer_row`."""
    import pyarrow as pa

    from schemas.datasets import SCHEMAS

    text, passages = pa.string(), SCHEMAS["passages"]
    answer = {
        "answer": text,
        **dict.fromkeys(("score", "margin", "relevance", "search_score"), pa.float64()),
        **{
            name: passages.field(name).type
            for name in ("doc_id", "passage_id", "source", "url", "path", "spans")
        },
        **dict.fromkeys(("record", "format", "passage"), text),
        **dict.fromkeys(("start", "end"), pa.int32()),
        "cell": pa.struct([SCHEMAS["cells"].field(name) for name in CELL_COLUMNS]),
    }
    columns = {
        **dict.fromkeys(("id", "question", "answer"), text),
        "answers": pa.list_(pa.struct(answer)),
        "expected": pa.list_(text),
        **dict.fromkeys(MEASURES, pa.bool_()),
    }
    return pa.schema(columns, {"docbeam.format_version": str(FORMAT_VERSION)})
