"""Picks the best answers in a window from the scores of its tokens."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from transforms.qa.text import inside_word
from transforms.qa.windows import Window

_MOST_ANSWER_TOKENS = 48


def best_spans(
    window: Window, starts: NDArray[np.float32], ends: NDArray[np.float32], tag_pattern: str
) -> Iterator[tuple[float, int, int]]:
    """Yield the score and offsets of spans that do not overlap, from the best down.

    None starts or ends inside a word, a number or a tag.
    """
    text, offsets = window.text, window.offsets
    tagged: set[int] = set()
    if tag_pattern:
        # A window may start or end inside a tag.
        near = max(offsets[0][0] - 64, 0), offsets[-1][1] + 64
        for tag in re.compile(tag_pattern).finditer(text, *near):
            tagged.update(range(*tag.span()))
    usable = [b - 1 not in tagged and bool(text[a:b].strip()) for a, b in offsets]
    opens = np.array([not inside_word(text, a) for a, _ in offsets]) & usable
    closes = np.array([not inside_word(text, b) for _, b in offsets]) & usable
    allowed = np.triu(np.tril(np.outer(opens, closes), _MOST_ANSWER_TOKENS - 1))
    scores = np.where(allowed, starts[:, None] + ends, -np.inf)
    while True:
        first, last = divmod(int(scores.argmax()), len(offsets))
        if not np.isfinite(scores[first, last]):
            return
        start, end = offsets[first][0], offsets[last][1]
        yield float(scores[first, last]), end - len(text[start:end].lstrip()), end
        scores[: last + 1, first:] = -np.inf
