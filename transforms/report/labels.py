"""What a page's script needs to save its blocks as a line that `docbeam train` reads."""

import hashlib
import json
from typing import Any, NamedTuple

from w3lib.encoding import html_to_unicode

from transforms.document import Document
from transforms.report.blocks import ShownBlock

FORMAT_VERSION = 1


class LabelLine(NamedTuple):
    """A line of labels as the model left them. The browser stores only which were flipped."""

    # Changes with the line, so that flips never apply to other blocks than they were made on.
    key: str
    content: dict[str, Any]


def label_line(document: Document, blocks: list[ShownBlock]) -> LabelLine:
    """Return the labels of a page, with its markup decoded as the parser decoded it."""
    data, origin = document.data, document.origin
    content = {
        "format_version": FORMAT_VERSION,
        "id": origin.doc_id,
        "url": origin.url,
        "html": data if isinstance(data, str) else html_to_unicode(origin.content_type, data)[1],
        "blocks": [
            {"xpath": block.element.xpath, "run": block.run, "kept": block.kept} for block in blocks
        ],
    }
    return LabelLine(hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16], content)
