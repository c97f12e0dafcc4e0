"""Splits CSV and TSV text into rows, whichever separator it has."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from schemas.errors import DocumentError

# In a tie the earlier wins, since decimal commas can make as even a table as the true separator.
_SEPARATORS = "\t;,|"
_DECLARED = re.compile(r'"?sep=(.)"?\s*?(?:\r\n?|\n)')
_SAMPLE_ROWS = 200
_END = "\ufdd0"
# A field may be a whole web page. The csv module has only this one setting for every reader.
csv.field_size_limit(2**31 - 1)


def separator_of(head: str) -> str:
    """Return the separator that gives the most rows one number of fields."""
    if declared := _DECLARED.match(head):
        return declared[1]

    def evenness(separator: str) -> int:
        rows = csv.reader(io.StringIO(head, ""), delimiter=separator, skipinitialspace=True)
        widths = Counter(len(row) for row in islice(rows, _SAMPLE_ROWS) if len(row) > 1)
        return max(widths.values(), default=0)

    return max(_SEPARATORS, key=evenness)


def split_rows(lines: Iterable[str], head: str) -> Iterator[list[str]]:
    """Yield the fields of each row. `head` is the start of the same text."""
    separator = separator_of(head)
    # An unclosed quote takes in all that follows, and so also this last line.
    reader = csv.reader(chain(lines, [_END]), delimiter=separator, skipinitialspace=True)
    line = 1
    for row in islice(reader, bool(_DECLARED.match(head)), None):
        if row == [_END]:
            return
        if row and row[-1].endswith(_END):
            message = f"a quotation mark in line {line:,} is never closed; close it or double it"
            raise DocumentError("damaged", message)
        yield row
        line = reader.line_num + 1
