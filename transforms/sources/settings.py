"""How the rows of tabular inputs are read."""

from dataclasses import dataclass

from transforms.limits import Limits
from transforms.options import option


@dataclass(frozen=True, kw_only=True)
class InputSettings(Limits):
    """How the rows of Parquet and JSON Lines files are read."""

    content_column: str = option("html", "the column that holds the document")
    id_column: str = option("id", "the column that gives doc_id")
    url_column: str = option("url", "the column that gives url")
    keep_columns: str = option("", "columns to carry into documents, as A,B")
