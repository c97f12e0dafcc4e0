"""Finds the documents that annotations name."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from schemas.errors import DocumentError
from transforms import storage

Row = dict[str, Any]


class Catalogue:
    """The rows of `documents`, by each way of naming one."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self._named: dict[tuple[str, str], list[Row]] = defaultdict(list)
        for row in rows:
            name = row["source"].replace("\\", "/").rpartition("/")[2]
            for key in (("doc_id", row["doc_id"]), ("url", row["url"]), ("source", name)):
                self._named[key].append(row)
            self._named["record", row["record"]].append(row)

    def find(self, names: Mapping[str, str]) -> Row:
        """Return the one document that has all these values. A `source` may be a path's end."""
        if not names:
            raise DocumentError("no_document", "name the document by doc_id, url or source")
        source = names.get("source", "").replace("\\", "/").removeprefix("./")
        keys = {**names, "source": source.rpartition("/")[2]} if source else names
        rows = [
            row
            for row in min((self._named.get(key, []) for key in keys.items()), key=len)
            if all(row[key] == value for key, value in names.items() if key != "source")
            and (not source or _is_source(row["source"], source))
        ]
        if len(rows) > 1 and len({row["source"] for row in rows}) == 1:
            # A mail's attachments are records of its file, and the file's name means the mail.
            rows = [row for row in rows if row["record"] is None] or rows
        if len(rows) == 1:
            return rows[0]
        shown = " and ".join(f"{key} {value!r}" for key, value in names.items())
        if rows:
            message = f"{len(rows):,} documents have {shown}; add doc_id, source or record"
            raise DocumentError("several_documents", message)
        raise DocumentError("no_document", f"no row of documents has {shown}")


def _is_source(source: str, named: str) -> bool:
    return source.replace("\\", "/").endswith("/" + named) or source == storage.absolute(named)
