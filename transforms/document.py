"""A document on its way through the stages, and the batch that carries it."""

from __future__ import annotations

import traceback
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from schemas.errors import DocumentError, UsageError
from schemas.nodes import NodeTree
from schemas.outline import Notice, Outline
from schemas.records import Origin, Result

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from transforms.content.features import NodeFeatures
    from transforms.content.selection import Selection

# A batch is full at either figure. Larger ones predict no faster and hold more trees in memory.
BATCH_DOCUMENTS = 32
BATCH_BYTES = 2 * 1024 * 1024


@dataclass(frozen=True, slots=True)
class Document:
    """Each stage fills in more fields. Once `result` is set, later stages pass it on."""

    origin: Origin
    data: bytes | str = b""
    # A name in the registry of formats.
    format: str | None = None
    warnings: tuple[Notice, ...] = ()
    # Input columns that are carried into `documents`.
    kept: dict[str, Any] = field(default_factory=dict)
    # Of `data`, as UTF-8 if that is text.
    sha256: str | None = None
    # For mail: whether its attachments go on as documents of their own.
    is_opened: bool = False
    tree: NodeTree | None = None
    features: NodeFeatures | None = None
    scores: NDArray[Any] | None = None
    selection: Selection | None = None
    outline: Outline | None = None
    result: Result | None = None

    def kept_nodes(self) -> tuple[NodeTree, list[bool]]:
        """Return the tree, and which of its nodes are content: all, until some are selected."""
        if self.tree is None:
            raise UsageError("Linearize needs ParseMarkup before it")
        return self.tree, self.selection.keep if self.selection else [True] * len(self.tree.tags)


def failed(origin: Origin, stage: str, error: BaseException) -> Document:
    """Return a finished document whose only row is in `errors`."""
    # Its frames hold the memory that ran out.
    traceback.clear_frames(error.__traceback__)
    if isinstance(error, DocumentError):
        reason, message = error.reason, error.message
    elif isinstance(error, MemoryError):
        reason, message = (
            "out_of_memory",
            "memory ran out; give the worker more, then add --retry-errors",
        )
    else:
        reason = "internal_error"
        message = f"{type(error).__name__}: {error}; this is a fault in docbeam, please report it"
    row = {**origin._asdict(), "stage": stage, "reason": reason, "message": message}
    return Document(origin, result=Result(error=row))


def raise_if_failed(result: Result | None) -> None:
    """Raise the error that a result's row describes, if it has one."""
    if result and result.error:
        raise DocumentError(result.error["reason"], result.error["message"])


class Position(NamedTuple):
    """Where a batch stands in the job. The batches of one part are written together."""

    shard: str
    part: int
    # The batch's number within its part.
    batch: int
    ends_part: bool
    ends_shard: bool
    # When the reading of the part began, by `time.time`.
    started: float


@dataclass(frozen=True, slots=True)
class Batch:
    """The element that the stages hand on."""

    documents: list[Document]
    position: Position | None = None
    # What the reader met that is not a document, counted by kind.
    skipped: dict[str, int] = field(default_factory=dict)


def results_of(documents: list[Document]) -> list[Result]:
    """Return the results of documents that have been through `linearize`."""
    results = [document.result for document in documents if document.result]
    if len(results) != len(documents):
        raise UsageError("documents have results only after Linearize")
    return results
