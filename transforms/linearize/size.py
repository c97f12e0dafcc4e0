"""The size limit of a passage, and cutting a text to fit it."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from sys import maxsize
from typing import TYPE_CHECKING, NamedTuple

from schemas.errors import UsageError
from transforms.linearize.settings import DEFAULT_MAX_WORDS, PassageSettings
from transforms.linearize.words import count_words, line_ends, sentence_ends, word_ends
from transforms.resources import load_resource

if TYPE_CHECKING:
    from tokenizers import Tokenizer

Count = Callable[[str], int]


class SizeLimit(NamedTuple):
    """`count(text)` may be `most` at most."""

    count: Count
    most: int


def size_limit(settings: PassageSettings) -> SizeLimit:
    """Return the limit in words, or in tokens less those that the tokenizer adds itself."""
    if settings.tokenizer and settings.max_tokens:
        tokenizer = _load_tokenizer(settings.tokenizer)
        return SizeLimit(
            lambda text: len(tokenizer.encode(text, add_special_tokens=False)),
            settings.max_tokens - tokenizer.num_special_tokens_to_add(False),
        )
    usual = DEFAULT_MAX_WORDS if settings.split in ("packed", "leaf") else maxsize
    return SizeLimit(count_words, settings.max_words or usual)


def fitting_ranges(
    text: str, room: int, count: Count, by_line: bool
) -> Iterator[tuple[int, int, int]]:
    """Yield the start, end and size of each sentence or line, in parts if it exceeds `room`."""
    start = 0
    for end in line_ends(text) if by_line else sentence_ends(text):
        sentence = text[start:end]
        if (size := count(sentence)) <= room:
            yield start, end, size
        else:
            yield from _equal_parts(
                text, [start, *(start + e for e in word_ends(sentence))], room, count
            )
        start = end


def opening(text: str, room: int, count: Count) -> str:
    """Return the first whole words of a text that fit `room`."""
    if count(text) <= room:
        return text
    for end in reversed(word_ends(text)[:room]):
        if count(text[:end]) <= room:
            return text[: len(text[:end].rstrip())]
    return text[:1]


def _equal_parts(
    text: str, edges: list[int], room: int, count: Count
) -> Iterator[tuple[int, int, int]]:
    """Cut at word edges into equal parts that fit, and inside a word only if it does not."""
    start, end = edges[0], edges[-1]
    size = count(text[start:end])
    if size <= room or end - start == 1:
        yield start, end, size
        return
    if len(edges) == 2:
        edges = [start, (start + end) // 2, end]
    words = len(edges) - 1
    parts = min(-(-size // max(room, 1)), words)
    for part in range(parts := max(parts, 2)):
        some = edges[words * part // parts : words * (part + 1) // parts + 1]
        yield from _equal_parts(text, some, room, count)


def _load_tokenizer(name: str) -> "Tokenizer":
    try:
        import tokenizers  # noqa: F401
    except ImportError as error:
        raise UsageError("--tokenizer needs: pip install 'docbeam[tokenizers]'") from error
    if Path(name).is_dir():
        name = str(Path(name, "tokenizer.json"))
    if name.lower().endswith(".json") or Path(name).is_file():
        return load_resource(name, _parse_tokenizer)
    return _hub_tokenizer(name)


def _parse_tokenizer(data: bytes) -> "Tokenizer":
    from tokenizers import Tokenizer

    try:
        return _counting(Tokenizer.from_buffer(data))
    except ValueError as error:
        raise UsageError(f"not a tokenizer.json: {error}") from error


@lru_cache(maxsize=4)
def _hub_tokenizer(name: str) -> "Tokenizer":
    from tokenizers import Tokenizer

    try:
        return _counting(Tokenizer.from_pretrained(name))
    except Exception as error:  # The hub's client and the Rust parser share no narrower class.
        raise UsageError(f"cannot load the tokenizer {name}: {error}") from error


def _counting(tokenizer: "Tokenizer") -> "Tokenizer":
    # Many published tokenizers cut or pad every text to one length.
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer
