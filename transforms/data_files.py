"""The TOML files that docbeam ships, and the user's files that extend them."""

import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from schemas.errors import UsageError

Sections = dict[str, dict[str, Any]]


def shipped_sections(name: str) -> Sections:
    """Return a fresh copy of a file under `transforms`."""
    return tomllib.loads((Path(__file__).parent / name).read_text(encoding="utf-8"))


def user_sections(data: bytes, known: Collection[str]) -> Sections:
    """Parse a user's file, which may hold only the `known` sections."""
    try:
        sections = tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise UsageError("not UTF-8; save the file as UTF-8") from error
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"not valid TOML: {error}") from error
    for name, section in sections.items():
        if name not in known or not isinstance(section, dict):
            expected = ", ".join(f"[{section}]" for section in known)
            raise UsageError(f"{name!r} is not one of the sections {expected}")
    return sections
