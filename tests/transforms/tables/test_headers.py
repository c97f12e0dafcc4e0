import pytest


def paths(result):
    return [(" > ".join(c["row_path"]), " > ".join(c["column_path"])) for c in result.cells]


def test_dates_under_periods_over_several_rows(read):
    result = read(
        "|2>Three Months Ended|2>Six Months Ended",
        "|2>June 30,|2>June 30,",
        "(in millions)|2024|2023|2024|2023",
        "Sales|5|4|11|9",
        "Costs|3|2|7|5",
    )
    assert paths(result)[3] == ("Sales", "Six Months Ended > June 30, > 2023")


@pytest.mark.parametrize("first", ["Cash|$1,200|$900", "2025|10,930|400", "Goodwill|—|12"])
def test_a_first_record_is_no_header(read, first):
    result = read(first, "Stock|300|250", "Land|80|80", "Total|1,580|1,230")
    assert [column for _, column in paths(result)] == [""] * 8


@pytest.mark.parametrize(
    "rows",
    [
        ["|2>{}", "|Cost|Value", "Bonds|5|6", "Stock|7|8"],
        ["3>December 31, {}", "|Cost|Value", "Bonds|5|6", "Stock|7|8"],
        ["December 31, {}|Cost|Value", "Bonds|5|6", "Stock|7|8"],
        ["|Cost {0}|Value {0}", "Bonds|5|6", "Stock|7|8"],
    ],
)
def test_stacked_years_keep_their_own_headers(read, rows):
    result = read(*(row.format(year) for year in (2024, 2023) for row in rows))
    years = [("2024" in column, "2023" in column) for _, column in paths(result)]
    assert years == [(True, False)] * 4 + [(False, True)] * 4


def test_a_band_holds_until_the_next(read):
    result = read("|Men|Women", "|2>percent", "Oslo|5|6", "|2>thousands", "Oslo|7|8", "Rome|9|1")
    found = [(cell["scale"], cell["unit"]) for cell in result.cells[::2]]
    assert found == [(1, "%"), (1e3, None), (1e3, None)]
    assert paths(result)[2] == ("Oslo", "thousands > Men")


def test_a_total_is_no_part_of_its_last_item(read):
    result = read(
        "|2024",
        "Assets",
        "Current assets:",
        " Cash|1",
        " Stock|2",
        "  Total current assets|3",
        " Land|4",
        "  of which leased|1",
        "Total assets|7",
        "Commitments and contingencies",
        "Equity:",
        " Capital|7",
    )
    assert [row for row, _ in paths(result)] == [
        "Assets > Current assets: > Cash",
        "Assets > Current assets: > Stock",
        "Assets > Current assets: > Total current assets",
        "Assets > Land",
        "Assets > Land > of which leased",
        "Assets > Total assets",
        "Equity: > Capital",
    ]
    assert "Commitments and contingencies" in "".join(p["text"] for p in result.passages)
