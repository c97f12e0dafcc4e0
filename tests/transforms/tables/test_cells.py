import pickle
from pathlib import Path

import pytest

import transforms
from schemas.errors import UsageError

EXAMPLE = Path(__file__).parents[3] / "examples/income-statement.html"
PROSE = "<p>" + "The works made more kettles this year than in any year before it. " * 4 + "</p>"


def measures(result):
    return [(cell["number"], cell["scale"], cell["unit"]) for cell in result.cells]


def test_the_example_statement():
    result = transforms.extract(EXAMPLE)
    [table] = result.tables
    assert table["caption"] == "Statements of income"
    assert {cell["table_id"] for cell in result.cells} == {table["table_id"]}
    last = [cell for cell in result.cells if cell["column_path"][-1] == "2022"]
    assert last[0]["column_path"] == ["Year ended December 31,", "2022"]
    assert [(c["row_path"], c["text"], c["number"] * c["scale"], c["unit"]) for c in last] == [
        (["Revenue:", "Kettles"], "$3,402", 3402000, "$"),
        (["Revenue:", "Repairs"], "—", 0, "$"),
        (["Revenue:", "Total revenue"], "3,402", 3402000, "$"),
        (["Costs:", "Copper and tin"], "(1,515)", -1515000, "$"),
        (["Costs:", "Wages"], "(1,577)", -1577000, "$"),
        (["Costs:", "Total costs"], "(3,092)", -3092000, "$"),
        (["Net income"], "$310", 310000, "$"),
        (["Net margin"], "9.1%", 9.1, "%"),
        (["Earnings per share"], "$1.55", 1.55, "$"),
    ]
    assert type(last[0]) is dict and pickle.loads(pickle.dumps(last)) == last


def test_a_numeric_dataframe(read):
    frame = transforms.table_to_dataframe(transforms.extract(EXAMPLE).tables[0], numeric=True)
    assert frame.shape == (11, 3) and (frame.dtypes == "float64").all()
    assert frame.loc["Wages"].tolist() == [-1845, -1705, -1577]
    [table] = read("Crop|Soil|Yield", "Oats|loam|5.1", "Rye|sand|n/a", "Spelt|clay|4").tables
    frame = transforms.table_to_dataframe(table, numeric=True)
    assert frame["Soil"].tolist() == ["loam", "sand", "clay"]
    assert frame["Yield"].fillna(-1).tolist() == [5.1, -1, 4]
    for cell in table["cells"]:
        del cell["number"]
    with pytest.raises(UsageError, match="extract again"):
        transforms.table_to_dataframe(table, numeric=True)


@pytest.mark.parametrize(
    ("note", "scale", "unit"),
    [
        ("(In millions)", 1e6, None),
        ("Dollars in thousands", 1e3, "$"),
        ("US$ bn", 1e9, "US$"),
        ("£'000", 1e3, "£"),
        ("€m", 1e6, "€"),
        ("in Mio. EUR", 1e6, "EUR"),
        ("TEUR", 1e3, "EUR"),
        ("In millions of CHF", 1e6, "CHF"),
        ("(en milliers d'euros)", 1e3, "€"),
        ("(₹ crore)", 1e7, "₹"),
        ("（単位：百万円）", 1e6, "円"),
        ("(kg)", 1, "kg"),
        ("Zone EUR", 1, None),
        ("Loans over $5 million", 1, None),
        ("Cases per million", 1, None),
    ],
)
@pytest.mark.parametrize("place", ["line", "corner", "column", "row"])
def test_where_a_scale_is_stated(read, note, scale, unit, place):
    at = {place: note}.get
    rows = f"{at('corner', '')}|{at('column', 'North')}", f"{at('row', 'Sales')}|12", "Costs|7"
    assert measures(read(*rows, above=f"<p>{at('line', '')}</p>"))[0] == (12, scale, unit)


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("Diluted earnings per share|$6.11", (6.11, 1, "$")),
        ("Dividends declared ($0.24 per share)|(900)", (-900, 1e6, "$")),
        ("Common stock, $1 par value per share; 50 shares authorized|12", (12, 1e6, "$")),
        ("Weighted-average shares|15,300", (15300, 1e3, None)),
        ("Tax rate|21%", (21, 1, "%")),
        ("Margin (%)|40", (40, 1, "%")),
        ("Number of stores|815", (815, 1, None)),
        ("Copper used|4 kg", (4, 1, "kg")),
        ("Backlog|$1.2 billion", (1.2, 1e9, "$")),
        ("Price|<s>18</s> 12", (None, 1, None)),
    ],
)
def test_what_the_scale_of_a_statement_is_for(read, row, expected):
    note = "(In millions, except number of shares, which are in thousands, and per share amounts)"
    result = read("|2024", "Sales|$5,000", "Costs|3,000", row, above=f"<p>{note}</p>")
    assert measures(result)[-1] == expected


