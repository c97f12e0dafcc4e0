import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

from tests.transforms.formats.pdf.drawing import CROPS, PROSE, Pdf, grid

RIGHTS = [380, 460, 540]
INCOME = [
    ("Revenue:",),
    ("  Kettles", "$1,200", "$1,100", "$950"),
    ("  Repairs", "310", "280", "—"),
    ("    Total revenue", "1,510", "1,380", "950"),
    (),
    ("Costs:",),
    ("  Copper and tin", "(820)", "(790)", "(610)"),
    ("  Wages", "(400)", "(380)", "(300)"),
    (),
    (),
    ("Net income", "$290", "$210", "$40"),
    (),
    ("Earnings per share", "$2.90", "$2.10", "$0.40"),
]


def right(pdf, x, y, text):
    pdf.text(x - stringWidth(text, "Times-Roman", 10), y, text)


def centred(pdf, x, y, text, font="Times-Bold"):
    pdf.text(x - stringWidth(text, font, 10) / 2, y, text, font)


def heads(pdf, y, years=(2024, 2023, 2022), ruled=True):
    centred(pdf, 430, y, "Three Months Ended")
    for x, year in zip(RIGHTS, years, strict=True):
        centred(pdf, x - 30, y + 14, "June 30,")
        centred(pdf, x - 30, y + 25, str(year))
        if ruled:
            pdf.line(x - 62, y + 28, x + 4, y + 28)
    return y + 42


def records(pdf, y, rows, style="totals"):
    for number, (label, *values) in enumerate(row or ("",) for row in rows):
        name, left = label.strip(), 72 + 5 * (len(label) - len(label.lstrip()))
        if style == "stripes" and number % 2:
            for a, b in ((72, 316), (316, 318), (318, 396), (396, 398), (398, 544)):
                pdf.box(a, y - 10, b, y + 3)
        dots = " ." * int((300 - left - stringWidth(name, "Times-Roman", 10)) / 5)
        pdf.text(left, y, name + dots * (style == "leaders" and bool(values)))
        for x, value in zip(RIGHTS, values, strict=False):
            if value[0] == "$":
                pdf.text(x - 62, y, "$")
            right(pdf, x + 3.3 * (value[-1] == ")"), y, value.lstrip("$"))
            if style != "bare" and name.startswith(("Total", "Net")):
                pdf.line(x - 62, y - 10, x + 4, y - 10)
        y += 13
    return y


def values(result):
    return {
        (*cell["row_path"], cell["column_path"][-1][-4:]): cell["number"] * cell["scale"]
        for cell in result.cells
    }


@pytest.mark.parametrize("style", ["totals", "stripes", "leaders", "bare"])
def test_a_statement_is_one_table_under_its_years(style):
    pdf = Pdf()
    centred(pdf, 306, 80, "STATEMENTS OF INCOME")
    centred(pdf, 306, 94, "(In millions, except per share amounts)", "Times-Roman")
    end = records(pdf, heads(pdf, 120, ruled=style != "bare"), INCOME, style)
    pdf.paragraph(end + 24, PROSE[0])
    result = pdf.extract()
    [table] = result.tables
    assert (table["caption"], len(grid(table)[0])) == ("STATEMENTS OF INCOME", 4)
    assert result.cells[2]["column_path"] == ["Three Months Ended", "June 30, 2022"]
    found = values(result)
    assert len(found) == 21
    assert found["Revenue:", "Kettles", "2024"] == 1200e6
    assert found["Revenue:", "Repairs", "2022"] == 0
    assert found["Revenue:", "Total revenue", "2023"] == 1380e6
    assert found["Costs:", "Wages", "2022"] == -300e6
    assert found["Earnings per share", "2023"] == 2.10
    assert result.text.endswith(PROSE[0])


def test_statements_of_one_width_keep_their_own_years():
    pdf = Pdf()
    end = records(pdf, heads(pdf, 80), INCOME[:4], "stripes")
    records(pdf, heads(pdf, end + 14, (2021, 2020, 2019)), INCOME[:4], "stripes")
    result = pdf.extract()
    assert len(result.tables) == 2
    assert values(result)["Revenue:", "Kettles", "2020"] == 1100


def test_a_statement_keeps_its_years_on_the_next_page():
    pdf = Pdf()
    records(pdf, heads(pdf, 690), INCOME[:4])
    pdf.next_page()
    pdf.paragraph(records(pdf, 60, INCOME[5:]) + 24, PROSE[0])
    result = pdf.extract()
    assert values(result)["Costs:", "Wages", "2023"] == -380
    assert {cell["page"] for cell in result.cells} == {1, 2}


def test_records_with_no_header_stay_records():
    pdf = Pdf()
    records(pdf, pdf.paragraph(72, PROSE[0]) + 10, INCOME[1:4] + INCOME[6:8])
    cells = pdf.extract().cells
    assert [cell["column_path"] for cell in cells] == [[]] * 15


@pytest.mark.parametrize("gap", [0, 5])
@pytest.mark.parametrize("dated", [True, False])
def test_a_ledger_keeps_wrapped_lines_with_their_record(gap, dated):
    ledger = [
        ("03/01/2024", ["Card payment to the smith for", "hinges and screws"], "42.10", "957.90"),
        ("03/04/2024", ["Standing order"], "300.00", "657.90"),
        ("03/09/2024", ["Transfer", "Reference 8841", "Harbor branch"], "50.00", "607.90"),
        ("03/12/2024", ["Cash withdrawal"], "20.00", "587.90"),
        ("03/15/2024", ["Direct debit to the water board", "Account W-20417"], "31.25", "556.65"),
    ]  # fmt: skip
    pdf, y = Pdf(), 80
    for date, lines, amount, balance in [("Date", ["Details"], "Paid", "Balance"), *ledger]:
        pdf.text(72, y, date * dated)
        right(pdf, 460, y, amount)
        right(pdf, 540, y, balance)
        for line in lines:
            pdf.text(150, y, line)
            y += 12
        y += gap + 4 * (date == "Date")
    pdf.line(72 if dated else 150, 84, 540, 84)
    [table] = pdf.extract().tables
    if dated or gap:
        expected = [
            [date] * dated + [" ".join(lines), *amounts] for date, lines, *amounts in ledger
        ]
        assert grid(table)[1:] == expected
    else:  # Nothing but its small first letter says that a line goes on.
        assert grid(table)[1][0] == " ".join(ledger[0][1])


@pytest.mark.parametrize("last", ["Spelt", "Emmer"])
def test_like_tables_on_following_pages_lose_no_record(last):
    pdf = Pdf()
    pdf.table(700, CROPS)
    pdf.next_page()
    pdf.table(100, [*CROPS[:-1], [last, *CROPS[-1][1:]]])
    result = pdf.extract()
    assert len(result.tables) == (2 if last == "Spelt" else 1)
    assert [cell["row_path"] for cell in result.cells].count(["Oats"]) == 6


def test_a_year_over_an_amount_and_its_share_heads_both():
    pdf = Pdf()
    for x, year in ((300, "2024"), (460, "2023")):
        centred(pdf, x + 40, 100, year)
        pdf.line(x - 30, 103, x + 110, 103)
    for y, label in ((116, "Federal tax"), (129, "State tax"), (142, "Credits")):
        pdf.text(72, y, label)
        for x, text in zip((330, 405, 490, 565), ("1,403", "21.0", "1,127", "20.5"), strict=True):
            right(pdf, x, y, text)
    years = [cell["column_path"] for cell in pdf.extract().cells[:4]]
    assert years == [["2024"], ["2024"], ["2023"], ["2023"]]
