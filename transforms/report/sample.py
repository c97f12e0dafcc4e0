"""Chooses the documents that a report shows."""

from collections.abc import Collection, Iterable
from itertools import chain, zip_longest

import numpy as np

from schemas.errors import UsageError
from transforms.output.datasets import Address, is_among, parts_with_rows, read_columns
from transforms.output.run import Run
from transforms.report.survey import Rows, Survey
from transforms.storage import absolute

_ERRORS_OF_EACH_REASON = 5
_NAMING_COLUMNS = ["doc_id", "url", "source", "record"]


def sample_documents(survey: Survey, size: int, random: np.random.Generator) -> list[Address]:
    """Return one document of each format, doubtful ones up to half, and the rest at random."""
    chosen = _in_turn(survey.rows_by("format").values(), 1, random)[:size]
    # Each doubt has its turn, or a million empty pages would hide every other kind of trouble.
    chosen += _in_turn(survey.rows_by_doubt().values(), size, random)[: size // 2]
    chosen += _in_turn([np.arange(len(survey))], size, random)
    return [survey.address(row) for row in list(dict.fromkeys(chosen))[:size]]


def sample_errors(survey: Survey, size: int, random: np.random.Generator) -> list[Address]:
    """Return a few errors of each reason, or all if the run has few."""
    each = size if len(survey) <= size // 2 else _ERRORS_OF_EACH_REASON
    chosen = _in_turn(survey.rows_by("reason").values(), each, random)
    return [survey.address(row) for row in chosen[:size]]


def _in_turn(groups: Iterable[Rows], most: int, random: np.random.Generator) -> list[int]:
    """Draw up to `most` rows of each group, and deal them out one group after another."""
    drawn = [random.choice(rows, min(most, len(rows)), replace=False).tolist() for rows in groups]
    dealt = chain.from_iterable(zip_longest(*drawn))
    return list(dict.fromkeys(row for row in dealt if row is not None))


def find_named(run: Run, names: Collection[str]) -> list[Address]:
    """Return every document or error whose id, URL or own file is one of `names`."""
    paths = {name: absolute(name) for name in names}
    found: list[Address] = []
    met: set[str] = set()
    for dataset in ("documents", "errors") if names else ():
        for part in parts_with_rows(run, dataset):
            table = read_columns(run, dataset, part, _NAMING_COLUMNS)
            is_file = table["record"].is_null().to_numpy()
            rows = np.flatnonzero(
                is_among(table["doc_id"], names)
                | is_among(table["url"], names)
                | (is_file & is_among(table["source"], [*paths.values()]))
            )
            found += [Address(dataset, part, row) for row in rows.tolist()]
            for row in table.take(rows).to_pylist():
                met.update((row["doc_id"], row["url"], row["source"]))
    if unknown := [name for name in names if name not in met and paths[name] not in met]:
        listed = ", ".join(map(repr, unknown))
        raise UsageError(f"no document of the run has the id, URL or path {listed}")
    return found
