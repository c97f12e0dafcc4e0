"""The counts and plots of a whole run."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from schemas.plan import Counts
from transforms.options import flag
from transforms.output.run import Run
from transforms.report.doubts import SIGNS
from transforms.report.plots import Plot, log_plot, share_plot
from transforms.report.survey import Survey
from transforms.settings import Settings


@dataclass(frozen=True)
class Overview:
    """What the first page says about a run. `counts` is exact; the rest is of the survey."""

    counts: Counts
    formats: dict[str, int]
    doubts: dict[str, int]
    doubtful: int
    is_estimate: bool
    plots: list[Plot]
    # The options that differ from the defaults.
    options: dict[str, Any]
    alerts: list[str]
    notes: list[str]


def overview_of(run: Run, survey: Survey) -> Overview:
    """Count and plot. Where the survey read only some parts, its counts are scaled up."""
    counts, by_doubt = run.counts, survey.rows_by_doubt()
    scale = counts.documents / max(len(survey), 1)
    is_estimate = 0 < len(survey) < counts.documents
    notes = []
    if is_estimate:
        notes.append(
            f"Figures marked ≈, and the plots of documents, are of {len(survey):,} documents "
            f"in {len(survey.parts):,} random parts of the run."
        )

    def tally(groups: dict[str, Any]) -> dict[str, int]:
        largest_first = sorted(groups, key=lambda name: -len(groups[name]))
        return {name: round(len(groups[name]) * scale) for name in largest_first}

    doubtful = len(np.unique(np.concatenate([[], *by_doubt.values()])))
    settings = run.settings
    options = {
        flag(each.name): value
        for each in fields(Settings)
        if (value := getattr(settings, each.name)) != each.default
    }
    return Overview(
        counts,
        tally(survey.rows_by("format")),
        tally(by_doubt),
        round(doubtful * scale),
        is_estimate,
        _plots(run, survey),
        options,
        _alerts(run),
        notes,
    )


def _plots(run: Run, survey: Survey) -> list[Plot]:
    words, share, confidence = ((survey.numbers(sign.column), sign.limit) for sign in SIGNS)
    judged = ~np.isnan(confidence[0])
    markers = [marker for shard in run.plan.shards for marker in run.done_parts(shard)]
    sizes = np.array(
        [each.counts.documents + each.counts.errors.total() for each in markers], float
    )
    seconds = np.array([each.seconds for each in markers])
    times = 1000 * seconds[sizes > 0] / sizes[sizes > 0]
    plots = [
        log_plot("Words in a document", *words),
        share_plot("Share of text kept", share[0][judged], share[1], "{:.0%}"),
        share_plot("Confidence", *confidence, "{:.2f}"),
        log_plot("Time a document", times, unit=" ms", weights=sizes[sizes > 0]),
    ]
    return [plot for plot in plots if plot]


def _alerts(run: Run) -> list[str]:
    alerts = []
    if not run.finished:
        shards = len(run.plan.shards)
        done = f"{shards - len(run.pending()):,} of {shards:,} shards are done"
        alerts.append(f"The run is unfinished: {done}.")
    if missing := len(run.missing_parts()):
        alerts.append(f"The files of {missing:,} parts are missing; run the job again.")
    if "documents" not in run.settings.dataset_names:
        alerts.append("The run did not write the documents dataset, so only errors are listed.")
    return alerts
