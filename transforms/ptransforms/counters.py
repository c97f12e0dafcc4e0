"""The job's counts as Beam counters, for the runners that show them."""

from apache_beam.metrics import Metrics

from schemas.plan import Counts


def report(counts: Counts) -> None:
    """Add to the counters of the namespace `docbeam`."""
    values = {"documents": counts.documents, "errors": counts.errors.total()}
    for prefix in ("rows", "errors", "skipped"):
        for name, value in getattr(counts, prefix).items():
            values[f"{prefix}_{name.replace(' ', '_')}"] = value
    for name, value in values.items():
        Metrics.counter("docbeam", name).inc(value)
