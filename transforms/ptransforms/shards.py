"""The two ends of the job: shards to batches, and batches to an output folder."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import apache_beam as beam
import pyarrow as pa

from transforms import storage
from transforms.document import Batch
from transforms.isolated import convert_isolated
from transforms.output.folder import OutputFolder
from transforms.output.parts import PartWriter
from transforms.ptransforms import counters
from transforms.ptransforms.stages import Configured
from transforms.settings import Settings
from transforms.sources.batches import read_batches


class ReadShards(Configured):
    """Reads each `PendingShard` as numbered batches.

    A shard that was begun before may have killed its worker. Its documents are converted here, in a
    child process, so that the one at fault is found. That needs nothing of a runner but a retry.
    """

    def __init__(self, folder: OutputFolder, settings: Settings) -> None:
        super().__init__(settings)
        self.folder = folder

    def expand(self, shards: beam.PCollection) -> beam.PCollection:
        return shards | "Read" >> beam.FlatMap(_read, self.folder, self.settings)


def _read(pending: Any, folder: OutputFolder, settings: Settings) -> Iterator[Batch]:
    is_suspect = storage.describe(storage.join(folder.begun, pending.shard.id)) is not None
    if not is_suspect:
        storage.write_file(folder.begun, pending.shard.id, b"")
    for batch in read_batches(pending, settings):
        if is_suspect:
            documents = [convert_isolated(each, settings) for each in batch.documents]
            yield replace(batch, documents=documents)
        else:
            yield batch


class WriteParts(beam.PTransform):
    """Writes the batches of `ReadShards` as they come, so no shuffle may stand between the two."""

    def __init__(self, folder: OutputFolder, schemas: dict[str, pa.Schema]) -> None:
        super().__init__()
        self.write = _Write(folder, schemas)

    def expand(self, batches: beam.PCollection) -> beam.PCollection:
        return batches | "Write" >> beam.ParDo(self.write)


class _Write(beam.DoFn):
    def __init__(self, folder: OutputFolder, schemas: dict[str, pa.Schema]) -> None:
        self.folder, self.schemas = folder, schemas
        self.writer: PartWriter | None = None

    def start_bundle(self) -> None:
        self.teardown()

    def process(self, batch: Batch) -> None:
        assert batch.position is not None
        writer = self.writer = self.writer or PartWriter(self.folder, self.schemas, batch.position)
        try:
            if marker := writer.write(batch):
                self.writer = None
                counters.report(marker.counts)
        except BaseException:
            self.teardown()
            raise

    def finish_bundle(self) -> None:
        if self.writer:
            self.teardown()
            raise RuntimeError("the runner split the batches of one shard over several bundles")

    def teardown(self) -> None:
        if self.writer:
            self.writer.discard()
            self.writer = None
