"""How PDFs are read."""

from dataclasses import dataclass

from transforms.limits import Limits


@dataclass(frozen=True, kw_only=True)
class PdfSettings(Limits):
    """How PDFs are read."""
