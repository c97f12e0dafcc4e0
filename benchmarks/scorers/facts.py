"""Whether the numbers of financial tables keep their meaning, against the facts in NAME.json.

A fact is a row's label, a year, the number as printed, and its value with sign and scale.
found   a cell has that number alone, in a row that has the label
bound   and the headers above it name that year and no other
wrong   it is found, and its headers name only other years
valued  a row of `cells` has the label, that year alone, and the value as `number` times `scale`
"""

import json
import math
import re
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from benchmarks.scorers.common import documents_by_name, squeezed

MEASURES = ("found", "bound", "wrong", "valued")
_YEAR = re.compile(r"(?<![\d.$])(?:19|20)\d{2}(?![\d%]|[.,]\d)")

load = documents_by_name


def score(folder, documents):
    """Return the means over documents, and each document's figures."""
    each = {
        path.stem: score_document(json.loads(path.read_bytes()), documents.get(path.stem, {}))
        for path in sorted(Path(folder).glob("*.json"))
    }
    return {name: fmean(one[name] for one in each.values()) for name in MEASURES}, each


def score_document(facts, document):
    printed, stored = defaultdict(list), defaultdict(list)
    for table in document.get("tables", []):
        for cell, row_text, years in _in_context(table["cells"]):
            printed[_digits(cell)].append((row_text, years))
    for cell in document.get("cells", []):
        stored[_digits(cell)].append(cell)
    counts = dict.fromkeys(MEASURES, 0)
    for fact in facts:
        label, year = squeezed(fact["label"]), fact["year"]
        headed = [years for row_text, years in printed[fact["printed"]] if label in row_text]
        counts["found"] += bool(headed)
        counts["bound"] += {year} in headed
        counts["wrong"] += any(headed) and all(year not in years for years in headed)
        counts["valued"] += any(_states(cell, fact) for cell in stored[fact["printed"]])
    return {name: count / len(facts) for name, count in counts.items()}


def _in_context(cells):
    """Yield each cell with the text of its row, and the years in the headers above it."""
    row_texts, years_by_column = defaultdict(str), defaultdict(list)
    for cell in sorted(cells, key=lambda cell: cell["col"]):
        for row in _extent(cell, "row"):
            row_texts[row] += squeezed(cell["text"])
        for col in _extent(cell, "col") if cell.get("is_header") else ():
            years_by_column[col] += [(cell["row"], year) for year in _YEAR.findall(cell["text"])]
    for cell in cells:
        headers = (each for col in _extent(cell, "col") for each in years_by_column[col])
        yield cell, row_texts[cell["row"]], {year for row, year in headers if row < cell["row"]}


def _states(cell, fact):
    return (
        cell["number"] is not None
        and math.isclose(cell["number"] * cell["scale"], fact["value"])
        and squeezed(fact["label"]) in squeezed(" ".join(cell["row_path"]))
        and set(_YEAR.findall(" ".join(cell["column_path"]))) == {fact["year"]}
    )


def _extent(cell, axis):
    return range(cell[axis], cell[axis] + cell[f"{axis}_span"])


def _digits(cell):
    return re.sub(r"[-−$()\s]", "", cell["text"])
