"""One dataset as rows with a Beam schema."""

import datetime
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple, Optional

import apache_beam as beam
import numpy as np
import pyarrow as pa
from apache_beam.utils.timestamp import Timestamp

from schemas.datasets import SCHEMAS
from schemas.errors import UsageError
from schemas.records import Result
from transforms.output.schemas import schema_of
from transforms.text.unicode import well_formed

_Converter = Callable[[Any], Any]

_PLAIN_TYPES = {
    pa.string(): str,
    pa.binary(): bytes,
    pa.bool_(): bool,
    pa.int32(): np.int32,
    pa.float32(): np.float32,
    pa.float64(): float,
    pa.date32(): datetime.date,
    pa.timestamp("us", "UTC"): Timestamp,
}


class Rows(beam.PTransform):
    """Flattens one dataset of `Result` elements into named tuples with a Beam schema."""

    def __init__(self, dataset: str) -> None:
        if dataset not in SCHEMAS:
            raise UsageError(f"the datasets are {', '.join(SCHEMAS)}, not {dataset!r}")
        super().__init__(f"Rows({dataset})")
        self.dataset = dataset

    def expand(self, results: beam.PCollection) -> beam.PCollection:
        row_type = _beam_type(pa.struct(schema_of(self.dataset)))
        return results | "Flatten" >> beam.FlatMap(_rows, self.dataset).with_output_types(row_type)


def _rows(result: Result, dataset: str) -> Iterator[Any]:
    return map(_dataset_converter(dataset), result.rows(dataset))


@cache
def _beam_type(kind: pa.DataType) -> Any:
    if pa.types.is_struct(kind):
        columns = [(field.name, Optional[_beam_type(field.type)]) for field in kind]  # noqa: UP045
        row_type = NamedTuple("Row", columns)  # type: ignore[misc]
        beam.coders.registry.register_coder(row_type, beam.coders.RowCoder)
        return row_type
    if pa.types.is_list(kind):
        return Sequence[_beam_type(kind.value_type)]  # type: ignore[misc]
    return _PLAIN_TYPES[kind]


@cache
def _dataset_converter(dataset: str) -> _Converter:
    return _converter(pa.struct(schema_of(dataset)))


def _converter(kind: pa.DataType) -> _Converter:
    """Return what makes a Beam value of a value that is not None. Arrow's types are slow to ask."""
    if pa.types.is_struct(kind):
        make, columns = _beam_type(kind)._make, [(f.name, _converter(f.type)) for f in kind]
        return lambda row: make(
            [
                None if (value := row.get(name)) is None else convert(value)
                for name, convert in columns
            ]
        )
    if pa.types.is_list(kind):
        convert = _converter(kind.value_type)
        return lambda items: [convert(item) for item in items]
    if pa.types.is_timestamp(kind):
        return Timestamp.from_utc_datetime  # type: ignore[no-any-return]
    return well_formed if kind == pa.string() else lambda value: value
