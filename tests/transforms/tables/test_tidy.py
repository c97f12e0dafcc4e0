from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from schemas.table import Cell
from transforms.limits import Limits
from transforms.tables.grid import place_cells
from transforms.tables.tidy import tidy


@pytest.mark.parametrize(
    ("rows", "text"),
    [
        (["|3>2024||2>Up", "Tea|$|(1,200|)||5|%"], "\t2024\tUp\nTea\t$(1,200)\t5%"),
        (["|2>2024", "Tea . . . . . .|$|—", "Jam......|2>(4 )"], "\t2024\nTea\t$—\nJam\t(4)"),
        (["|2>2024", "Tea|5|(1)", "Jam|6|", "Rye|7|"], "\t2024\nTea\t5 (1)\nJam\t6\nRye\t7"),
        (["|A|B", "Tea|5|(1)", "Jam|6|", "Rye|7|"], "\tA\tB\nTea\t5\t(1)\nJam\t6\nRye\t7"),
        (["|Sign|Sum", "Tea|$|5", "Jam|€|6"], "\tSign\tSum\nTea\t$\t5\nJam\t€\t6"),
        (["|2024|%", "Tea|5|40", "Jam|6|60"], "\t2024\t%\nTea\t5\t40\nJam\t6\t60"),
    ],
)
def test_signs_join_their_numbers_unless_they_have_a_column(read, rows, text):
    assert read(*rows).text == text


def tables(texts):
    cell = st.builds(Cell, st.just(0), st.just(0), texts, st.integers(1, 2), st.integers(1, 3))
    rows = st.lists(st.lists(cell, max_size=6), max_size=5)
    return rows.map(lambda found: place_cells([found], Limits()))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(tables(st.sampled_from(["", "", "$", ")", "%", "12", "(1)", "—", "円", "Tea"])))
def test_no_text_is_lost_and_no_cells_overlap(table):
    cells = tidy(table).cells
    before, after = ("".join(c.text for c in own).replace(" ", "") for own in (table.cells, cells))
    assert before == after
    taken = [
        (c.row + r, c.col + k) for c in cells for r in range(c.row_span) for k in range(c.col_span)
    ]
    assert len(taken) == len(set(taken)) >= len(cells)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(tables(st.sampled_from(["", "", "Tea"])))
def test_cells_stay_over_the_same_cells(table):
    def over(cells):
        pairs = combinations([cell for cell in cells if cell.text], 2)
        return [a.col < b.col + b.col_span and b.col < a.col + a.col_span for a, b in pairs]

    assert over(tidy(table).cells) == over(table.cells)
