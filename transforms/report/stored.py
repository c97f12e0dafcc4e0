"""The rows that a run wrote for some documents."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, groupby
from typing import Any

import numpy as np

from schemas.datasets import SCHEMAS
from schemas.records import Result, Row
from transforms.output import datasets as parts
from transforms.output.datasets import Address
from transforms.output.folder import PartKey
from transforms.output.run import Run

# Each repeats what another column holds, and decoding text is most of a report's time.
_UNUSED = {"documents": {"text"}, "passages": {"content", "url"}, "tables": {"html"}}
_FIRST_IDS = {"passages": "#p1", "tables": "#t1", "figures": "#f1"}


@dataclass
class Stored:
    """One document's rows, and what a reader must be told about them."""

    result: Result
    alerts: list[str] = field(default_factory=list)


def read_heads(run: Run, addresses: Iterable[Address]) -> dict[Address, dict[str, Any]]:
    """Return rows of `documents` and `errors`, without their text."""
    heads: dict[Address, dict[str, Any]] = {}
    for own in _by_part(addresses):
        dataset, part, _ = own[0]
        columns = [name for name in _columns(dataset) if name != "markdown"]
        rows = parts.read_rows(run, dataset, part, [each.row for each in own], columns)
        heads.update(zip(own, rows, strict=True))
    return heads


def read_bodies(run: Run, heads: Mapping[Address, Row]) -> Iterator[tuple[Address, Stored]]:
    """Yield each document with its Markdown and its rows of other datasets, a part at a time."""
    written = {name: set(parts.parts_with_rows(run, name)) for name in (*_FIRST_IDS, "cells")}
    for own in _by_part(heads):
        dataset, part, _ = own[0]
        if dataset == "errors":
            yield from ((address, Stored(Result(error={**heads[address]}))) for address in own)
            continue
        ids = {heads[address]["doc_id"] for address in own}
        texts = parts.read_rows(run, dataset, part, [each.row for each in own], ["markdown"])
        children = {
            child: _by_owner(parts.read_rows_of(run, child, part, ids, _columns(child)), child)
            for child in _FIRST_IDS
            if part in written[child]
        }
        cells = _cells_by_owner(run, part, ids) if part in written["cells"] else {}
        twins = _rows_by_owner(run, own[0], ids)
        for address, text in zip(own, texts, strict=True):
            stored, owner = Stored(Result({**heads[address], **text})), _owner(heads[address])
            for child, by_owner in children.items():
                sets = by_owner.get(owner, [])
                if len(sets) == len(twins[owner]):
                    sets = [sets[twins[owner].index(address.row)]]
                elif sets:
                    stored.alerts.append(
                        f"{len(twins[owner]):,} documents of this source share the id, "
                        f"so the {child} of them all are shown."
                    )
                setattr(stored.result, child, list(chain.from_iterable(sets)))
            # Cells name their table by the document's id, which twins share.
            if len(twins[owner]) == 1:
                stored.result.cells = cells.get(owner, [])
            yield address, stored


def _cells_by_owner(run: Run, part: PartKey, ids: set[str]) -> dict[tuple[str, str], list[Any]]:
    found = defaultdict(list)
    for row in parts.read_rows_of(run, "cells", part, ids, _columns("cells")):
        found[_owner(row)].append(row)
    return found


def _by_part(addresses: Iterable[Address]) -> Iterator[list[Address]]:
    return (list(own) for _, own in groupby(sorted(addresses), lambda address: address[:2]))


def _columns(dataset: str) -> list[str]:
    return [name for name in SCHEMAS[dataset].names if name not in _UNUSED.get(dataset, ())]


def _owner(row: Row) -> tuple[str, str]:
    return row["doc_id"], row["source"]


def _rows_by_owner(run: Run, near: Address, ids: set[str]) -> dict[tuple[str, str], list[int]]:
    """Return the rows of a part's documents with these ids, since an input's own may repeat."""
    table = parts.read_columns(run, near.dataset, near.part, ["doc_id", "source"])
    numbers = np.flatnonzero(parts.is_among(table["doc_id"], ids))
    found = defaultdict(list)
    for number, row in zip(numbers.tolist(), table.take(numbers).to_pylist(), strict=True):
        found[_owner(row)].append(number)
    return found


def _by_owner(rows: Iterable[Row], dataset: str) -> dict[tuple[str, str], list[list[Row]]]:
    """Group rows by id and source, with a new list wherever their numbering starts again."""
    found: dict[tuple[str, str], list[list[Row]]] = defaultdict(list)
    for row in rows:
        sets = found[_owner(row)]
        if not sets or row[f"{dataset[:-1]}_id"].endswith(_FIRST_IDS[dataset]):
            sets.append([])
        sets[-1].append(row)
    return found
