"""`run.json`: the settings and versions that made a folder's rows, and the check of a rerun."""

import hashlib
import json
import platform
from dataclasses import fields, replace
from importlib.metadata import version
from typing import Any

from schemas.errors import UsageError
from schemas.records import FORMAT_VERSION
from transforms import storage
from transforms.formats.registry import FORMATS
from transforms.limits import Limits
from transforms.options import flag, option_of
from transforms.resources import read_resource
from transforms.settings import Settings

_LIBRARIES = ("docbeam", "apache-beam", "pyarrow", "selectolax", "lxml", "pypdfium2", "numpy")
# Raising one of these changes no document that was converted, only which are errors.
_LIMITS = {each.name for each in fields(Limits)}
# A retry may change these, to read the scans that an earlier launch could not.
_OCR = {"ocr", "ocr_languages"}


def with_absolute_files(settings: Settings) -> Settings:
    """Return settings whose files are found from any worker's folder."""
    files: dict[str, Any] = {
        each.name: storage.absolute(path)
        for each in fields(settings)
        if (option_of(each).file or option_of(each).secret)
        and (path := getattr(settings, each.name))
    }
    return replace(settings, **files)


def make_record(settings: Settings) -> dict[str, Any]:
    """Describe a run. Files that settings name are recorded by the hash of their content."""
    public = [each for each in fields(settings) if not option_of(each).secret]
    values = {each.name: getattr(settings, each.name) for each in public}
    hashes = {
        each.name: hashlib.sha256(read_resource(values[each.name])).hexdigest()
        for each in public
        if option_of(each).file and values[each.name]
    }
    versions = {name: version(name) for name in _LIBRARIES}
    for format in FORMATS.values():
        versions |= format.check(settings)
    identity = json.dumps([values | hashes, versions["docbeam"]], sort_keys=True)
    return {
        "format_version": FORMAT_VERSION,
        "versions": {**versions, "python": platform.python_version()},
        "settings": values,
        "sha256": hashes,
        "fingerprint": hashlib.sha256(identity.encode()).hexdigest()[:16],
    }


def check_same_rows(old: dict[str, Any], new: dict[str, Any], *, retry_errors: bool) -> None:
    """Raise `UsageError` if the new run would make other rows than those that are stored."""
    causes = []
    if (before := old["versions"]["docbeam"]) != (now := new["versions"]["docbeam"]):
        causes.append(f"it was made by docbeam {before}, and this is {now}")
    only_raised = not causes
    for name, now in new["settings"].items():
        before = old["settings"].get(name, getattr(Settings, name))
        if old["sha256"].get(name, before) != new["sha256"].get(name, now):
            only_raised &= name in _OCR or (name in _LIMITS and now > before)
            causes.append(
                f"the file of {flag(name)} has changed"
                if before == now
                else f"{flag(name)} was {_shown(before)} and is now {_shown(now)}"
            )
    if causes and not (only_raised and retry_errors):
        advice = (
            "Add --retry-errors to convert the documents that the old setting refused"
            if only_raised
            else "Use the same settings, another --output, or --overwrite to start again"
        )
        raise UsageError(f"the output would mix two kinds of rows: {'; '.join(causes)}. {advice}")


def _shown(value: object) -> str:
    return "not set" if value in (None, "") else str(value)
