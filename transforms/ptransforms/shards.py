"""The two ends of the job: shards to batches, and batches to an output folder."""

from collections.abc import Iterator
from typing import Any

import apache_beam as beam
import pyarrow as pa

from transforms.document import Batch
from transforms.output.folder import OutputFolder
from transforms.output.parts import PartWriter
from transforms.ptransforms import counters
from transforms.ptransforms.stages import Configured
from transforms.settings import Settings
from transforms.sources.batches import read_batches


class ReadShards(Configured):
    """Reads each `Task` as numbered batches."""

    def expand(self, shards: beam.PCollection) -> beam.PCollection:
        return shards | "Read" >> beam.FlatMap(_read, self.settings)


def _read(pending: Any, settings: Settings) -> Iterator[Batch]:
    return read_batches(pending, settings)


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
