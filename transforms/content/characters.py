"""Character kinds and hashed words of many strings at once, in any script."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from transforms.content.arrays import Floats, Ints

Hashes = NDArray[np.uint32]

SPACE, SYMBOL, STOP, COMMA, CURRENCY, DIGIT, LETTER, CAPITAL, SPACELESS = range(9)
KIND_COUNT = 9
# How much text each kind stands for: a Han or kana character says about as much as three letters.
SIZES = np.array([0, 1, 1, 1, 1, 1, 1, 1, 3], np.float32)
# Thai, Lao, Myanmar, Khmer, kana and Han. Trained models depend on these exact ranges.
_SPACELESS_RANGES = ((0xE00, 0xEFF), (0x1000, 0x109F), (0x1780, 0x17FF), (0x3040, 0x9FFF))


def scramble(numbers: NDArray[np.integer], salt: int) -> Hashes:
    """Hash numbers. Trained models depend on these exact values."""
    mixed: Hashes = (numbers.astype(np.uint32) + np.uint32(salt)) * np.uint32(0x9E3779B1)
    mixed = (mixed ^ (mixed >> np.uint32(15))) * np.uint32(0x85EBCA6B)
    return mixed ^ (mixed >> np.uint32(13))


def _tables() -> tuple[NDArray[np.uint8], Hashes]:
    codes = np.arange(0x10000, dtype=np.uint32)
    characters = codes.view("<U1")
    kinds = np.full(len(codes), SYMBOL, np.uint8)
    kinds[np.strings.isalpha(characters)] = LETTER
    capitals = np.flatnonzero(np.strings.isupper(characters))
    kinds[capitals] = CAPITAL
    for first, last in _SPACELESS_RANGES:
        kinds[first : last + 1] = SPACELESS
    kinds[np.strings.isdecimal(characters)] = DIGIT
    kinds[np.strings.isspace(characters)] = SPACE
    for kind, members in (
        (SPACE, "\0\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"),
        (STOP, ".!?。！？．؟।"),
        (COMMA, ",;，、；،"),
        (CURRENCY, "$€£¥₹₽₩￥"),
    ):
        kinds[[ord(member) for member in members]] = kind
    folded = codes.copy()
    folded[capitals] = [ord(chr(code).lower()[0]) for code in capitals.tolist()]
    # Numbers count by their shape.
    folded[kinds == DIGIT] = ord("0")
    return kinds, np.where(kinds >= DIGIT, scramble(folded, 1), np.uint32(0))


_KINDS, _LETTER_HASHES = _tables()


@dataclass(slots=True)
class Characters:
    """Several strings laid end to end, with a space after each."""

    codes: Ints
    kinds: NDArray[np.uint8]
    # Where each string starts, and last where the next would.
    offsets: Ints

    @classmethod
    def of(cls, strings: list[str]) -> "Characters":
        """Lay out the strings."""
        encoded = (" ".join(strings) + " ").encode("utf-32-le", "surrogatepass")
        codes = np.frombuffer(encoded, np.uint32).astype(np.intp)
        offsets = np.zeros(len(strings) + 1, np.intp)
        (np.fromiter(map(len, strings), np.intp, len(strings)) + 1).cumsum(out=offsets[1:])
        return cls(codes, _KINDS.take(codes, mode="clip"), offsets)

    def count_kinds(self) -> Floats:
        """Count each string's characters by kind."""
        count = len(self.offsets) - 1
        slots = (np.arange(count) * KIND_COUNT).repeat(self.offsets[1:] - self.offsets[:-1])
        slots += self.kinds[: len(slots)]
        counts = np.bincount(slots, minlength=count * KIND_COUNT)
        return counts.reshape(-1, KIND_COUNT).astype(np.float32)

    def words(self, *, identifiers: bool = False) -> tuple[Ints, Hashes]:
        """Return each word's string and its hash, without regard to case.

        In a script without spaces, each character and the next make a word. Identifiers also
        split at digits and where a capital follows a small letter.
        """
        kinds = self.kinds
        letters = _LETTER_HASHES.take(self.codes, mode="clip")
        if identifiers:
            starts = kinds >= LETTER
            letters *= starts
            starts[1:] &= (kinds[:-1] < LETTER) | (kinds[1:] > kinds[:-1])
        else:
            starts = kinds >= DIGIT
            spaceless = kinds == SPACELESS
            starts[1:] &= (kinds[:-1] < DIGIT) | spaceless[1:] | spaceless[:-1]
        following = (letters[1:] >> np.uint32(3)) | np.uint32(1)
        positions = np.flatnonzero(starts)
        if identifiers:
            following[positions[positions > 0] - 1] = 1
        hashes = np.add.reduceat(letters[:-1] * following, positions, dtype=np.uint32)
        words_before = positions.searchsorted(self.offsets)
        counts = words_before[1:] - words_before[:-1]
        return np.arange(len(counts)).repeat(counts), hashes
