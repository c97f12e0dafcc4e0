"""Every setting that decides a document's rows."""

import difflib
import os
from dataclasses import dataclass
from typing import Any

from schemas.errors import UsageError
from schemas.records import DATASETS
from transforms.content.settings import ContentSettings
from transforms.formats.pdf.settings import PdfSettings
from transforms.formats.xml.settings import MarkupSettings
from transforms.linearize.settings import PassageSettings
from transforms.options import Options, option, split_names
from transforms.sources.settings import InputSettings


@dataclass(frozen=True, kw_only=True)
class DatasetSettings(Options):
    """Which datasets are made."""

    datasets: str = option(
        "documents,passages,tables,figures,cells",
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


@dataclass(frozen=True, kw_only=True)
class Settings(
    InputSettings,
    PdfSettings,
    PassageSettings,
    MarkupSettings,
    ContentSettings,
    DatasetSettings,
):
    """Every setting that decides a document's rows."""


_DEFAULTS = Settings()


def make_settings(settings: Settings | None = None, /, **options: Any) -> Settings:
    """Return `settings`, or the defaults, changed by options as Python callers give them."""
    settings = settings or _DEFAULTS
    if not options:
        return settings
    known = dict(vars(settings))
    for name, value in options.items():
        if name not in known:
            close = difflib.get_close_matches(name, known, n=1)
            hint = f"; did you mean {close[0]!r}?" if close else ""
            raise UsageError(f"unknown option {name!r}{hint}")
        if isinstance(value, list | tuple | set | frozenset):
            value = ",".join(value)
        known[name] = os.fspath(value) if isinstance(value, os.PathLike) else value
    return Settings(**known)
