"""What goes into Markdown."""

from dataclasses import dataclass
from typing import Literal

from transforms.options import Options, option


@dataclass(frozen=True, kw_only=True)
class MarkdownSettings(Options):
    """What goes into Markdown."""

    links: Literal["keep", "drop"] = option("keep", "drop writes a link as its text alone")
    images: Literal["keep", "drop"] = option("keep", "drop leaves out images, but not captions")
