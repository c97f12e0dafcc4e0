"""The shard plan of a job, and the markers that say how much of it is done."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple


class InputFile(NamedTuple):
    """A file as it was when it was listed."""

    path: str
    size: int = 0
    # Changes when the file does: its size and modification time.
    version: str = ""


class FileSlice(NamedTuple):
    """One of the slices that a file is cut into. Together they hold each document once.

    The plan opens no file, so the reader decides what a slice means: a range where the format
    can seek, and otherwise every `stream_total`-th document, which leaves later slices empty.
    """

    path: str
    version: str = ""
    number: int = 0
    total: int = 1
    # How many of the slices share a file that cannot seek.
    stream_total: int = 1

    def owns(self, position: int) -> bool:
        """Say whether a stream's document at this position belongs to the slice."""
        return position % self.stream_total == self.number

    def span(self, size: int) -> range:
        """Return the slice's share of `size` bytes, rows or members."""
        return range(size * self.number // self.total, size * (self.number + 1) // self.total)


@dataclass(frozen=True, slots=True)
class Shard:
    """A unit of work: some whole files, or one slice of a large one."""

    id: str
    slices: tuple[FileSlice, ...]
    # Roughly the bytes of HTML that take as long.
    weight: int = 0
    # A closed shard is never run again. It holds the rows of files that are no longer inputs.
    closed: bool = False
    # Files that moved to another shard, and whose rows are yet to be taken out of this one.
    moved: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Plan:
    """Every shard of an output folder. The run is finished when they all are."""

    shards: list[Shard] = field(default_factory=list)
    # Counts the launches that added shards, so that a redone shard gets a new id.
    generation: int = 0
    # Hidden files that the last launch passed over.
    hidden: int = 0
    # Shards of the plan before this one, whose files are yet to be removed.
    retired: tuple[str, ...] = ()


class PendingShard(NamedTuple):
    """A shard to run, from the first of its parts that is not written yet."""

    shard: Shard
    first_part: int = 0


@dataclass(slots=True)
class Counts:
    """What a part, or a whole run, holds."""

    # Documents converted, whether or not the `documents` dataset is written.
    documents: int = 0
    rows: Counter[str] = field(default_factory=Counter)
    errors: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Counts") -> None:
        """Add another's counts to these."""
        self.documents += other.documents
        self.rows += other.rows
        self.errors += other.errors
        self.skipped += other.skipped


@dataclass(slots=True)
class Marker:
    """Written after the files of one part of a shard, so it vouches for them."""

    shard: str
    part: int
    last: bool
    counts: Counts
    # The documents converted from each source, so that one file can be taken out later.
    sources: Counter[str] = field(default_factory=Counter)
    seconds: float = 0.0
    # Documents that were converted without their scanned pages, which OCR could add.
    unread: int = 0
