"""What a format is told by: the start of a file, and what its name or server claims."""

import mimetypes
import re
import zipfile
from contextlib import suppress
from functools import cached_property
from posixpath import basename, splitext
from typing import IO

from w3lib.encoding import read_bom

HEAD_BYTES = 64 * 1024
# The container of the Office formats before 2007, of Outlook messages and of encrypted files.
OLE_MAGIC = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
SOURCE_CODE, LOG = "text/x-source", "text/x-log"

_BINARY = re.compile(r"[\0-\x08\x0e-\x19]")
_STRAY_SHARE = 0.02
_CODE_SUFFIXES = (
    ".asm .bash .bat .c .cc .cfg .cjs .clj .cmake .cmd .conf .cpp .cs .css .cxx .dart .diff .el "
    ".env .erl .ex .exs .fs .go .gradle .groovy .h .hpp .hs .ini .ipynb .java .jl .js .jsx .kt "
    ".less .lock .lua .m .mjs .mk .ml .patch .pl .pm .properties .proto .ps1 .py .pyi .r .rb .rs "
    ".sass .scala .scss .sh .sql .svelte .swift .tex .tf .toml .ts .tsx .vb .vbs .vue .yaml .yml "
    ".zig .zsh"
).split()
_CODE_NAMES = frozenset("dockerfile gemfile jenkinsfile makefile procfile rakefile".split())
_SCRIPT_START = re.compile(r"\ufeff?(?:#!\s?/|<\?php\s)")
_ROTATED_LOG = re.compile(r"\.log[.-][\d-]+$|^(?:syslog|(?:access|error)_log)\b")
_SUFFIX_TYPES = {
    **mimetypes.MimeTypes().types_map[True],
    **dict.fromkeys([".xhtml", ".shtml", ".php", ".asp", ".aspx", ".jsp"], "text/html"),
    **dict.fromkeys([".nxml", ".dita", ".tei", ".rss", ".atom"], "text/xml"),
    **dict.fromkeys([".md", ".markdown", ".mdx"], "text/markdown"),
    **dict.fromkeys([".rst", ".adoc"], "text/plain"),
    **dict.fromkeys([".jsonl", ".ndjson"], "application/json"),
    **dict.fromkeys(_CODE_SUFFIXES, SOURCE_CODE),
    # Programs export HTML, RTF and CSV under these names, so they promise nothing.
    **dict.fromkeys([".doc", ".xls"], ""),
    ".log": LOG,
}
# What mail programs and servers say of a file that they know no better.
_VAGUE_TYPES = frozenset(
    "application/octet-stream application/msword application/vnd.ms-excel text/plain".split()
)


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
        self.name = basename(name).lower()
        self.suffix = splitext(self.name)[1]
        self.claimed = self._claim((content_type or "").partition(";")[0].strip().lower())

    def _claim(self, media_type: str) -> str:
        if media_type and media_type not in _VAGUE_TYPES:
            return media_type
        if self.name in _CODE_NAMES or (self.suffix != ".txt" and _SCRIPT_START.match(self.text)):
            return SOURCE_CODE
        if _ROTATED_LOG.search(self.name):
            return LOG
        return _SUFFIX_TYPES.get(self.suffix, media_type)

    @property
    def is_binary(self) -> bool:
        """Whether the start has control characters that text does not."""
        return bool(_BINARY.search(self.text, 0, 512))

    @property
    def may_be_text(self) -> bool:
        """Whether a claim to be text is believed. It may have stray NULs, or be bare UTF-16."""
        start = self.text[:4096]
        is_utf16 = any(2 * start[at::2].count("\0") > len(start) / 2 for at in (0, 1))
        found = len(_BINARY.findall(start.replace("\0", "") if is_utf16 else start))
        return "\0\0" not in start.rstrip("\0") and found <= 1 + len(start) * _STRAY_SHARE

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
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            return frozenset()

    @cached_property
    def package_type(self) -> str:
        """The media type that an OpenDocument or EPUB file gives itself, or ""."""
        if self.file is not None and "mimetype" in self.members:
            with suppress(Exception), zipfile.ZipFile(self.file).open("mimetype") as member:
                return member.read(100).decode().strip()
        return ""

    def has_office_folder(self, folder: str) -> bool:
        """Say whether this is an Office file since 2007 whose parts are in that folder."""
        return "[Content_Types].xml" in self.members and any(
            name.startswith(folder) for name in self.members
        )

    @cached_property
    def streams(self) -> frozenset[str]:
        """The names at the top of an OLE file. Anything else, or a damaged one, has none."""
        if self.file is not None and self.head.startswith(OLE_MAGIC):
            import olefile

            with suppress(Exception):
                paths = olefile.OleFileIO(self.file).listdir(storages=True)
                return frozenset(path[0] for path in paths)
        return frozenset()
