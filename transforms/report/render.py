"""Fills the templates. A page is one file that may run its own scripts and load nothing else."""

import base64
import hashlib
import posixpath
import re
from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import unquote

from jinja2 import Environment, PackageLoader, StrictUndefined

from schemas.errors import UsageError
from schemas.records import Row
from transforms import storage
from transforms.report.doubts import shown_share
from transforms.tables.facts import cell_facts
from transforms.text.unicode import well_formed

_WEB = "transforms.report.web"
_LONGEST_NAME = 300
_GENERATOR = b'<meta name="generator" content="docbeam">'


def render(template: str, **values: Any) -> bytes:
    """Return a page."""
    return well_formed(_environment().get_template(template).render(values)).encode()


def check_replaceable(path: str) -> None:
    """Raise `UsageError` if a file is there that is not a page of docbeam's."""
    if (file := storage.describe(path)) and file.size:
        with storage.failing_as(f"read {path}"), storage.open_file(path) as page:
            if _GENERATOR not in page.read(512):
                raise UsageError(f"{path} exists and was not written by docbeam; choose another")


def name_of(row: Row) -> str:
    """Return what to call a document in a list or a heading."""
    file = posixpath.basename(row["source"] or "")
    place = f"{file}, record {row['record']}" if row["record"] else file
    return shortened(row.get("title") or readable_url(row["url"] or "") or place or row["doc_id"])


def shortened(text: str) -> str:
    """Cut a name or an address that would fill a screen."""
    return text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 1] + "…"


def readable_url(url: str) -> str:
    """Return a URL with its letters decoded, as a browser's address bar shows it."""
    try:
        text = unquote(url, errors="strict")
    except UnicodeDecodeError:
        return url
    return text if text.isprintable() else url


def _file_stem(row: Row) -> str:
    """Return the start of a download's name: the document's own file, or else its id."""
    file = posixpath.splitext(posixpath.basename(row["source"] or ""))[0]
    return re.sub(r"[^\w-]+", "-", file if file and not row["record"] else row["doc_id"])[:60]


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(_WEB, ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"asset": _asset, "asset_hash": _asset_hash}
    environment.filters |= {
        "base64": lambda data: base64.b64encode(data).decode(),
        "cell_facts": cell_facts,
        "file_stem": _file_stem,
        "grouped": "{:,}".format,
        "name": name_of,
        "readable_url": readable_url,
        "shown_share": shown_share,
        "plural": lambda count, noun: f"{count:,} {noun}{'s' * (count != 1)}",
    }
    environment.tests["web_address"] = lambda url: bool(re.match(r"(?i)https?://", url))
    return environment


@cache
def _asset(name: str) -> str:
    return files(_WEB).joinpath(name).read_text("utf-8")


@cache
def _asset_hash(name: str) -> str:
    return base64.b64encode(hashlib.sha256(_asset(name).encode()).digest()).decode()
