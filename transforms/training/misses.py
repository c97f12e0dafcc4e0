"""Checks a trained model against the blocks that were labelled, and names those that it misses."""

from collections.abc import Iterator

import numpy as np

from transforms.content.judge import judge
from transforms.content.model import ContentModel
from transforms.content.settings import ContentSettings
from transforms.training.examples import Example


def missed_labels(model: ContentModel, examples: list[Example]) -> Iterator[str]:
    """Yield a line for each labelled block that is not on its side, or not in its page."""
    # A model with lessons remembers each page's last labels.
    cause = "a later copy of the page says otherwise" if model.lessons.pages else "it is outvoted"
    for example in examples:
        if example.blocks is None:
            continue
        for name in example.blocks.absent:
            yield f"{example.name}: {name} is not a block of the page"
        features, shares = example.features, example.shares
        _, decision = judge(
            model, example.format, features, model.score(features), ContentSettings()
        )
        kept = decision.kept[features.layout.leaves]
        for run in np.flatnonzero(~np.isnan(shares) & (kept != (shares >= 0.5))):
            text = example.blocks.texts[run]
            yield f'{example.name}: "{text}" is {"kept" if kept[run] else "left out"}: {cause}'
