"""Writes the report of a run: `index.html`, and a page for each document that it lists."""

import os
import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

import numpy as np

from schemas.errors import DocumentError, UsageError
from schemas.records import DATASETS
from transforms import storage
from transforms.document import Document
from transforms.output.run import Run
from transforms.report.doubts import doubts_of
from transforms.report.labels import training_for
from transforms.report.listing import Listed, locate, script_data
from transforms.report.overview import overview_of
from transforms.report.render import check_replaceable, name_of, render
from transforms.report.sample import find_named, sample_documents, sample_errors
from transforms.report.scripts import LABEL_PAGES, LabelFiles, write_script
from transforms.report.settings import ReportSettings
from transforms.report.stored import Stored, read_bodies, read_heads
from transforms.report.survey import Survey, take_survey
from transforms.report.view import make_view
from transforms.sources.again import read_sources

_PAGES = "pages"
_OWN_PAGE = re.compile(r"[0-9a-f]{16}\.html")
# Whose rows are held in memory while their sources are read.
_DOCUMENTS_AT_ONCE = 200


class Written(NamedTuple):
    """What a report's folder holds."""

    entries: list[Listed]
    # How many pages of earlier reports are kept for their labels, though no longer shown.
    earlier: int


def write_report(
    run: Run,
    output: str,
    report: ReportSettings,
    names: Collection[str] = (),
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Written:
    """Write the report, in place of an earlier one. `names` are documents that it must include."""
    pages, settings = storage.join(output, _PAGES), run.settings
    _check_output(run, output)
    survey, entries = _choose(run, report, names)
    files, common_folder = {entry.file for entry in entries}, locate(entries)
    shared = {"training": training_for(settings), "datasets": settings.dataset_names}
    label_files = LabelFiles(pages)
    # First, so that an interrupted report's folder is known as one.
    label_files.write_list(files)
    storage.write_file(pages, "store.html", render("store.html"))
    write_script(pages, "documents.js", "documents", script_data(entries))
    for done, (entry, stored, source) in enumerate(_with_sources(run, entries, report), 1):
        if entry.failed:
            page = render("error.html", row=entry.row, file=entry.file, **shared)
        else:
            view = make_view(stored.result, source, settings, report)
            view.alerts += filter(None, [entry.source_problem, *stored.alerts])
            page = render("document.html", view=view, file=entry.file, **shared)
            if view.labels:
                label_files.add(view.labels, name_of(entry.row), entry.file)
        storage.write_file(pages, entry.file, page)
        progress(done, len(entries))
    earlier = label_files.write_list(files)
    listing = {"entries": entries, "common_folder": common_folder}
    index = render("index.html", run=run, overview=overview_of(run, survey), **listing, **shared)
    storage.write_file(output, "index.html", index)

    stale = (name for name in storage.list_names(pages) if name not in files)
    storage.delete([storage.join(pages, name) for name in stale if _OWN_PAGE.fullmatch(name)])
    return Written(entries, earlier)


def _choose(
    run: Run, report: ReportSettings, names: Collection[str]
) -> tuple[Survey, list[Listed]]:
    random = np.random.default_rng(report.seed)
    survey = take_survey(run, "documents", random)
    named = set(find_named(run, names))
    sampled = sample_documents(survey, report.sample, random)
    sampled += sample_errors(take_survey(run, "errors", random), report.sample, random)
    entries = [
        Listed(address, row, address in named, {} if "reason" in row else doubts_of(row))
        for address, row in read_heads(run, {*named, *sampled}).items()
    ]
    return survey, sorted(entries, key=lambda entry: entry.rank)


def _check_output(run: Run, output: str) -> None:
    if os.path.isfile(output):
        raise UsageError(f"--output must be a folder, not the file {output}")
    inside = storage.join(output, "")
    if any(inside.startswith(storage.join(run.folder.dataset(name), "")) for name in DATASETS):
        raise UsageError("--output is inside a dataset's folder, which must hold only Parquet")
    index, pages = storage.join(output, "index.html"), storage.join(output, _PAGES)
    check_replaceable(index)
    # Saved pages are often named by a hash, as the report's own are.
    if (present := storage.list_names(pages)) and LABEL_PAGES not in present:
        raise UsageError(f"{pages} exists and was not written by docbeam; choose another")


def _with_sources(
    run: Run, entries: list[Listed], report: ReportSettings
) -> Iterator[tuple[Listed, Stored, Document | None]]:
    in_stored_order = sorted(entries, key=lambda entry: entry.address)
    for start in range(0, len(entries), _DOCUMENTS_AT_ONCE):
        some = {each.address: each for each in in_stored_order[start : start + _DOCUMENTS_AT_ONCE]}
        bodies = dict(read_bodies(run, {address: each.row for address, each in some.items()}))
        rows = {address: some[address].row for address in some if address.dataset == "documents"}
        for address, found in read_sources(rows if report.sources else {}, run.settings):
            if isinstance(found, DocumentError):
                some[address].source_problem = f"{found.message[0].upper()}{found.message[1:]}."
            else:
                yield some[address], bodies.pop(address), found
        yield from ((some[address], stored, None) for address, stored in bodies.items())
