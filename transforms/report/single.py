"""The page of one document, outside any run."""

import os
import posixpath

from schemas.errors import UsageError
from schemas.records import Result
from transforms import storage
from transforms.document import Document
from transforms.output.record import with_absolute_files
from transforms.report.labels import training_for
from transforms.report.render import check_replaceable, render
from transforms.report.settings import ReportSettings
from transforms.report.view import make_view
from transforms.settings import Settings


def check_page_path(path: str) -> None:
    """Raise `UsageError` unless a page may be written there."""
    if not path or path.endswith("/") or os.path.isdir(storage.absolute(path)):
        raise UsageError(f"--html takes the name of a file, not {path!r}")
    check_replaceable(storage.absolute(path))


def write_page(
    path: str, document: Document, result: Result, settings: Settings, report: ReportSettings
) -> None:
    """Write one file that holds its own pictures, CSV and labels."""
    view = make_view(result, document, settings, report)
    training, datasets = training_for(with_absolute_files(settings)), settings.dataset_names
    page = render("document.html", view=view, file=None, training=training, datasets=datasets)
    storage.write_file(*posixpath.split(storage.absolute(path)), page)
