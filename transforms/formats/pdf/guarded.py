"""The ways into the PDF code, which runs in the guarded child process."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from w3lib.encoding import html_to_unicode

from schemas.outline import Outline
from transforms.formats.child import guarded
from transforms.formats.format import Picture
from transforms.formats.pdf.settings import PdfSettings
from transforms.resources import load_resource, read_resource


def extract_pdf(data: bytes, settings: PdfSettings, images: bool = True) -> Outline:
    """Read a PDF within the time and memory limits. `images=False` skips drawing the figures."""
    if settings.references and "://" in settings.references:
        # Only this process has the credentials of object stores.
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, "references.toml")
            copy.write_bytes(load_resource(settings.references, bytes))
            return extract_pdf(data, replace(settings, references=str(copy)), images)
    work = "transforms.formats.pdf.document:read_pdf"
    outline: Outline = guarded(work, settings, data, settings, images, _passwords(settings))
    return outline


def draw_pages(data: bytes, settings: PdfSettings, numbers: Sequence[int]) -> dict[int, Picture]:
    """Draw the pages that can be drawn. Raise `DocumentError` on a hang or a crash."""
    work = "transforms.formats.pdf.pictures:draw"
    return guarded(work, settings, data, _passwords(settings), numbers) if numbers else {}


def _passwords(settings: PdfSettings) -> list[str]:
    uri = settings.password_file
    return html_to_unicode(None, read_resource(uri))[1].splitlines() if uri else []
