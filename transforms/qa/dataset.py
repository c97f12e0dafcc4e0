"""The folder that `export-qa` writes and `train-reader` reads."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from schemas.errors import UsageError
from transforms import storage
from transforms.output.datasets import read_tables, write_table
from transforms.qa.conversion import Conversion, differences
from transforms.sources.columns import as_text

Row = dict[str, Any]

FORMAT_VERSION = 1
TRAIN, VALIDATION = "train.parquet", "validation.parquet"
DOCUMENTS, UNPLACED = "documents.parquet", "unplaced.jsonl"
_FILES = (TRAIN, VALIDATION, DOCUMENTS, UNPLACED)
_METADATA_KEY = b"docbeam.qa"

_TEXT, _TEXTS = pa.string(), pa.list_(pa.string())
_EXAMPLE = {
    "id": _TEXT,
    "title": _TEXT,
    "context": _TEXT,
    "question": _TEXT,
    "answers": pa.struct({"text": _TEXTS, "answer_start": pa.list_(pa.int32())}),
    "question_id": _TEXT,
    "doc_id": _TEXT,
    "passage_id": _TEXT,
    "scope": _TEXT,
    "whole": pa.bool_(),
    "guessed": pa.bool_(),
    "negatives": _TEXTS,
}
_DOCUMENT = {"doc_id": _TEXT, "title": _TEXT, "split": _TEXT, "passages": _TEXTS}


@dataclass
class Dataset:
    """Examples in the shape of SQuAD, and how their passages were made."""

    conversion: Conversion
    tags: list[str] = field(default_factory=list)
    train: list[Row] = field(default_factory=list)
    validation: list[Row] = field(default_factory=list)
    # These and the examples have their other labels under "labels".
    documents: list[Row] = field(default_factory=list)
    unplaced: list[Row] = field(default_factory=list)


def check_folder(folder: str) -> None:
    """Refuse a folder in which an export would replace, or mix with, other data."""
    names = {name for name in storage.list_names(folder) if not name.startswith(".")}
    if storage.describe(folder) or (names and UNPLACED not in names):
        raise UsageError(f"{folder} holds something other than an export; name a new folder")


def write_dataset(dataset: Dataset, folder: str) -> None:
    """Write the files, in place of those of an earlier export."""
    lines = [json.dumps(row, ensure_ascii=False) + "\n" for row in dataset.unplaced]
    storage.write_file(folder, UNPLACED, "".join(lines).encode())
    storage.delete([storage.join(folder, name) for name in (TRAIN, VALIDATION, DOCUMENTS)])
    facts = {"format_version": FORMAT_VERSION, "conversion": dataset.conversion}
    metadata = {_METADATA_KEY: json.dumps({**facts, "tags": dataset.tags})}
    # Both splits must have the same columns.
    examples = _table(dataset.train + dataset.validation, _EXAMPLE)
    tables = {
        DOCUMENTS: _table(dataset.documents, _DOCUMENT),
        VALIDATION: examples.slice(len(dataset.train)),
        TRAIN: examples.slice(0, len(dataset.train)),
    }
    for name, table in tables.items():
        if len(table):
            write_table(folder, name, table.replace_schema_metadata(metadata))


def _table(rows: list[Row], columns: dict[str, pa.DataType]) -> pa.Table:
    table = pa.Table.from_pylist(rows, pa.schema(columns))
    for name in dict.fromkeys(name for row in rows for name in row["labels"]):
        values = [row["labels"].get(name) for row in rows]
        try:
            column = pa.array(values)
        except (pa.ArrowException, OverflowError):
            column = None
        # Parquet cannot hold values of mixed types, or an object without fields.
        if column is None or "struct<>" in str(column.type):
            column = pa.array(map(as_text, values), _TEXT)
        table = table.append_column(f"input_{name}" if name in columns else name, column)
    return table


def read_datasets(folders: Sequence[str]) -> Dataset:
    """Return the examples of some exports, which must share one conversion."""
    joined: Dataset | None = None
    for folder in folders:
        paths = [storage.join(storage.absolute(folder), name) for name in (TRAIN, VALIDATION)]
        tables = list(read_tables(filter(storage.describe, paths)))
        stored = storage.describe(paths[0]) and (tables[0].schema.metadata or {}).get(_METADATA_KEY)
        if not stored:
            raise UsageError(f"{folder} is not a folder with a {TRAIN} from `docbeam export-qa`")
        facts = json.loads(stored)
        if facts["format_version"] > FORMAT_VERSION:
            raise UsageError(f"{folder} was written by a newer docbeam; upgrade to read it")
        joined = joined or Dataset(facts["conversion"])
        if other := differences(facts["conversion"], joined.conversion):
            raise UsageError(f"{folder} was converted unlike {folders[0]}: {'; '.join(other)}")
        joined.tags = sorted({*joined.tags, *facts["tags"]})
        for examples, table in zip((joined.train, joined.validation), tables, strict=False):
            examples += table.select(list(_EXAMPLE)).to_pylist()
    assert joined is not None
    return joined
