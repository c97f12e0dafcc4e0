"""Cuts a question and a passage into inputs of the length that a model reads."""

from typing import Any, NamedTuple

from transforms.qa.text import terms

_MOST_TOKENS = 384


class Window(NamedTuple):
    """The tokens of a question and of a passage, or of a stretch of a long one."""

    text: str
    inputs: dict[str, list[int]]
    # Which tokens are the passage's, and the characters of `text` that each of those stands for.
    first: int
    offsets: list[tuple[int, int]]

    @property
    def size(self) -> int:
        """The number of tokens."""
        return len(self.inputs["input_ids"])

    @property
    def shown(self) -> str:
        """The stretch of the passage."""
        return self.text[self.offsets[0][0] : self.offsets[-1][1]]

    def tokens_of(self, start: int, end: int) -> tuple[int, int] | None:
        """Return the first and last token of some characters, if the window has their start."""
        inside = [n for n, (a, b) in enumerate(self.offsets) if a < end and b > start and a < b]
        if not inside or self.text[start : self.offsets[0][0]].strip():
            return None
        return inside[0], inside[-1]


class Windows:
    """Makes windows with one tokenizer."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._size = min(tokenizer.model_max_length, _MOST_TOKENS)

    def shorten(self, question: str) -> str:
        """Cut a question so that most of a window is left for the passage."""
        most = self._size // 3
        encoded = self._tokenizer(
            question,
            add_special_tokens=False,
            truncation=True,
            max_length=most,
            return_offsets_mapping=True,
        )
        offsets = encoded["offset_mapping"]
        return question[: offsets[-1][1]] if len(offsets) == most else question

    def cut(self, question: str, text: str) -> list[Window]:
        """Return overlapping windows, those with the most terms of a shortened question first."""
        encoded = self._tokenizer(
            question,
            text,
            truncation="only_second",
            max_length=self._size,
            stride=self._size // 6,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
            split_special_tokens=True,
        )
        names = [name for name in ("input_ids", "token_type_ids") if name in encoded]
        windows = []
        for number, offsets in enumerate(encoded["offset_mapping"]):
            own = [at for at, part in enumerate(encoded.sequence_ids(number)) if part == 1]
            if own:
                inputs = {name: encoded[name][number] for name in names}
                windows.append(Window(text, inputs, own[0], offsets[own[0] : own[-1] + 1]))
        if len(windows) > 1:
            asked = set(terms(question))
            windows.sort(key=lambda w: -len(asked.intersection(terms(w.shown))))
        return windows
