"""How PDFs are read."""

from dataclasses import dataclass
from typing import Literal

from transforms.options import option
from transforms.text.settings import ReferenceSettings


@dataclass(frozen=True, kw_only=True)
class PdfSettings(ReferenceSettings):
    """How PDFs are read."""

    password_file: str | None = option(
        None, "a file of passwords for encrypted PDFs, one a line, read by the workers", secret=True
    )
    pdf_reader: Literal["auto", "pdfium", "pdfminer"] = option(
        "auto",
        "what reads the text layer; auto is pdfium, with the ten times slower pdfminer for pages "
        "whose text pdfium cannot read",
    )
    pdf_tables: Literal["all", "captioned", "none"] = option(
        "all", "captioned finds only tables with a numbered caption; none reads tables as text"
    )
    table_captions: Literal["auto", "above", "below"] = option(
        "auto", "on which side of a table its caption stands in PDFs"
    )
    figure_captions: Literal["auto", "above", "below"] = option(
        "auto", "on which side of a figure its caption stands in PDFs"
    )
    ocr: Literal["auto", "always", "never"] = option(
        "auto",
        "which PDF pages are recognised; auto is those with no usable text, if the ocr extra is "
        "installed",
    )
    ocr_languages: str | None = option(
        None, "the languages of scans, as BCP 47 tags such as en,ja; English if not given"
    )
    figure_dpi: int = option(120, "resolution of figures cut from PDFs", least=18, most=1200)
    max_render_pixels: int = option(
        16_000_000, "most pixels in one rendered region; a larger one is scaled down", least=10_000
    )
