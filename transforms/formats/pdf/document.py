"""A PDF into an outline, in this process. `guarded.extract_pdf` is the guarded way in."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

import pypdfium2
from pypdfium2 import raw

from schemas.errors import DocumentError
from schemas.outline import Outline
from transforms.formats.pdf.layout.assemble import assemble
from transforms.formats.pdf.page_reader import PageReader
from transforms.formats.pdf.read.metadata import read_bookmarks, read_metadata
from transforms.formats.pdf.settings import PdfSettings


def read_pdf(
    data: bytes, settings: PdfSettings, images: bool = True, passwords: Sequence[str] = ()
) -> Outline:
    """Read a PDF. Pages that give no text are named in warnings; if none does, it is an error."""
    pdf, password = open_pdf(data, passwords)
    with closing(pdf), _rare_collections():
        reader = PageReader(data, password, settings, images)
        sheets = reader.read(len(pdf))
        metadata = read_metadata(pdf)
        outline = assemble(sheets, read_bookmarks(pdf), settings, metadata.title or "")
        reader.put_back(outline.blocks)
        # The title on the first page comes before the declared one, which is often a leftover.
        metadata.title = outline.metadata.title or metadata.title
        outline.metadata, outline.page_count = metadata, len(pdf)
        outline.warnings, outline.ocr_pages = reader.warnings, reader.ocr_pages
        return outline


@contextmanager
def _rare_collections() -> Iterator[None]:
    """Words are many and form no cycles, so looking for garbage among them is wasted."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def open_pdf(data: bytes, passwords: Sequence[str]) -> tuple[pypdfium2.PdfDocument, str]:
    """Return the document and the password that opened it."""
    for password in ("", *passwords):
        try:
            return pypdfium2.PdfDocument(data, password), password
        except pypdfium2.PdfiumError as error:
            if error.err_code == raw.FPDF_ERR_SECURITY:
                message = "the PDF is locked by a certificate or DRM; supply an unlocked copy"
                raise DocumentError("encrypted", message) from None
            if error.err_code != raw.FPDF_ERR_PASSWORD:
                message = "the PDF is damaged or cut short, and cannot be opened; get a whole copy"
                raise DocumentError("damaged", message) from None
    if passwords:
        raise DocumentError(
            "wrong_password", "no password in --password-file opens the PDF; add its password there"
        )
    raise DocumentError("encrypted", "the PDF needs a password; give it with --password-file")
