"""A progress bar from the markers in the output, so it works on every runner."""

import time

from tqdm import tqdm

from transforms.output.run import Run

# Listing many markers, or a remote folder, is slow; it may take this share of the time.
_SHARE_OF_TIME = 0.02


class Progress:
    """Draws on a terminal only."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._next_look = 0.0
        self._total = sum(pending.shard.weight for pending in run.pending())
        tqdm.monitor_interval = 0  # no thread may be running when the workers fork
        self._bar = tqdm(
            total=self._total,
            bar_format="{percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}",
            disable=None,
            leave=False,
            smoothing=0,
        )

    def tick(self) -> None:
        """Look for finished shards, if it is time to."""
        started = time.monotonic()
        if self._bar.disable or started < self._next_look:
            return
        self._run.refresh()
        counts = self._run.counts
        self._bar.n = self._total - sum(pending.shard.weight for pending in self._run.pending())
        self._bar.set_postfix_str(f"{counts.documents:,} done, {counts.errors.total():,} failed")
        self._next_look = started + (time.monotonic() - started) / _SHARE_OF_TIME

    def close(self) -> None:
        """Clear the bar."""
        self._bar.close()
