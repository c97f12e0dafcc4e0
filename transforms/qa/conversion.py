"""The settings that decide what passages look like, which datasets and readers record."""

import re
from collections.abc import Mapping
from typing import Any

from transforms.options import flag
from transforms.output.run import Run

Conversion = dict[str, Any]

_SETTINGS = "split max_words max_tokens tokenizer tags tag_token tag_ends table_style".split()
_SOURCE_TAG = r"</?[^\W\d][\w.:-]*>"


def conversion_of(run: Run) -> Conversion:
    """Return how a run made its passages. A tag table counts by its content."""
    settings = run.settings
    table = run.record["sha256"].get("tag_table")
    return {name: getattr(settings, name) for name in _SETTINGS} | {
        "tag_table": table and f"(a file with the SHA-256 {table[:12]})"
    }


def differences(one: Mapping[str, Any], other: Mapping[str, Any]) -> list[str]:
    """Describe each setting of `one` that is different in `other`."""
    return [
        f"{flag(name)} {value or 'unset'}, not {other[name] or 'unset'}"
        for name, value in one.items()
        if other.get(name, value) != value
    ]


def tag_pattern(run: Run) -> str:
    """Return a regular expression for the tags in a run's passages, or "" if they have none."""
    from transforms.linearize.tags import tag_tokens

    if run.settings.tags == "keep":
        return _SOURCE_TAG
    return "|".join(map(re.escape, sorted(tag_tokens(run.settings), key=len, reverse=True)))


def without_tags(text: str, pattern: str) -> str:
    """Put a space for each tag."""
    return re.sub(pattern, " ", text) if pattern else text
