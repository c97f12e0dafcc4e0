"""PTransforms, and the plain algorithms behind them.

Names are imported on first use, so that `transforms.extract` imports no Beam.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from transforms.ptransforms.documents import (
        BatchDocuments,
        ExtractDocuments,
        ReadDocuments,
        Results,
    )
    from transforms.ptransforms.rows import Rows
    from transforms.ptransforms.stages import (
        ClassifyNodes,
        ExtractPdf,
        FeaturizeNodes,
        FindBoundaries,
        Linearize,
        ParseMarkup,
    )
    from transforms.settings import Settings
    from transforms.single import extract, parse
    from transforms.tables.dataframe import table_to_dataframe

__all__ = [
    "BatchDocuments",
    "ClassifyNodes",
    "ExtractDocuments",
    "ExtractPdf",
    "FeaturizeNodes",
    "FindBoundaries",
    "Linearize",
    "ParseMarkup",
    "ReadDocuments",
    "Results",
    "Rows",
    "Settings",
    "extract",
    "parse",
    "table_to_dataframe",
]

_MODULES = {
    "single": "extract parse",
    "settings": "Settings",
    "tables.dataframe": "table_to_dataframe",
    "ptransforms.documents": "BatchDocuments ExtractDocuments ReadDocuments Results",
    "ptransforms.rows": "Rows",
    "ptransforms.stages": (
        "ParseMarkup FeaturizeNodes ClassifyNodes FindBoundaries ExtractPdf Linearize"
    ),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names.split():
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
