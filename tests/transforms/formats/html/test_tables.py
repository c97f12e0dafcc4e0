import pytest
from hypothesis import given
from hypothesis import strategies as st

from schemas.errors import DocumentError
from schemas.table import Cell
from tests.transforms.formats.reading import blocks, cells, sketch
from transforms.limits import Limits
from transforms.tables.grid import place_cells

GRID = "<table><tr><td>a<td>b<tr><td>c<td>d</table>"


def test_spans_and_declared_headers():
    html = """<h2>Crops</h2><table><caption>Table 1. <b>Yields</b></caption>
    <tfoot><tr><td>All<td>3<td>4</tfoot>
    <thead><tr><td rowspan=2><td colspan=2>Year<tr><td>2020<td>2021</thead>
    <tr><td colspan=3>Grain<tr><th style="padding-left:1em">Rye<td>1<td>2</table>"""
    assert sketch(html) == ["## Crops", "table: Table 1. Yields"]
    assert cells(html) == [
        *[(0, 0, "", 2, 1), (0, 1, "Year", 1, 2), (1, 1, "2020", 1, 1), (1, 2, "2021", 1, 1)],
        *[(2, 0, "Grain", 1, 3), (3, 0, "Rye", 1, 1), (3, 1, "1", 1, 1), (3, 2, "2", 1, 1)],
        *[(4, 0, "All", 1, 1), (4, 1, "3", 1, 1), (4, 2, "4", 1, 1)],
    ]
    found = blocks(html)[1].table.cells
    assert [cell.text for cell in found if cell.is_header] == ["", "Year", "2020", "2021", "Rye"]
    assert [(cell.text, cell.indent) for cell in found if cell.indent] == [("Rye", 16)]


def test_indentation_by_inner_style_or_fixed_spaces():
    html = """<table><tr><td>\n  a<td>1<tr><td><p style="margin:0 0 0 9pt">b</p><td>2
    <tr><td>\u3000c<td>3</table>"""
    assert [cell.indent for cell in blocks(html)[0].table.cells[::2]] == [0, 12, 16]


@pytest.mark.parametrize(
    ("attribute", "spans"),
    [
        ('colspan="9007199254740991"', (1, 3)),
        ('colspan="2px"', (1, 2)),
        ('colspan="0"', (1, 1)),
        ('colspan="-2"', (1, 1)),
        ("colspan", (1, 1)),
        ('rowspan="0"', (2, 1)),
        (f'rowspan="{"9" * 5000}"', (2, 1)),
    ],
    ids=lambda value: str(value)[:20],
)
def test_odd_spans_are_read_as_a_browser_reads_them(attribute, spans):
    html = f"<table><tbody><tr><td {attribute}>x<tr><td>a<td>b<td>c<tbody><tr><td>d<td>e</table>"
    found = cells(html)
    assert found[0] == (0, 0, "x", *spans)
    assert found[-2] == (2, 0, "d", 1, 1)


def test_hidden_cells_and_blank_rows_take_no_place():
    html = "<table><tr><td hidden>x<td>a<td>b<tr><td>&nbsp;<td><tr><td>c<td>d</table>"
    assert cells(html) == cells(GRID)


def test_lists_breaks_and_tables_in_cells():
    html = f"""<table><tr><th>Kind<th>Value<tr><td>a | b &lt; c<td>one<br>two
    <tr><td><ul><li>x<li>y</ul><td>{GRID}<tr><td>Sold<td><img src=t.png width=9 alt=Yes></table>"""
    found = [cell[2] for cell in cells(html)]
    assert found[2:] == ["a | b < c", "one\ntwo", "x\ny", "a | b\nc | d", "Sold", "Yes"]


def test_a_table_in_an_item_stays_under_it():
    assert sketch(f"<ul><li>Sizes{GRID}</li></ul>") == ["- Sizes", "  table: "]


def test_aria_tables():
    rows = "".join(
        f'<div role="row"><span role="cell">{a}</span><span role="cell">{b}</span></div>'
        for a, b in ("ab", "cd")
    )
    assert cells(f'<div role="table">{rows}</div>') == cells(GRID)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (f"<table><tr><td>Menu<td>{GRID}</table>", ["Menu", "table: "]),
        (GRID.replace("<table", '<table role="presentation"'), ["a", "b", "c", "d"]),
        (f"<table><tr><td>A<td>B<tr><td>C<td>{'x' * 300}</table>", ["A", "B", "C", "x" * 300]),
        ("<table><tr><td>a<tr><td>b</table>", ["a", "b"]),
        (
            "<table><tr><td>A<td>B<tr><td>C<td><h1>News</h1><p>It rained.</table>",
            ["A", "B", "C", "# News", "It rained."],
        ),
    ],
)
def test_layout_tables_are_read_as_blocks(html, expected):
    assert sketch(html) == expected


def test_neighbouring_lines_are_captions_and_prose_is_not():
    above = (
        f"<p>Table 1. One</p>{GRID}<p><b>表2 二つ目</b></p>{GRID}<p>Table 2 shows more.</p>{GRID}"
    )
    assert sketch(above) == [
        "table: Table 1. One",
        "table: 表2 二つ目",
        "Table 2 shows more.",
        "table: ",
    ]
    below = f"{GRID}<p>Table 1. One</p>{GRID}<p>Table 2. Two</p>"
    assert sketch(below) == ["table: Table 1. One", "table: Table 2. Two"]


def test_a_long_table_with_huge_spans_stays_small():
    row = '<tr><td colspan="1000">a<td>b'
    found = cells(f'<table><tr><th rowspan="0">h{row * 5000}</table>')
    assert (len(found), found[0], found[-1]) == (10001, (0, 0, "h", 5001, 1), (5000, 2, "b", 1, 1))


def test_a_table_past_the_limit_is_refused():
    with pytest.raises(DocumentError, match="--max-table-cells"):
        cells(GRID, max_table_cells=3)


spans = st.tuples(st.integers(0, 4), st.integers(1, 4), st.booleans())


@given(st.lists(st.lists(st.lists(spans, max_size=4), max_size=4), max_size=3))
def test_cells_never_overlap_and_keep_their_order(groups):
    made = [
        [[Cell(0, 0, "x" * filled, rows, cols) for rows, cols, filled in row] for row in group]
        for group in groups
    ]
    filled = [id(cell) for group in made for row in group for cell in row if cell.text]
    placed = place_cells(made, Limits()).cells
    assert [id(cell) for cell in placed if cell.text] == filled
    assert all(cell.row_span > 0 and cell.col_span > 0 for cell in placed)
    covered = [
        (cell.row + down, cell.col + across)
        for cell in placed
        for down in range(cell.row_span)
        for across in range(cell.col_span)
    ]
    assert len(covered) == len(set(covered))
