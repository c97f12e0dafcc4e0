"""One PTransform for each stage. All take and give `Batch` elements."""

import pickle
from dataclasses import replace
from typing import Any, ClassVar

import apache_beam as beam

from transforms import stages
from transforms.document import BATCH_BYTES, Batch
from transforms.settings import Settings, make_settings


class BatchCoder(beam.coders.Coder):
    """Beam would pickle batches between fused stages only to report their size."""

    def encode(self, value: Batch) -> bytes:
        return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)

    def decode(self, encoded: bytes) -> Any:
        return pickle.loads(encoded)

    def estimate_size(self, value: Batch) -> int:
        return BATCH_BYTES


beam.coders.registry.register_coder(Batch, BatchCoder)


class Configured(beam.PTransform):
    """A transform that takes a `Settings`, options by keyword, or both."""

    def __init__(self, settings: Settings | None = None, **options: Any) -> None:
        super().__init__()
        self.settings = make_settings(settings, **options)


class _Stage(Configured):
    stage: ClassVar[stages.Stage]

    def expand(self, batches: beam.PCollection) -> beam.PCollection:
        return batches | "Run" >> beam.Map(_run, type(self).stage.__name__, self.settings)


class ParseMarkup(_Stage):
    """Parses HTML and XML into node arrays: sets each document's `tree`."""

    stage = stages.parse_markup


class FeaturizeNodes(_Stage):
    """Describes the nodes that a model will judge: sets `features`."""

    stage = stages.featurize_nodes


class ClassifyNodes(_Stage):
    """Scores the nodes, from -1 to +1: sets `scores`."""

    stage = stages.classify_nodes


class FindBoundaries(_Stage):
    """Finds the subtrees that are main content: sets `selection`."""

    stage = stages.find_boundaries


class ExtractPdf(_Stage):
    """Reads PDFs, and every other format that has no tree: sets `outline`."""

    stage = stages.extract_pdf


class Linearize(_Stage):
    """Makes text, Markdown, passages, tables and figures: sets `result`."""

    stage = stages.linearize


_BY_NAME = {each.stage.__name__: each for each in _Stage.__subclasses__()}


def _run(batch: Batch, name: str, settings: Settings) -> Batch:
    return replace(batch, documents=_BY_NAME[name].stage(batch.documents, settings))


def through_stages(batches: beam.PCollection, settings: Settings) -> beam.PCollection:
    """Apply all the stages in order."""
    for stage in stages.STAGES:
        batches |= _BY_NAME[stage.__name__](settings)
    return batches
