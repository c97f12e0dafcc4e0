"""What a PDF declares about itself: its information dictionary, language and bookmarks."""

import datetime
import re
from contextlib import suppress

import pypdfium2
from pypdfium2 import raw

from schemas.outline import Metadata
from transforms.formats.pdf.layout.headings import Bookmark
from transforms.formats.pdf.read.pdfium_calls import string

# What programs put in for an author who gave no title.
_NO_TITLE = re.compile(
    r"^(untitled|unknown|\(?anonymous|microsoft (word|powerpoint)|powerpoint|slide \d|about:)"
    r"|\.\w{2,5}$|^[!-~]*[\d_][!-~]*$|\d\.\.\d",
    re.IGNORECASE,
)


def read_metadata(pdf: pypdfium2.PdfDocument) -> Metadata:
    title, author, created = (
        string(raw.FPDF_GetMetaText, pdf, key) for key in (b"Title", b"Author", b"CreationDate")
    )
    published = None
    if date := re.match(r"(?:D:)?(\d{4})(\d\d)(\d\d)", created):
        with suppress(ValueError):
            published = datetime.date(*map(int, date.groups()))
    return Metadata(
        None if _NO_TITLE.search(title) else title or None,
        None if _NO_TITLE.match(author) else author or None,
        published,
        string(raw.FPDFCatalog_GetLanguage, pdf) or None,
    )


def read_bookmarks(pdf: pypdfium2.PdfDocument) -> list[Bookmark]:
    bookmarks = []
    for entry in pdf.get_toc():
        target = entry.get_dest()
        index = target.get_index() if target else None
        title = string(raw.FPDFBookmark_GetTitle, entry)
        bookmarks.append(Bookmark(title, entry.level + 1, None if index is None else index + 1))
    return bookmarks
