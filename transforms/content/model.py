"""A trained content model, and its file: NumPy arrays and a JSON header, never a pickle."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from schemas.errors import UsageError
from transforms.content.arrays import Floats
from transforms.content.corrections import Corrections
from transforms.content.decide import Thresholds
from transforms.content.features import COLUMNS, NodeFeatures
from transforms.content.inputs import ClassifierInputs, Lexicon
from transforms.content.lessons import Lessons
from transforms.content.manuals import ManualClassifiers
from transforms.content.settings import ContentSettings
from transforms.content.threads import ThreadClassifiers
from transforms.network import Network
from transforms.resources import load_resource

# The version also fixes the features and their hashing, without which the weights mean nothing.
FORMAT_VERSION = 2
_NOT_IN_FORMAT_1 = """in_term in_listing in_anchor in_jump in_near_link in_far_link in_pager
    after_image before_image""".split()


@dataclass(frozen=True, slots=True)
class ContentModel:
    """Scores the units of documents in the formats that it was trained on."""

    lexicon: Lexicon
    network: Network
    thresholds: Thresholds
    formats: tuple[str, ...]
    manuals: ManualClassifiers | None = None
    threads: ThreadClassifiers | None = None
    lessons: Lessons = field(default_factory=Lessons)
    # Where format 1 keeps what it learnt from a user's labels: in the odds, before the search.
    corrections: Corrections = field(default_factory=Corrections)
    credit: str = ""

    def score(self, features: NodeFeatures) -> Floats:
        """Return the log-odds that each unit of a document is content."""
        if not len(features.layout):
            return np.zeros(0)
        odds = ClassifierInputs(features, self.lexicon).score(self.network)
        return odds + self.corrections.odds(features)

    def to_bytes(self) -> bytes:
        """Return the model's file."""
        header = {
            "kind": "docbeam content model",
            "version": FORMAT_VERSION,
            "formats": self.formats,
            "thresholds": asdict(self.thresholds),
            "labelled_pages": self.lessons.pages,
            "lesson_formats": self.lessons.formats,
            "credit": self.credit,
        }
        arrays = {
            f"lexicon_{name}": row.astype("<f2") for name, row in asdict(self.lexicon).items()
        }
        for prefix, each in (
            ("correction", self.corrections),
            ("lesson", self.lessons.corrections),
        ):
            arrays |= {f"{prefix}_marks": each.marks, f"{prefix}_weights": each.weights}
        networks = {"": self.network}
        if self.manuals:
            networks |= {"manual_pages_": self.manuals.pages, "manual_runs_": self.manuals.runs}
        if self.threads:
            networks |= {"thread_pages_": self.threads.pages, "thread_units_": self.threads.units}
            arrays["thread_names"] = self.threads.names.astype("<f2")
        for prefix, network in networks.items():
            for number, (weights, biases) in enumerate(network.layers):
                arrays |= {f"{prefix}weights_{number}": weights, f"{prefix}biases_{number}": biases}
        file = io.BytesIO()
        np.savez_compressed(file, header=json.dumps(header), allow_pickle=False, **arrays)
        return file.getvalue()


def read_model(data: bytes) -> ContentModel:
    """Return the model in a file's bytes."""
    try:
        arrays = np.load(io.BytesIO(data), allow_pickle=False)
        header = json.loads(str(arrays["header"]))
        if header["version"] > FORMAT_VERSION:
            raise UsageError(f"model format {header['version']} needs a newer docbeam")
        return _model_of(header, arrays)
    except UsageError:
        raise
    except (ValueError, TypeError, LookupError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise UsageError("not a content model from `docbeam train`, or a damaged one") from error


def _model_of(header: dict[str, Any], arrays: Mapping[str, Floats]) -> ContentModel:
    def network(prefix: str) -> Network:
        count = max(1, sum(name.startswith(f"{prefix}weights_") for name in arrays))
        names = ((f"{prefix}weights_{n}", f"{prefix}biases_{n}") for n in range(count))
        return Network(tuple((arrays[weights], arrays[biases]) for weights, biases in names))

    parts = (arrays[f"lexicon_{name}"].astype(np.float32) for name in ("names", "paths", "words"))
    model = ContentModel(
        Lexicon(*parts),
        network(""),
        Thresholds(**header["thresholds"]),
        tuple(header["formats"]),
        corrections=Corrections(arrays["correction_marks"], arrays["correction_weights"]),
        credit=header["credit"],
    )
    if header["version"] == 1:
        return _from_format_1(model)
    if "manual_runs_weights_0" in arrays:
        manuals = ManualClassifiers(network("manual_pages_"), network("manual_runs_"))
        model = replace(model, manuals=manuals)
    if "thread_names" in arrays:
        names = arrays["thread_names"].astype(np.float32)
        threads = ThreadClassifiers(network("thread_pages_"), names, network("thread_units_"))
        model = replace(model, threads=threads)
    corrections = Corrections(arrays["lesson_marks"], arrays["lesson_weights"])
    lessons = Lessons(header["labelled_pages"], corrections, tuple(header["lesson_formats"]))
    return replace(model, lessons=lessons)


def _from_format_1(model: ContentModel) -> ContentModel:
    """Give no weight to later features and turn off later rules, so that it judges as it did."""
    (weights, biases), *rest = model.network.layers
    columns = np.array(sorted(COLUMNS[name] for name in _NOT_IN_FORMAT_1))
    weights = np.insert(weights, columns - np.arange(len(columns)), 0, axis=0)
    thresholds = replace(model.thresholds, mends=False)
    return replace(model, network=Network(((weights, biases), *rest)), thresholds=thresholds)


@cache
def default_model() -> ContentModel:
    """Return the model that ships with docbeam."""
    return read_model(files("transforms.content").joinpath("default_model.npz").read_bytes())


def model_for(format: str, settings: ContentSettings) -> ContentModel | None:
    """Return the model that judges a format, or None if all of such a document is kept."""
    if settings.content == "all":
        return None
    if settings.model:
        own = load_resource(settings.model, read_model)
        if format in own.formats or format in own.lessons.formats:
            return own
    return default_model() if format == "html" else None
