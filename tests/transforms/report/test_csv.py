import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.transforms.report.pages import csv_rows
from transforms.report.grids import grid_rows, spreadsheet_text, table_csv


def cell(row, col, text, row_span=1, col_span=1):
    return {"row": row, "col": col, "text": text, "row_span": row_span, "col_span": col_span}


@pytest.mark.parametrize(
    "text",
    [
        "=1+1",
        "+A1",
        "-2+3",
        "-1-1",
        "@SUM(A1)",
        " =1",
        "\t1",
        "\r=1",
        "\n=1",
        "＝1",
        "\u200b=1",
        "-e5",
    ],
)
def test_a_formula_becomes_text(text):
    assert spreadsheet_text(text) == "'" + text


@pytest.mark.parametrize(
    "text",
    ["-5", "+5", "-0.25", "-.5", "-1,234.5", "-1 234,5", "-3.2%", "-1e-3", "-$5", "-", "a=b", ""],
)
def test_numbers_and_plain_text_stay_as_they_are(text):
    assert spreadsheet_text(text) == text


def test_a_typeset_minus_becomes_one_that_spreadsheets_read():
    assert spreadsheet_text("−1.5e−3") == "-1.5e-3"
    assert spreadsheet_text("−1+1") == "−1+1"


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_every_number_survives(number):
    assert float(spreadsheet_text(str(number))) == number


@given(st.text('=+-@−1e.,A( \t\r\n"é', max_size=6))
def test_a_cell_reads_back_and_cannot_compute(text):
    [[written, _]] = csv_rows(table_csv([cell(0, 0, text), cell(0, 1, "x")]))
    assert written in (text, "'" + text, text.replace("−", "-"))
    if written.lstrip().startswith(("=", "@", "+", "-")):
        assert not set(written) & set("=@A(")


def test_merged_and_missing_cells_keep_their_places():
    cells = [cell(0, 0, "Bed", row_span=2), cell(0, 1, "Spring", col_span=2), cell(1, 2, "mm")]
    assert csv_rows(table_csv(cells)) == [["Bed", "Spring", ""], ["", "", "mm"]]
    assert grid_rows(cells) == [cells[:2], [None, cells[2]]]


def test_a_long_table_is_cut_on_the_page_but_not_in_the_csv():
    cells = [cell(row, col, "1") for row in range(2000) for col in range(3)]
    assert len(grid_rows(cells)) == 1000
    assert len(csv_rows(table_csv(cells))) == 2000
