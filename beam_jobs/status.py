"""`docbeam status`: whether the run in an output folder is finished, and what it holds."""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from beam_jobs.options.arguments import accept_beam_options
from transforms.output.folder import vars_of
from transforms.output.run import Run, read_run

_REASONS_SHOWN = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("folder", metavar="DIR", help="the --output of `docbeam extract`")
    parser.add_argument(
        "--json", action="store_true", help="print JSON, with settings and versions"
    )
    accept_beam_options(parser, workers=False)


def run(args: argparse.Namespace) -> int:
    """Print the state. The exit status is 0 only if the run is finished."""
    if args.beam_options:
        from beam_jobs.runners.runner import Runner

        Runner(args.beam_options)
    found = read_run(args.folder)
    missing = len(found.missing_parts())
    finished = found.finished and not missing
    if args.json:
        stored = {name: found.record[name] for name in ("format_version", "versions", "settings")}
        print(json.dumps({**state(found), "finished": finished, **stored}, indent=2))
    else:
        print(summary(found, missing))
    return 0 if finished else 1


def state(run: Run) -> dict[str, Any]:
    """Return the run's progress and counts as plain data."""
    shards = len(run.plan.shards)
    return {
        "finished": run.finished,
        "shards": {"planned": shards, "done": shards - len(run.pending())},
        "counts": vars_of(run.counts),
    }


def summary(run: Run, missing_parts: int = 0) -> str:
    """Return a few lines for a person."""
    counts, shards = run.counts, state(run)["shards"]
    heading = "Finished" if run.finished and not missing_parts else "Unfinished"
    rows = (f"{name} {counts.rows[name]:,}" for name in run.settings.dataset_names)
    lines = {
        "done": f"{counts.documents:,} document{'s' * (counts.documents != 1)}",
        "failed": f"{counts.errors.total():,} ({_tally(counts.errors)})" if counts.errors else "0",
        "skipped": _tally(counts.skipped),
        "rows": ", ".join(rows),
        "missing": missing_parts and f"files of {missing_parts:,} parts; run the job again",
        "output": run.folder.path,
    }
    head = f"{heading}: {shards['done']:,} of {shards['planned']:,} shards"
    table = (f"  {name:8} {text}" for name, text in lines.items() if text)
    return "\n".join([head, *table, *_examples(run, counts.errors)])


def _examples(run: Run, errors: Counter[str]) -> Iterator[str]:
    """Yield a failed document for each of the commonest reasons, with what to do about it."""
    for reason, _ in errors.most_common(_REASONS_SHOWN):
        if row := run.first_error(reason):
            place = row["source"] + (f", record {row['record']}" if row["record"] else "")
            line = f"{reason}, such as {place}: {row['message']}"
            # Names and messages quote documents, which must not steer the terminal.
            yield "".join(each if each.isprintable() else " " for each in line)


def _tally(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.most_common())
