"""The parts, items and notes that a securities filing is made of."""

import re
from itertools import groupby

from schemas.outline import Block

_TITLE = r"(?:[.:]? ?[-–—]? ?[^\sa-z\d,;.)].*)"
_DIVISION = re.compile(
    rf"(?:(PART|Part) [IVX]{{1,4}}\b"
    r"|(ITEMS?|Items?) \d\d?(?:[A-D]|\.\d\d)?(?: (?:and|AND|&) \d\d?)?\b"
    rf"|(NOTE|Note) \d\d?\b){_TITLE}?\.?"
)
_ITEM = 2
_LONGEST = 250
_SECOND_SENTENCE = re.compile(r"[a-z]{3}\. [A-Z]")
_PAGE_NUMBER = re.compile(r"[ .]\d{1,3}$")
# More divisions than this with nothing between them are a table of contents.
_MOST_IN_A_ROW = 5


def division_ranks(blocks: list[Block]) -> dict[int, int]:
    """Return, by position, 1 for each line that opens a part, 2 for an item and 3 for a note."""
    ranks = {
        index: match.lastindex or 0
        for index, block in enumerate(blocks)
        if block.text.startswith(("Item", "ITEM", "Part", "PART", "Note", "NOTE"))
        and block.kind == "paragraph"
        and len(block.text) <= _LONGEST
        and (match := _DIVISION.fullmatch(block.text.replace("\n", " ")))
        and _is_title(block)
    }
    # A shop's "Item 1" has no stop after its number.
    if not any(rank == _ITEM and "." in blocks[i].text[:10] for i, rank in ranks.items()):
        return {}
    for _, pairs in groupby(enumerate(list(ranks)), lambda pair: pair[1] - pair[0]):
        run = [index for _, index in pairs]
        if len(run) > _MOST_IN_A_ROW or run[-1] == len(blocks) - 1:
            for index in run:
                del ranks[index]
    return ranks


def _is_title(block: Block) -> bool:
    """Tell a division's title from a sentence about it, and from its entry in the contents."""
    text = block.text
    if any(mark.kind == "link" for mark in block.marks) or _PAGE_NUMBER.search(text, 8):
        return False
    bold = sum(mark.end - mark.start for mark in block.marks if mark.kind == "strong")
    if text.isupper() or 10 * bold >= 9 * len(text):
        return True
    words = [word for word in text.split() if len(word) > 4]
    is_capitalised = 2 * sum(word[0].islower() for word in words) <= len(words)
    return is_capitalised and not _SECOND_SENTENCE.search(text)
