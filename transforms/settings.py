"""Every setting that decides a document's rows."""

import difflib
import os
from dataclasses import dataclass
from typing import Any

from schemas.errors import UsageError
from transforms.content.settings import ContentSettings
from transforms.io.settings import DatasetSettings, InputSettings
from transforms.linearize.settings import PassageSettings
from transforms.markup.settings import MarkupSettings
from transforms.pdf.settings import PdfSettings


@dataclass(frozen=True, kw_only=True)
class Settings(
    InputSettings, PdfSettings, PassageSettings, MarkupSettings, ContentSettings, DatasetSettings
):
    """Every setting that decides a document's rows."""


_DEFAULTS = Settings()


def make_settings(settings: Settings | None = None, /, **options: Any) -> Settings:
    """Return `settings`, or the defaults, changed by options as Python callers give them."""
    settings = settings or _DEFAULTS
    if not options:
        return settings
    known = dict(vars(settings))
    for name, value in options.items():
        if name not in known:
            close = difflib.get_close_matches(name, known, n=1)
            hint = f"; did you mean {close[0]!r}?" if close else ""
            raise UsageError(f"unknown option {name!r}{hint}")
        if isinstance(value, list | tuple | set | frozenset):
            value = ",".join(value)
        known[name] = os.fspath(value) if isinstance(value, os.PathLike) else value
    return Settings(**known)
