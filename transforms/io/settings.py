"""Which columns are read, and which datasets are made."""

from dataclasses import dataclass

from schemas.errors import UsageError
from schemas.records import DATASETS
from transforms.limits import Limits
from transforms.options import Options, option


def split_names(names: str) -> list[str]:
    """Return the distinct names of a comma-separated list."""
    return list(dict.fromkeys(name.strip() for name in names.split(",") if name.strip()))


@dataclass(frozen=True, kw_only=True)
class InputSettings(Limits):
    """How the rows of Parquet and JSON Lines files are read."""

    content_column: str = option("html", "the column that holds the HTML, XML or PDF")
    id_column: str = option("id", "the column that gives doc_id")
    url_column: str = option("url", "the column that gives url")
    keep_columns: str = option("", "columns to carry into documents, as A,B")


@dataclass(frozen=True, kw_only=True)
class DatasetSettings(Options):
    """Which datasets are made."""

    datasets: str = option(
        "documents,passages,tables,figures",
        "the datasets to make, as A,B; nodes is also offered, and errors is always made",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        names = split_names(self.datasets.lower())
        if not names or set(names) - set(DATASETS):
            raise UsageError(f"--datasets takes {', '.join(DATASETS)}, not {self.datasets!r}")
        # One spelling for each choice, so that a rerun sees the same settings.
        chosen = ",".join(name for name in DATASETS if name in names and name != "errors")
        object.__setattr__(self, "datasets", chosen or "errors")

    @property
    def dataset_names(self) -> list[str]:
        """The datasets to make, `errors` among them."""
        return split_names(self.datasets + ",errors")
