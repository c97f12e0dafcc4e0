"""The Arrow types of the input columns that `--keep-columns` carries into `documents`."""

import contextlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pyarrow.parquet as pq

from schemas.errors import UsageError
from schemas.plan import InputFile
from schemas.records import kept_name
from transforms import storage
from transforms.options import split_names
from transforms.sources.columns import find_column
from transforms.sources.compression import without_compression_suffix
from transforms.sources.containers import TEXT_ROWS, container_of
from transforms.sources.settings import InputSettings
from transforms.sources.shards import is_one_document

_THREADS = 16


def kept_schema(
    files: Sequence[InputFile], settings: InputSettings, stored: pa.Schema | None
) -> pa.Schema:
    """Return the type that holds each column's values in all inputs; JSON and CSV give strings.

    `stored` is the schema of the rows that are written already, which cannot change.
    """
    names = split_names(settings.keep_columns)
    if not names:
        return pa.schema([])
    as_text = pa.schema(dict.fromkeys(names, pa.string()))
    paths = [file.path for file in files if _may_have_rows(file.path)]
    with ThreadPoolExecutor(_THREADS) as pool:
        found = [
            each for each in pool.map(lambda path: _schema(path, as_text, settings), paths) if each
        ]
    columns = {}
    for name in names:
        kinds = {each.field(own).type for each in found if (own := find_column(name, each.names))}
        before = stored.field(kept_name(name)).type if stored else None
        if not kinds and before is None:
            raise UsageError(f"--keep-columns: no Parquet, JSON or CSV input has {name!r}")
        columns[kept_name(name)] = kind = _common(kinds | {before} - {None})
        if before not in (None, kind):
            raise UsageError(
                f"the kept column {name!r} was written as {before}, and the inputs now need "
                f"{kind}; use another --output, or --overwrite to start again"
            )
    return pa.schema(columns)


def _may_have_rows(path: str) -> bool:
    name = without_compression_suffix(path.lower())
    return name.endswith((".csv", ".tsv")) or not is_one_document(path)


def _schema(path: str, as_text: pa.Schema, settings: InputSettings) -> pa.Schema | None:
    # The job gives an unreadable file its row in `errors`.
    with contextlib.suppress(Exception), storage.open_file(path) as file:
        container = container_of(file, path, settings.content_column)
        if container == "parquet":
            return pq.read_schema(file)
        return as_text if container in TEXT_ROWS else None
    return None


def _common(kinds: set[pa.DataType]) -> pa.DataType:
    plain = (kind.value_type if pa.types.is_dictionary(kind) else kind for kind in kinds)
    try:
        schemas = [pa.schema({"column": kind}) for kind in plain]
        common = pa.unify_schemas(schemas, promote_options="permissive").field(0).type
    except pa.ArrowException:
        return pa.string()
    return pa.string() if common in (pa.null(), pa.large_string(), pa.string_view()) else common
