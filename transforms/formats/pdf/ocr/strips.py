"""Blots into strips: the runs of letters along one line that the engine is given to read.

The engine's own search for lines passes over cells of one digit, and text on pictures and bands.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from transforms.formats.pdf.geometry import Box, Ints

# In pixels. A lower blot is a dot, a dash or dirt.
LOWEST_LETTER = 7
_HIGHEST_LETTER = 400
# In heights of the text.
_WIDEST_SPACE = 1.1
_WIDEST_GAP_TO_A_DOT = 0.6
# Neighbours on a line share this much of the lower one's height, and differ by at most this factor.
_LEAST_OVERLAP = 0.6
_MOST_UNEQUAL = 2.15
# So few letters, if one of them is broken, do not show how high their line is.
_FEW_LETTERS = 4
_BIN = 16


@dataclass(slots=True, eq=False)
class Strip(Box):
    """A run of blots, in pixels."""

    # Indexes of the blots of the size of letters.
    letters: list[int]
    # Dots, accents and the holes of letters.
    others: list[int]
    # The top and bottom of the letters alone. While the strip grows, they are the usual ones of
    # its last few letters, which follow a line that bends.
    band: tuple[float, float]

    @property
    def blots(self) -> list[int]:
        return self.letters + self.others

    def upside_down(self) -> "Strip":
        """Return the strip in the frame that is two quarter turns further."""
        return Strip(*self.turned(2).edges, self.letters, self.others, self.band)


def find_strips(blots: Ints, walls: Ints) -> list[Strip]:
    """Group blots into level strips, none of which crosses one of the upright `walls`."""
    heights = blots[:, 3] - blots[:, 1]
    boxes, fence = blots.tolist(), _Fence(walls)
    by_left = np.argsort(blots[:, 0], kind="stable")
    is_letter = (heights >= LOWEST_LETTER) & (heights <= _HIGHEST_LETTER)
    strips = _chains(boxes, by_left[is_letter[by_left]].tolist(), fence)
    for strip in strips:
        _trim(strip, blots)
    small = [
        Strip(*Box(*boxes[index]).edges, [], [index], (0, 0))
        for index in by_left[heights[by_left] < LOWEST_LETTER].tolist()
    ]
    # Strips that have grown may now reach one another.
    return _absorbed(_absorbed(strips + small, fence), fence)


class _Fence:
    """Upright rules, by height on the page."""

    def __init__(self, walls: Ints) -> None:
        self._places: dict[int, list[float]] = defaultdict(list)
        for left, top, right, bottom in walls.tolist():
            for row in range(round(top / _BIN), round(bottom / _BIN)):
                self._places[row].append((left + right) / 2)

    def parts(self, left: float, right: float, y: float) -> bool:
        return right - left > 2 and any(
            left <= x <= right for x in self._places.get(int(y // _BIN), ())
        )


def _chains(boxes: list[list[int]], order: list[int], fence: _Fence) -> list[Strip]:
    """Sweep from left to right, adding each blot to the strip that it continues best."""
    strips: list[Strip] = []
    growing: dict[int, dict[Strip, None]] = defaultdict(dict)
    for index in order:
        left, top, right, bottom = boxes[index]
        height, row = bottom - top, (top + bottom) // 2 // _BIN
        best, best_fit = None, 0.0
        for strip in list(growing[row]):
            high, low = strip.band
            if left - strip.right > _WIDEST_SPACE * _MOST_UNEQUAL * (low - high):
                del growing[row][strip]
                continue
            lesser, greater = (height, low - high) if height < low - high else (low - high, height)
            shared = min(bottom, low) - max(top, high)
            if (
                shared > _LEAST_OVERLAP * lesser
                and greater < _MOST_UNEQUAL * lesser
                and left - strip.right < _WIDEST_SPACE * greater
                and (fit := shared / greater + min(len(strip.letters), 5)) > best_fit
                and not fence.parts(strip.right, left, (top + bottom) / 2)
            ):
                best, best_fit = strip, fit
        if best is None:
            strips.append(best := Strip(left, top, right, bottom, [], [], (top, bottom)))
        best.letters.append(index)
        best.right = max(best.right, right)
        last = [boxes[letter] for letter in best.letters[-7:]]
        skip = len(last) // 3
        best.band = sorted([b[1] for b in last])[skip], sorted([b[3] for b in last])[-1 - skip]
        for row in range(int(best.band[0] - 4) // _BIN, int(best.band[1] + 4) // _BIN + 1):
            growing[row][best] = None
    return strips


def _trim(strip: Strip, blots: Ints) -> None:
    """Set a strip's top and bottom, leaving out letters that have run into another line."""
    own = blots[strip.letters]
    heights = own[:, 3] - own[:, 1]
    own = own[heights <= 1.8 * np.sort(heights)[int(0.8 * len(own))]]
    strip.top, strip.bottom = int(own[:, 1].min()), int(own[:, 3].max())
    strip.band = strip.top, strip.bottom


