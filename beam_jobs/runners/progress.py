"""Progress from the markers in the output, so it works on every runner."""

import contextlib
import multiprocessing
import sys
import time

from tqdm import tqdm

from schemas.errors import UsageError
from transforms.formats import child
from transforms.output.run import Run
from transforms.storage import StorageError

# Listing many markers, or a remote folder, is slow; it may take this share of the time.
_SHARE_OF_TIME = 0.02
_SECONDS_BETWEEN_LINES = 30


class Progress:
    """A bar on a terminal, and otherwise a line now and then."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._total = sum(pending.shard.weight for pending in run.pending())
        tqdm.monitor_interval = 0  # no thread may be running when the workers fork
        self._bar = tqdm(
            total=self._total,
            bar_format="{percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}",
            disable=None,
            leave=False,
            smoothing=0,
        )
        # Local workers are forked with this counter. A scan takes minutes between two markers.
        self._pages = multiprocessing.RawValue("q", 0)
        child.on_page.append(self._count_page)
        self._pause = _SECONDS_BETWEEN_LINES if self._bar.disable else 0
        self._next_look = time.monotonic() + self._pause

    def _count_page(self) -> None:
        self._pages.value += 1

    def tick(self) -> None:
        """Look for finished shards, if it is time to."""
        started = time.monotonic()
        if started < self._next_look:
            return
        # The job goes on whether or not its progress can be seen.
        with contextlib.suppress(StorageError, UsageError):
            self._run.refresh()
        counts = self._run.counts
        done = self._total - sum(pending.shard.weight for pending in self._run.pending())
        tally = f"{counts.documents:,} done, {counts.errors.total():,} failed"
        tally += f", {self._pages.value:,} pages recognised" if self._pages.value else ""
        if self._bar.disable:
            print(f"{time.strftime('%X')} {done / self._total:.0%}: {tally}", file=sys.stderr)
        else:
            self._bar.n = done
            self._bar.set_postfix_str(tally)
        self._next_look = started + max((time.monotonic() - started) / _SHARE_OF_TIME, self._pause)

    def close(self) -> None:
        """Clear the bar."""
        child.on_page.remove(self._count_page)
        self._bar.close()
