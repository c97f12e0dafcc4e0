"""A shard as a run of numbered batches."""

import time
from collections import Counter
from collections.abc import Iterator

from schemas.plan import PendingShard
from transforms.document import BATCH_BYTES, BATCH_DOCUMENTS, Batch, Document, Position
from transforms.sources.items import Skipped
from transforms.sources.settings import InputSettings
from transforms.sources.slices import read_slice
from transforms.storage import StorageError

# A file that cannot be sliced finely, such as a huge tar, is written and marked done in parts of
# this many documents. A resumed run counts them off, so this is part of the output format.
PART_DOCUMENTS = 20_000


def read_batches(pending: PendingShard, settings: InputSettings) -> Iterator[Batch]:
    """Yield the batches of a shard's unwritten parts. The last may be empty."""
    shard = pending.shard
    part, number, in_part, size = 0, 0, 0, 0
    started = time.time()
    documents: list[Document] = []
    skipped: Counter[str] = Counter()
    for item in (item for file_slice in shard.slices for item in read_slice(file_slice, settings)):
        if isinstance(item, Skipped):
            skipped[item.kind] += 1
            continue
        # With several files, one that is unreadable for a while would shift the count.
        ends_part = in_part == PART_DOCUMENTS and len(shard.slices) == 1
        if ends_part or len(documents) == BATCH_DOCUMENTS or size >= BATCH_BYTES:
            if part >= pending.first_part:
                position = Position(shard.id, part, number, ends_part, False, started)
                yield Batch(documents, position, skipped)
            documents, skipped, size, number = [], Counter(), 0, number + 1
            if ends_part:
                part, number, in_part, started = part + 1, 0, 0, time.time()
        documents.append(item)
        in_part += 1
        size += len(item.data)
    if part < pending.first_part:
        raise StorageError(f"{shard.slices[0].path} can no longer be read as far as before")
    yield Batch(documents, Position(shard.id, part, number, True, True, started), skipped)
