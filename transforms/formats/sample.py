"""What a format is told by: the start of a file, and what its name or server claims."""

import mimetypes
import re
import zipfile
from functools import cached_property
from posixpath import splitext
from typing import IO

from w3lib.encoding import read_bom

HEAD_BYTES = 64 * 1024
_BINARY = re.compile(r"[\0-\x08\x0e-\x1a]")
_SUFFIX_TYPES = {
    **mimetypes.MimeTypes().types_map[True],
    **dict.fromkeys([".xhtml", ".shtml", ".php", ".asp", ".aspx", ".jsp"], "text/html"),
    **dict.fromkeys([".nxml", ".dita", ".tei", ".rss", ".atom"], "text/xml"),
    **dict.fromkeys([".md", ".markdown", ".rst", ".jsx", ".vue", ".log"], "text/plain"),
}


class Sample:
    """A look at a file that can seek, or at a string."""

    def __init__(
        self, content: IO[bytes] | str, name: str = "", content_type: str | None = None
    ) -> None:
        # None for a string, which no binary format can be.
        self.file = None if isinstance(content, str) else content
        if isinstance(content, str):
            self.head, self.text = b"", content[:HEAD_BYTES]
        else:
            content.seek(0)
            self.head = content.read(HEAD_BYTES)
            self.text = self.head.decode(read_bom(self.head)[0] or "utf-8", "replace")
        self.suffix = splitext(name)[1].lower()
        media_type = (content_type or "").partition(";")[0].strip().lower()
        self.claimed = media_type or _SUFFIX_TYPES.get(self.suffix, "")

    @property
    def is_binary(self) -> bool:
        """Whether the start has control characters that text does not."""
        return bool(_BINARY.search(self.text, 0, 512))

    @property
    def is_unclaimed(self) -> bool:
        """Whether the claim rules nothing out. Servers answer for a PDF with an error page."""
        return self.claimed in ("", "application/octet-stream", "application/pdf")

    @cached_property
    def members(self) -> frozenset[str]:
        """The names in a zip file. Anything else, or a damaged one, has none."""
        if self.file is None or not self.head.startswith(b"PK\3\4"):
            return frozenset()
        try:
            return frozenset(zipfile.ZipFile(self.file).namelist())
        except zipfile.BadZipFile:
            return frozenset()