def test_years_and_references_to_notes_have_no_scale(read):
    result = read("€m|Note|Due|2024", "Bonds|4.1|2031|1,500", "Loans|4.2|2027|300")
    assert measures(result)[:3] == [(4.1, 1, None), (2031, 1, None), (1500, 1e6, "€")]


def test_a_percent_sign_on_the_first_row_holds_for_the_rest(read):
    result = read("(in millions)|2024", "Federal rate|21.0%", "State taxes|1.2", "Total|22.2%")
    assert measures(result)[1] == (1.2, 1, "%")


@pytest.mark.parametrize(
    "standing",
    [
        "<p>All dollar amounts in the tables are stated in millions.</p>",
        "<h2>Notes</h2><p>(Dollars in millions, except per share amounts)</p>",
    ],
)
def test_a_scale_for_the_whole_document_is_for_money_alone(read, standing):
    above = standing + PROSE * 6
    assert measures(read("|2024", "Sales|$50", "Costs|$30", above=above))[0] == (50, 1e6, "$")
    assert measures(read("|2024", "Shops|50", "Depots|30", above=above))[0] == (50, 1, None)


def test_the_scale_of_one_table_does_not_reach_past_prose(read):
    first = "<p>Sales were (in millions):</p><table><tr><td><td>2024<tr><td>Tea<td>$5</table>"
    rows = "|2024", "Rent|$900", "Heat|$40"
    assert measures(read(*rows, above=first + "<p>Costs</p>"))[1] == (900, 1e6, "$")
    assert measures(read(*rows, above=first + PROSE))[1] == (900, 1, "$")


@pytest.mark.parametrize(
    ("other", "language", "number"),
    [
        ("7", "en", 1.234),
        ("7", "de", 1234),
        ("7", "", None),
        ("7", "es", None),
        ("7,5", "", 1234),
        ("1.234,5", "en", 1234),
        ("0.75", "de", 1.234),
    ],
)
def test_the_decimal_mark_is_the_documents(read, other, language, number):
    assert read("|A", "x|1.234", f"y|{other}", language=language).cells[0]["number"] == number


def test_japanese_units(read):
    result = read("|2>前期", "売上高|1,353|百万円", "利益|△ 28|〃", "配当|5|", language="ja")
    assert measures(result) == [(1353, 1e6, "円"), (-28, 1e6, "円"), (5, 1e6, "円")]
    result = read(
        "2>回次|第1期",
        "売上高|(千円)|1,200",
        "利益|〃|300",
        "１株当たり配当額|(円)|50",
        language="ja",
    )
    assert measures(result) == [(1200, 1e3, "円"), (300, 1e3, "円"), (50, 1, "円")]


def test_a_dash_is_zero_only_in_accounts(read):
    assert read("|Goals", "Oslo|3", "Rome|–").cells[1]["number"] is None
    assert measures(read("|2024", "Tea|$3", "Jam|$–"))[1] == (0, 1, "$")


@pytest.mark.parametrize(
    ("above", "name"),
    [
        ("<h2>Balance sheet</h2><p>(Unaudited)</p><p>As of June 30, 2024</p>", "Balance sheet"),
        ("<p><b>Balance sheet</b></p>", "Balance sheet"),
        ("<h2>Results</h2><p>They were as follows:</p>", None),
        ("<h2>Results</h2>" + PROSE, None),
    ],
)
def test_a_tables_name_is_its_caption(read, above, name):
    assert read("|2024", "Cash|5", above=above).tables[0]["caption"] == name


def test_the_unit_of_the_labels_is_not_that_of_the_values(read):
    for corner in ("Age (years)", "Income ($ thousands)"):
        result = read(f"{corner}|Homes", "Under 18|4", "18–24|31", "25 and over|77")
        assert measures(result)[1] == (31, 1, None)


def test_a_first_cell_may_give_its_column_a_scale(read):
    rows = "Declared|Paid|Amount", "Year 2024||(In millions)", "May|June|$50", "July|August|51"
    assert measures(read(*rows))[-1] == (51, 1e6, "$")
