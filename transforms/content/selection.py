"""What the content stages decide about one document."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(slots=True)
class Selection:
    """The nodes of a tree that go into its outline."""

    # One flag for each node. A text node or an image is content only if its own flag is set.
    keep: list[bool]
    # The boundary nodes.
    content_xpaths: list[str]
    # The share of the document's characters that is kept.
    kept_share: float
    # From 0 to 1; None where no model judged the document.
    confidence: float | None = None
    # Rows of the `nodes` dataset without `doc_id`, if that dataset is asked for.
    node_rows: list[dict[str, Any]] = field(default_factory=list)
