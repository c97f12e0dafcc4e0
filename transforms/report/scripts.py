"""The data that a report's pages share. A page on disk may load a script, but not fetch JSON."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from transforms import storage
from transforms.report.labels import LabelLine

# Its presence also marks a folder as a report's.
LABEL_PAGES = "label-pages.js"
_LINE_FILE = re.compile(r"([0-9a-f]{16})\.js")


def write_script(folder: str, name: str, variable: str, value: object) -> None:
    """Write a script that sets one variable."""
    storage.write_file(folder, name, f"window.{variable} = {json.dumps(value)};\n".encode())


class LabelFiles:
    """The label line of every page that a report in this folder has shown.

    None is ever deleted, because only the browser knows which pages have labels.
    """

    def __init__(self, folder: str) -> None:
        self._folder = folder
        present = storage.list_names(folder)
        known = self._read() if LABEL_PAGES in present else {}
        keys = (match[1] for name in present if (match := _LINE_FILE.fullmatch(name)))
        self._pages = {key: known.get(key, {"name": key, "file": None}) for key in keys}

    def add(self, line: LabelLine, name: str, file: str) -> None:
        """Write the line of a page."""
        write_script(self._folder, f"{line.key}.js", "labelLine", line.content)
        self._pages[line.key] = {"name": name, "file": file}

    def write_list(self, files: Collection[str]) -> int:
        """List the lines, linked to their pages among `files`. Return how many have no page."""
        for page in self._pages.values():
            page["file"] = page["file"] if page["file"] in files else None
        write_script(self._folder, LABEL_PAGES, "labelPages", self._pages)
        return sum(page["file"] is None for page in self._pages.values())

    def _read(self) -> dict[str, dict[str, Any]]:
        script = storage.read_file(storage.join(self._folder, LABEL_PAGES))
        pages: dict[str, dict[str, Any]] = {}
        with suppress(ValueError):  # A damaged list costs only the pages' names.
            pages = json.loads(script.partition(b"=")[2].rstrip(b";\r\n"))
        return pages