def _absorbed(strips: list[Strip], fence: _Fence) -> list[Strip]:
    """Give each strip the lesser ones in and beside it."""
    hosts: list[Strip] = []
    near: dict[tuple[int, int], dict[Strip, float]] = defaultdict(dict)
    for strip in sorted(strips, key=lambda s: (-len(s.letters), -s.area if s.letters else s.left)):
        choices = near[int(strip.y // _BIN), int(strip.x // (16 * _BIN))]
        fitting = [host for host in choices if _belongs(strip, host, choices[host], fence)]
        if fitting:
            host = min(
                fitting, key=lambda host: abs(host.y - strip.y) - min(0, host.x_overlap(strip))
            )
            height = choices[host]
            host.left, host.right = min(host.left, strip.left), max(host.right, strip.right)
            if strip.height < 1.5 * height and host.height < 1.4 * height:
                host.top, host.bottom = min(host.top, strip.top), max(host.bottom, strip.bottom)
            if strip.letters and 2 * strip.height > height:
                host.letters += strip.letters
                host.others += strip.others
                high, low = zip(host.band, strip.band, strict=True)
                host.band = max(host.top, min(high)), min(host.bottom, max(low))
            else:
                host.others += strip.blots
                if len(host.letters) < _FEW_LETTERS and strip.width > 0.5 * height:
                    host.band = host.top, host.bottom
        else:
            hosts.append(host := strip)
            height = strip.band[1] - strip.band[0]
        if strip.letters:
            reach = host.padded(0.4 * height)
            first, last = (int(x // (16 * _BIN)) for x in (strip.left, strip.right))
            for row in range(int(reach.top // _BIN), int(reach.bottom // _BIN) + 1):
                for column in range(first - 1, last + 2):
                    near[row, column][host] = height
    return hosts


def _belongs(strip: Strip, host: Strip, height: float, fence: _Fence) -> bool:
    """Tell whether a strip is part of a host, whose own letters are `height` high."""
    gap = -host.x_overlap(strip)
    if gap > (_WIDEST_SPACE if 2 * strip.height > height else _WIDEST_GAP_TO_A_DOT) * height:
        return False
    if strip.height > 1.6 * height or (
        len(strip.letters) > 2 and gap > 0 > 2 * strip.height - height
    ):
        return False
    if len(strip.letters) > 2 and strip.height < 0.3 * height:
        return False  # A word within a drawing is no part of it.
    if strip.height < 0.45 * height:
        # Accents stand over the letters, and commas hang under them.
        is_level = host.band[0] - 0.3 * height < strip.y < host.band[1] + 0.15 * height
        # A hairline may fade, and leave the foot of a 2 a blot of its own.
        is_level |= gap < 0 and host.y_overlap(strip) > -2 and len(host.letters) < _FEW_LETTERS
    else:
        is_level = host.y_overlap(strip) > _LEAST_OVERLAP * min(height, strip.height)
    ends = min(host.right, strip.right), max(host.left, strip.left)
    return is_level and not fence.parts(*ends, strip.y)
