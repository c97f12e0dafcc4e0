"""Writes the report of a run: `index.html`, and a page for each document that it lists."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from schemas.errors import DocumentError, UsageError
from schemas.records import DATASETS, Row
from transforms import storage
from transforms.document import Document
from transforms.output.datasets import Address
from transforms.output.run import Run
from transforms.report.doubts import doubts_of
from transforms.report.overview import overview_of
from transforms.report.render import check_replaceable, name_of, render
from transforms.report.sample import find_named, sample_documents, sample_errors
from transforms.report.settings import ReportSettings
from transforms.report.stored import Stored, read_bodies, read_heads
from transforms.report.survey import take_survey
from transforms.report.view import make_view
from transforms.sources.again import read_sources

_PAGES = "pages"
_LABEL_PAGES = "label-pages.js"
_OWN_FILE = re.compile(r"[0-9a-f]{16}\.(html|js)")
# Whose rows are held in memory while their sources are read.
_DOCUMENTS_AT_ONCE = 200


@dataclass
class Listed:
    """A line of the list of documents."""

    address: Address
    row: Row
    is_named: bool
    doubts: dict[str, float] = field(default_factory=dict)
    source_problem: str | None = None

    @property
    def file(self) -> str:
        """The name of its page, which stays the same when the report is written again."""
        place = [self.row[name] for name in ("source", "record", "doc_id")]
        return hashlib.sha256(ascii(place).encode()).hexdigest()[:16] + ".html"

    @property
    def rank(self) -> tuple[Any, ...]:
        """Named documents come first, then the doubtful, the rest by confidence, and errors."""
        row = self.row
        confidence = row.get("confidence") or 1
        doubt = sum(self.doubts.values())
        return not self.is_named, row.get("reason", ""), -doubt, confidence, row["doc_id"]


class Neighbours(NamedTuple):
    """Where a page stands in the list."""

    number: int
    total: int
    previous: str | None
    following: str | None


def write_report(
    run: Run,
    output: str,
    report: ReportSettings,
    names: Collection[str] = (),
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> list[Listed]:
    """Write the report, in place of an earlier one. `names` are documents that it must include."""
    pages = storage.join(output, _PAGES)
    _check_output(run, output)
    random = np.random.default_rng(report.seed)
    survey = take_survey(run, "documents", random)
    named = set(find_named(run, names))
    sampled = sample_documents(survey, report.sample, random)
    sampled += sample_errors(take_survey(run, "errors", random), report.sample, random)
    entries = [
        Listed(address, row, address in named, {} if "reason" in row else doubts_of(row))
        for address, row in read_heads(run, {*named, *sampled}).items()
    ]
    entries.sort(key=lambda entry: entry.rank)

    files = [None, *(entry.file for entry in entries), None]
    places = {
        entry.address: Neighbours(number + 1, len(entries), files[number], files[number + 2])
        for number, entry in enumerate(entries)
    }
    settings = run.settings
    labelled: dict[str, dict[str, str]] = {}
    # Also marks the folder as a report's, should this one be interrupted.
    _write_script(pages, _LABEL_PAGES, "labelPages", labelled)
    for done, (entry, stored, source) in enumerate(_with_sources(run, entries, report), 1):
        place = places[entry.address]
        if stored.result.error:
            page = render("error.html", row=entry.row, place=place)
        else:
            view = make_view(stored.result, source, settings, report)
            view.alerts += filter(None, [entry.source_problem, *stored.alerts])
            page = render("document.html", view=view, datasets=settings.dataset_names, place=place)
            if view.labels:
                labelled[view.labels.key] = {"name": name_of(entry.row), "file": entry.file}
                _write_script(pages, f"{view.labels.key}.js", "labelLine", view.labels.content)
        storage.write_file(pages, entry.file, page)
        progress(done, len(entries))
    _write_script(pages, _LABEL_PAGES, "labelPages", labelled)
    index = render("index.html", run=run, overview=overview_of(run, survey), entries=entries)
    storage.write_file(output, "index.html", index)

    current = {*files, *(f"{key}.js" for key in labelled)}
    stale = (name for name in storage.list_names(pages) if name not in current)
    storage.delete([storage.join(pages, name) for name in stale if _OWN_FILE.fullmatch(name)])
    return entries


def _check_output(run: Run, output: str) -> None:
    if os.path.isfile(output):
        raise UsageError(f"--output must be a folder, not the file {output}")
    inside = storage.join(output, "")
    if any(inside.startswith(storage.join(run.folder.dataset(name), "")) for name in DATASETS):
        raise UsageError("--output is inside a dataset's folder, which must hold only Parquet")
    index, pages = storage.join(output, "index.html"), storage.join(output, _PAGES)
    check_replaceable(index)
    # Saved pages are often named by a hash, as the report's own are.
    if (present := storage.list_names(pages)) and _LABEL_PAGES not in present:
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


def _write_script(folder: str, name: str, variable: str, value: object) -> None:
    # A page that is opened from disk may load a script, but may not fetch JSON.
    storage.write_file(folder, name, f"window.{variable} = {json.dumps(value)};\n".encode())
