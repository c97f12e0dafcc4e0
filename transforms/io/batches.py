"""A shard as a run of numbered batches."""

import time
from collections import Counter
from collections.abc import Iterator

from schemas.plan import Task
from transforms.document import BATCH_BYTES, BATCH_DOCUMENTS, Batch, Document, Position
from transforms.io.read import read_piece
from transforms.io.reading import Skipped
from transforms.io.settings import InputSettings
from transforms.io.storage import StorageError

# A file that cannot be sliced finely, such as a huge tar, is written and marked done in parts of
# this many documents. A resumed run counts them off, so this is part of the output format.
PART_DOCUMENTS = 20_000


def read_batches(task: Task, settings: InputSettings) -> Iterator[Batch]:
    """Yield the batches of a shard's unwritten parts. The last may be empty."""
    shard = task.shard
    part, number, in_part, size = 0, 0, 0, 0
    started = time.time()
    documents: list[Document] = []
    skipped: Counter[str] = Counter()
    for item in (item for piece in shard.pieces for item in read_piece(piece, settings)):
        if isinstance(item, Skipped):
            skipped[item.kind] += 1
            continue
        # With several files, one that is unreadable for a while would shift the count.
        ends_part = in_part == PART_DOCUMENTS and len(shard.pieces) == 1
        if ends_part or len(documents) == BATCH_DOCUMENTS or size >= BATCH_BYTES:
            if part >= task.first_part:
                position = Position(shard.id, part, number, ends_part, False, started)
                yield Batch(documents, position, skipped)
            documents, skipped, size, number = [], Counter(), 0, number + 1
            if ends_part:
                part, number, in_part, started = part + 1, 0, 0, time.time()
        documents.append(item)
        in_part += 1
        size += len(item.data)
    if part < task.first_part:
        raise StorageError(f"{shard.pieces[0].path} can no longer be read as far as before")
    yield Batch(documents, Position(shard.id, part, number, True, True, started), skipped)
