"""What a user's labels add to a model. It is applied last, so no rule can overrule it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from transforms.content.arrays import Flags, Floats
from transforms.content.corrections import Corrections
from transforms.content.features import NodeFeatures

# A correction must outweigh the model's own odds, taken to lie between these.
_LEAST_FIRM, _MOST_FIRM = 1.0, 4.0


def page_key(features: NodeFeatures) -> str:
    """Return a name that only pages with the same text in the same blocks share."""
    digest = hashlib.blake2b(features.nodes.characters.codes.astype("<u4").data, digest_size=12)
    for numbers in (features.layout.ends, features.layout.sizes, features.signatures):
        digest.update(numbers.astype("<u4").data)
    return digest.hexdigest()


def firmness(odds: Floats, kept: Flags) -> Floats:
    """Say how firmly the model keeps each run; negative where it leaves the run out."""
    sides = np.where(kept, 1.0, -1.0)
    firm: Floats = sides * (odds * sides).clip(_LEAST_FIRM, _MOST_FIRM)
    return firm


@dataclass(frozen=True, slots=True)
class Lessons:
    """The labelled pages' own verdicts, and corrections for other pages like them."""

    # For each `page_key`, one bit for each run, in hexadecimal.
    pages: Mapping[str, str] = field(default_factory=dict)
    corrections: Corrections = field(default_factory=Corrections)
    # Formats that the classifier does not know: all is kept that no lesson leaves out.
    formats: tuple[str, ...] = ()

    def margins(self, features: NodeFeatures, odds: Floats, kept: Flags) -> Floats:
        """Return each run's `firmness`, corrected."""
        margins = firmness(odds, kept)
        if len(self.corrections.marks):
            margins += np.take(self.corrections.odds(features), features.layout.leaves)
        return margins

    def kept(self, features: NodeFeatures, odds: Floats, kept: Flags) -> Flags:
        """Return the runs to keep, given their odds and those that the model keeps."""
        if (bits := self.pages.get(page_key(features))) is None:
            return self.margins(features, odds, kept) > 0
        return np.unpackbits(np.frombuffer(bytes.fromhex(bits), np.uint8), count=len(kept)) > 0
