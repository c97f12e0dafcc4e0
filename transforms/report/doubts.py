"""The signs that a document deserves a look."""

from typing import NamedTuple

from schemas.records import Row


class Sign(NamedTuple):
    """A column of `documents` whose value is doubtful below a limit."""

    name: str
    column: str
    limit: float


SIGNS = (
    Sign("little text", "word_count", 50),
    Sign("little kept", "kept_share", 0.1),
    Sign("low confidence", "confidence", 0.65),
)


def shown_share(row: Row) -> float | None:
    """Return the share of text kept where a model chose it. Elsewhere it measures nothing."""
    share: float | None = row["kept_share"]
    return None if row["confidence"] is None else share


def doubts_of(row: Row) -> dict[str, float]:
    """Return a document's doubts, each with a weight from 1 to 2."""
    doubts = {warning["code"]: 2.0 for warning in row["warnings"]}
    for name, column, limit in SIGNS:
        if row[column] is not None and row[column] < limit:
            doubts[name] = 2 - row[column] / limit
    return doubts
