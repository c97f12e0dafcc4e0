"""What an output folder says about its run: settings, counts and state."""

import contextlib
from collections import Counter
from dataclasses import dataclass, fields
from typing import Any

from schemas.errors import UsageError
from schemas.plan import Counts, Marker, PendingShard, Plan, Shard
from transforms import storage
from transforms.output.folder import OutputFolder, PartKey
from transforms.settings import Settings


@dataclass(frozen=True)
class Run:
    """An output folder as it was when `read_run` looked."""

    folder: OutputFolder
    # The content of `run.json`.
    record: dict[str, Any]
    plan: Plan
    markers: dict[PartKey, Marker]

    @property
    def settings(self) -> Settings:
        """The settings that made the rows. A password file is never recorded."""
        stored = self.record["settings"]
        known = stored.keys() & {each.name for each in fields(Settings)}
        return Settings(**{name: stored[name] for name in known})

    @property
    def finished(self) -> bool:
        """Whether every planned shard is done."""
        return bool(self.plan.shards) and not self.pending()

    @property
    def counts(self) -> Counts:
        """The totals of all that is done."""
        total = Counts()
        for shard in self.plan.shards:
            for marker in self.done_parts(shard):
                total.add(marker.counts)
        total.skipped += Counter({"hidden files": self.plan.hidden})
        return total

    def done_parts(self, shard: Shard) -> list[Marker]:
        """Return the markers of a shard's parts, from the first up to any gap."""
        markers: list[Marker] = []
        while marker := self.markers.get((shard.id, len(markers))):
            markers.append(marker)
            if marker.last:
                break
        return markers

    def is_done(self, shard: Shard) -> bool:
        """Say whether all of a shard's parts are written."""
        return any(marker.last for marker in self.done_parts(shard))

    def pending(self) -> list[PendingShard]:
        """Return the work that is left, the heaviest first."""
        left = [shard for shard in self.plan.shards if not (shard.closed or self.is_done(shard))]
        left.sort(key=lambda shard: -shard.weight)
        return [PendingShard(shard, len(self.done_parts(shard))) for shard in left]

    def missing_parts(self) -> set[PartKey]:
        """Return the parts that are marked done but have lost a file since."""
        missing: set[PartKey] = set()
        for dataset in self.settings.dataset_names:
            expected = {key for key, each in self.markers.items() if each.counts.rows[dataset]}
            missing |= expected - self.folder.list_parts(dataset)
        return missing

    def first_error(self, reason: str) -> dict[str, Any] | None:
        """Return one row of `errors` that has this reason, unless its file is lost."""
        import pyarrow.parquet as pq

        key = min(key for key, each in self.markers.items() if each.counts.errors[reason])
        with (
            contextlib.suppress(FileNotFoundError),
            storage.open_file(self.folder.part_path("errors", key)) as file,
        ):
            columns = ["source", "record", "reason", "message"]
            # A thread of Arrow's that still holds the file when Python exits aborts the process.
            rows = (
                pq.ParquetFile(file, pre_buffer=False).read(columns, use_threads=False).to_pylist()
            )
            return next((row for row in rows if row["reason"] == reason), None)
        return None

    def refresh(self) -> None:
        """Take in the markers that were written since."""
        self.markers.update(self.folder.read_markers(self.folder.list_markers() - {*self.markers}))


def read_run(path: str) -> Run:
    """Read an output folder's records, or raise `UsageError` if it has none."""
    folder = OutputFolder(storage.absolute(path))
    record = folder.read_record()
    if record is None:
        raise UsageError(f"{path} is not an output folder of `docbeam extract`")
    run = Run(folder, record, folder.read_plan(), {})
    run.refresh()
    return run
