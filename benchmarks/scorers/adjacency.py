"""The table measure of the ICDAR 2013 competition: which texts stand next to which."""

from collections import Counter, defaultdict
from itertools import pairwise

from benchmarks.scorers.common import squeezed


def neighbours(tables):
    """Count the pairs of a filled cell and the next filled one, to its right or below it."""
    pairs = Counter()
    for table in tables:
        cells = [cell for cell in table["cells"] if squeezed(cell["text"])]
        texts = [squeezed(cell["text"]) for cell in cells]
        for shared, varying in (("row", "col"), ("col", "row")):
            crossing = defaultdict(list)
            for number in sorted(range(len(cells)), key=lambda n: cells[n][varying]):
                start = cells[number][shared]
                for line in range(start, start + cells[number][f"{shared}_span"]):
                    crossing[line].append(number)
            # Two merged cells that meet on several lines are one pair.
            for first, second in {pair for line in crossing.values() for pair in pairwise(line)}:
                pairs[shared, texts[first], texts[second]] += 1
    return pairs
