"""A trained content model, and its file: NumPy arrays and a JSON header, never a pickle."""

import io
import json
import zipfile
import zlib
from dataclasses import asdict, dataclass, field
from functools import cache
from importlib.resources import files

import numpy as np

from schemas.errors import UsageError
from transforms.content.arrays import Floats
from transforms.content.corrections import Corrections
from transforms.content.decide import Thresholds
from transforms.content.features import COLUMNS, NodeFeatures
from transforms.content.inputs import ClassifierInputs, Lexicon
from transforms.content.settings import ContentSettings
from transforms.network import Network
from transforms.resources import load_resource

# The version also fixes the features and their hashing, without which the weights mean nothing.
FORMAT_VERSION = 2
_NOT_IN_FORMAT_1 = (
    "in_term in_listing in_anchor in_jump in_near_link in_far_link after_image before_image".split()
)
# Bounds the memory that the rows of a very long page take.
_UNITS_AT_ONCE = 4096


@dataclass(frozen=True, slots=True)
class ContentModel:
    """Scores the units of documents in the formats that it was trained on."""

    lexicon: Lexicon
    network: Network
    thresholds: Thresholds
    formats: tuple[str, ...]
    corrections: Corrections = field(default_factory=Corrections)
    credit: str = ""

    def score(self, features: NodeFeatures) -> Floats:
        """Return the log-odds that each unit of a document is content."""
        if not len(features.layout):
            return np.zeros(0)
        odds = score_rows(
            self.network, ClassifierInputs(features, self.lexicon), len(features.layout)
        )
        return odds + self.corrections.odds(features)

    def to_bytes(self) -> bytes:
        """Return the model's file."""
        header = {
            "kind": "docbeam content model",
            "version": FORMAT_VERSION,
            "formats": self.formats,
            "thresholds": asdict(self.thresholds),
            "layers": len(self.network.layers),
            "credit": self.credit,
        }
        arrays = {
            f"lexicon_{name}": row.astype("<f2") for name, row in asdict(self.lexicon).items()
        }
        arrays |= {f"correction_{name}": row for name, row in asdict(self.corrections).items()}
        for number, (weights, biases) in enumerate(self.network.layers):
            arrays |= {f"weights_{number}": weights, f"biases_{number}": biases}
        file = io.BytesIO()
        np.savez_compressed(file, header=json.dumps(header), allow_pickle=False, **arrays)
        return file.getvalue()


def score_rows(network: Network, inputs: ClassifierInputs, count: int) -> Floats:
    """Run a network over all the units of a document."""
    parts = [
        network(inputs.rows(np.arange(start, min(start + _UNITS_AT_ONCE, count))))
        for start in range(0, count, _UNITS_AT_ONCE)
    ]
    return np.concatenate(parts).astype(np.float64)


def read_model(data: bytes) -> ContentModel:
    """Return the model in a file's bytes."""
    try:
        arrays = np.load(io.BytesIO(data), allow_pickle=False)
        header = json.loads(str(arrays["header"]))
        if header["version"] > FORMAT_VERSION:
            raise UsageError(f"model format {header['version']} needs a newer docbeam")
        parts = (arrays[f"lexicon_{name}"] for name in ("names", "paths", "words"))
        layers = [(arrays[f"weights_{n}"], arrays[f"biases_{n}"]) for n in range(header["layers"])]
        if header["version"] == 1:
            layers[0] = _with_later_features(layers[0][0]), layers[0][1]
        return ContentModel(
            Lexicon(*(part.astype(np.float32) for part in parts)),
            Network(tuple(layers)),
            Thresholds(**header["thresholds"]),
            tuple(header["formats"]),
            Corrections(arrays["correction_marks"], arrays["correction_weights"]),
            header["credit"],
        )
    except UsageError:
        raise
    except (ValueError, TypeError, LookupError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise UsageError("not a content model from `docbeam train`, or a damaged one") from error


def _with_later_features(weights: Floats) -> Floats:
    """Give a weight of 0 to each feature that format 1 did not have."""
    columns = np.array(sorted(COLUMNS[name] for name in _NOT_IN_FORMAT_1))
    return np.insert(weights, columns - np.arange(len(columns)), 0, axis=0)


@cache
def default_model() -> ContentModel:
    """Return the model that ships with docbeam."""
    return read_model(files("transforms.content").joinpath("default_model.npz").read_bytes())


def model_for(format: str, settings: ContentSettings) -> ContentModel | None:
    """Return the model that judges a format, or None if all of such a document is kept."""
    if settings.content == "all":
        return None
    if settings.model and format in (own := load_resource(settings.model, read_model)).formats:
        return own
    return default_model() if format == "html" else None
