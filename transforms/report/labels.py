"""What a page's script needs to save its blocks as a line that `docbeam train` reads."""

import hashlib
import json
import posixpath
import re
import shlex
from typing import Any, NamedTuple

from transforms.content.model import default_model
from transforms.document import Document
from transforms.report.blocks import ShownBlock
from transforms.settings import Settings
from transforms.text.decoding import decode

FORMAT_VERSION = 1
_FIRST_MODEL = "my-sites.npz"
_NUMBERED = re.compile(r"(.*?)(?:-(\d+))?")


class LabelLine(NamedTuple):
    """A line of labels as the model left them. The browser stores only each block's side."""

    # Stands for the markup and its blocks, so labels apply to no others, and outlast a model.
    key: str
    content: dict[str, Any]


class Training(NamedTuple):
    """The command that trains on saved labels, and the options that use its model."""

    command: str
    options: str


def label_line(document: Document, blocks: list[ShownBlock]) -> LabelLine | None:
    """Return the labels of a page, or None if it is not of the kind that the model learns from."""
    if not blocks or document.format not in default_model().formats:
        return None
    data, origin = document.data, document.origin
    html = data if isinstance(data, str) else decode(data, origin.content_type)
    names = [(block.element.xpath, block.run) for block in blocks]
    content = {
        "format_version": FORMAT_VERSION,
        "id": origin.doc_id,
        "url": origin.url,
        "html": html,
        "blocks": [
            {"xpath": block.element.xpath, "run": block.run, "kept": block.kept} for block in blocks
        ],
    }
    return LabelLine(hashlib.sha256(json.dumps([html, names]).encode()).hexdigest()[:16], content)


def training_for(settings: Settings) -> Training:
    """Build on the model that judged the pages, or its earlier corrections would be lost."""
    output = _next_name(settings.model) if settings.model else _FIRST_MODEL
    base = settings.model or "default"
    return Training(
        shlex.join(["docbeam", "train", "labels.jsonl", "--base", base, "--output", output]),
        shlex.join(["--model", output, "--overwrite"]),
    )


def _next_name(model: str) -> str:
    """Count up, so that the run's own model stays as it is: a.npz, a-2.npz, a-3.npz."""
    stem, suffix = posixpath.splitext(posixpath.basename(model))
    match = _NUMBERED.fullmatch(stem)
    name, number = match.groups() if match else (stem, None)
    return f"{name.lstrip('-')}-{int(number or 1) + 1}{suffix}"
