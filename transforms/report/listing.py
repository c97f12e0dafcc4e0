"""The list of documents: what each line shows, and what it is searched and sorted by."""

import hashlib
import posixpath
from dataclasses import dataclass, field
from typing import Any

from schemas.records import Row
from transforms.output.datasets import Address
from transforms.report.doubts import shown_share
from transforms.report.render import name_of, readable_url, shortened


@dataclass
class Listed:
    """A line of the list of documents."""

    address: Address
    row: Row
    is_named: bool
    doubts: dict[str, float] = field(default_factory=dict)
    # Its URL, or its path from the folder that holds all the listed sources.
    where: str = ""
    source_problem: str | None = None

    @property
    def failed(self) -> bool:
        """Whether it is a row of `errors`."""
        return self.address.dataset == "errors"

    @property
    def file(self) -> str:
        """The name of its page, which stays the same when the report is written again."""
        place = [self.row[name] for name in ("source", "record", "doc_id")]
        return hashlib.sha256(ascii(place).encode()).hexdigest()[:16] + ".html"

    @property
    def rank(self) -> tuple[Any, ...]:
        """Named documents come first, then errors, the doubtful, and the rest by confidence."""
        row = self.row
        doubt, confidence = sum(self.doubts.values()), row.get("confidence") or 1
        by_reason = not self.failed, row.get("reason", "")
        return not self.is_named, *by_reason, -doubt, confidence, row["doc_id"]


def locate(entries: list[Listed]) -> str:
    """Say where each document is from, and return the folder that those paths start in."""
    sources = [entry.row["source"] or "" for entry in entries]
    common = "".join(posixpath.commonprefix(sources).rpartition("/")[:2])
    common = common if common.strip("/") and not common.endswith("://") else ""
    for entry, source in zip(entries, sources, strict=True):
        url, record = entry.row["url"], entry.row["record"]
        path = source.removeprefix(common) + (f", record {record}" if record else "")
        entry.where = shortened(readable_url(url) if url else path)
    return common


def script_data(entries: list[Listed]) -> list[dict[str, Any]]:
    """Return what the pages need to search, filter and sort the list."""
    return [_line_data(entry, len(entries) - number) for number, entry in enumerate(entries)]


def _line_data(entry: Listed, doubt: int) -> dict[str, Any]:
    row, name = entry.row, name_of(entry.row)
    if entry.failed:
        tags, shown = [f"error:{row['reason']}"], [row["reason"], row["message"]]
        values: list[object] = [None] * 4
    else:
        tags = [f"format:{row['format']}", *(f"doubt:{each}" for each in entry.doubts)]
        shown = [row["format"], *entry.doubts]
        values = [row["format"], row["word_count"], shown_share(row), row["confidence"]]
    return {
        "file": entry.file,
        # Words are looked for only in what the line shows; a name must be given whole.
        "text": " ".join([name, entry.where, *shown]),
        "names": [row[column] for column in ("doc_id", "source", "url") if row[column]],
        "tags": tags,
        "columns": [name, doubt, *values],
    }
