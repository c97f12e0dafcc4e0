import io
import zipfile
from struct import pack

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import transforms
from schemas.errors import DocumentError
from tests.transforms.formats.office.making import EXAMPLES, saved, stored, with_parts
from transforms.formats.sheets.outline import sheet_blocks
from transforms.formats.sheets.workbook import Worksheet
from transforms.limits import Limits

BOOKS = {each: saved(f"harbour-accounts.{each}") for each in ("xls", "ods")}
BOOKS["xlsx"] = (EXAMPLES / "harbour-accounts.xlsx").read_bytes()


def book_of(picture):
    """Make a workbook of rows that are drawn with "|" between their cells."""
    book = openpyxl.Workbook()
    for line in picture.split("\n"):
        book.active.append([text.strip() or None for text in line.split("|")])
    return book


def facts(result):
    return [" / ".join([*c["row_path"], *c["column_path"], c["text"]]) for c in result.cells]


def read(picture):
    return transforms.extract(stored(book_of(picture)))


def read_csv(data, name="text/csv"):
    return transforms.extract(data if isinstance(data, bytes) else data.encode(), content_type=name)


@pytest.mark.parametrize("format", BOOKS)
def test_a_workbook_gives_its_tables_as_displayed(format):
    result = transforms.extract(BOOKS[format])
    assert [(table["caption"], table["page"]) for table in result.tables] == [
        ("Income and costs (in thousands of pounds)", 1),
        ("Use of berths", 1),
        ("Prices", 3),
        (None, 3),
    ]
    assert {
        "Moorings / 2024 / Summer / 1,312",
        "Dredging / 2023 / Winter / (42)",
        "2 Dec 2024 / Share / 58.5%",
        "Petrol / Per litre / £1.73",
    } <= set(facts(result))
    [dredging] = [cell for cell in result.cells if cell["text"] == "(42)"]
    assert (dredging["number"], dredging["scale"], dredging["page"]) == (-42, 1000, 1)
    assert "Source: the harbour's ledgers." in result.markdown.split("\n\n")
    assert not any(word in result.text for word in ("Workings", "agreed", "visitors"))
    row = result.document
    assert (row["format"], row["page_count"], row["title"]) == (format, 3, "Harbour accounts")
    assert [warning["page"] for warning in row["warnings"]] == [1, 2]


@pytest.mark.parametrize(
    ("picture", "expected"),
    [
        ("Boat|Fee\n\nTern|5\n\n\nSnipe|7", ["Tern / Fee / 5", "Snipe / Fee / 7"]),
        ("Boat|Fee\nTern|5\n\nFuel|Litres\nDiesel|7", ["Tern / Fee / 5", "Diesel / Litres / 7"]),
        (
            "Boat|Fee\nTern|5\nStores\nFuel|Litres\nDiesel|7",
            ["Tern / Fee / 5", "Diesel / Litres / 7"],
        ),
        (
            "|2020|2021\nFee|5|6\n\n|2022|2023\nFee|7|8",
            ["Fee / 2020 / 5", "Fee / 2021 / 6", "Fee / 2022 / 7", "Fee / 2023 / 8"],
        ),
        (
            "Boat|A|B|C\nTern|1||3\n\nOil|7\nGas|8",
            ["Tern / A / 1", "Tern / C / 3", "Oil / 7", "Gas / 8"],
        ),
        ("Item||Cost||Tax\nRope||5||1", ["Rope / Cost / 5", "Rope / Tax / 1"]),
        ("Boat|Fee||Fuel|Litres\nTern|5||Diesel|7", ["Tern / Fee / 5", "Diesel / Litres / 7"]),
        ("Account|1234\nBoat|Fee|Tax\nTern|5|1", ["Tern / Fee / 5", "Tern / Tax / 1"]),
    ],
    ids=["gaps", "stacked", "titled", "years", "narrower", "spacers", "side by side", "preamble"],
)
def test_a_number_stays_under_its_own_header(picture, expected):
    assert facts(read(picture)) == expected


@pytest.mark.parametrize("upper", ["|North||South|", "||North||South"])
def test_a_header_that_is_not_merged_covers_its_group(upper):
    assert facts(read(f"{upper}\nBoat|In|Out|In|Out\nTern|1|2|3|4")) == [
        "Tern / North / In / 1",
        "Tern / North / Out / 2",
        "Tern / South / In / 3",
        "Tern / South / Out / 4",
    ]


def test_a_lone_period_heads_every_column():
    result = read("||First half of 2024\nBoat|In|Out\nTern|1|2")
    assert [cell["column_path"][0] for cell in result.cells] == ["First half of 2024"] * 2


def test_signs_for_missing_numbers_are_no_header():
    assert len(read("Boat|In|Out\nTern|1|2\n\nSnipe|F|F\nGull|3|4").tables) == 1


def test_sections_stay_in_their_table_and_notes_do_not():
    result = read(
        "Item|Cost\nRopes\nHemp|5\n\nPaints\nRed|7\n(a) Before tax\n(b) By hand\n(c) Rounded"
    )
    assert facts(result) == ["Ropes / Hemp / Cost / 5", "Paints / Red / Cost / 7"]
    assert result.markdown.endswith("(a) Before tax\n\n(b) By hand\n\n(c) Rounded")


PLACES = st.tuples(st.integers(0, 9), st.integers(0, 6))
TEXTS = st.sampled_from(["Boat", "Fee", "5", "7.5", "2023", "2024", "Note: none", "-"])


@settings(max_examples=300, deadline=None, derandomize=True)
@given(
    st.dictionaries(PLACES, st.tuples(TEXTS, st.booleans()), min_size=4, max_size=50),
    st.dictionaries(PLACES, st.tuples(st.integers(1, 3), st.integers(1, 3)), max_size=1),
    st.booleans(),
)
def test_cutting_loses_no_word_and_overlaps_no_cells(texts, merged, is_export):
    for (top, left), (rows, columns) in merged.items():
        covered = {(top + r, left + c) for r in range(rows) for c in range(columns) if r or c}
        texts = {place: text for place, text in texts.items() if place not in covered}
    entries = [(*place, text, (is_bold, 0.0)) for place, (text, is_bold) in texts.items()]
    words = []
    for block in sheet_blocks(Worksheet("", False, entries, merged), 1, Limits(), is_export):
        cells = block.table.cells if block.table else []
        words += " ".join([block.text, *(cell.text for cell in cells)]).split()
        taken = [
            (cell.row + row, cell.col + col)
            for cell in cells
            for row in range(cell.row_span)
            for col in range(cell.col_span)
        ]
        assert len(set(taken)) == len(taken) >= len(cells)
    assert sorted(words) == sorted(" ".join(text for text, _ in texts.values()).split())


def test_rows_that_a_filter_or_group_hides_are_still_data():
    filtered, grouped, hidden = books = [book_of("Boat|Fee\nTern|5\nSnipe|7") for _ in range(3)]
    filtered.active.auto_filter.ref = "A1:B3"
    filtered.active.auto_filter.add_filter_column(0, ["Snipe"])
    grouped.active.row_dimensions[2].outlineLevel = 1
    for book in books:
        book.active.row_dimensions[2].hidden = True
    assert [len(transforms.extract(stored(book)).cells) for book in books] == [2, 2, 1]
    assert transforms.extract(stored(hidden)).document["warnings"][0]["code"] == "hidden_content"


def test_a_formula_with_no_saved_result_is_reported():
    [warning] = read("Boat|Fee\nTern|5\nTotal|=SUM(B2)").document["warnings"]
    assert warning["code"] == "uncalculated"


def test_page_headers_are_furniture():
    book = book_of("Boat|Fee\nTern|5")
    book.active.oddHeader.left.text, book.active.oddFooter.right.text = "Fees && dues", "&P"
    assert transforms.extract(stored(book)).document["furniture"] == ["Fees & dues"]


def test_far_cells_cost_no_more_than_near_ones():
    book = book_of("Boat|Fee\nTern|5")
    book.active["XFD1048576"] = "End"
    assert transforms.extract(stored(book)).text.endswith("End")


def test_repeated_cells_are_counted_before_they_are_made():
    def repeated(content):
        repeat = b'<table:table-row table:number-rows-repeated="900000000" '
        return content.replace(b"<table:table-row ", repeat, 1)

    with pytest.raises(DocumentError, match="--max-table-cells"):
        transforms.extract(with_parts(BOOKS["ods"], {"content.xml": repeated}))


def test_a_binary_workbook_keeps_its_sheet_numbers():
    def record(kind, body):
        return (
            bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7])
            + bytes([len(body)])
            + body
        )

    def string(text):
        return pack("<I", len(text)) + text.encode("utf-16-le")

    def links(kind, target):
        kind = f"http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}"
        space = "http://schemas.openxmlformats.org/package/2006/relationships"
        link = f'<Relationship Id="r1" Type="{kind}" Target="{target}"/>'
        return f'<Relationships xmlns="{space}">{link}</Relationships>'

    listed = [(1, "Drafts"), (0, "Fees")]
    book = b"".join(record(156, pack("<II", s, 1) + string("r1") + string(n)) for s, n in listed)
    sheet = b"".join(
        record(0, pack("<I", row).ljust(25, b"\0"))
        + b"".join(record(6, pack("<II", col, 0) + string(text)) for col, text in enumerate(texts))
        for row, texts in enumerate([["Boat", "Fee"], ["Tern", "5"]])
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as package:
        package.writestr("[Content_Types].xml", "<Types/>")
        package.writestr("_rels/.rels", links("officeDocument", "xl/workbook.bin"))
        package.writestr("xl/_rels/workbook.bin.rels", links("worksheet", "sheet.bin"))
        package.writestr("xl/workbook.bin", record(131, b"") + book)
        package.writestr("xl/sheet.bin", record(129, b"") + sheet)
    result = transforms.extract(file.getvalue())
    assert (facts(result), result.cells[0]["page"]) == (["Tern / Fee / 5"], 2)


CLEAN = 'Item,Place,Units\nCrème brûlée,Café,12\n"Tea, green",Quay,7\n'


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\n,,\r\n") + "\x1a",
        "Stock list\n\n" + CLEAN,
        "Exported,by the office\n" + CLEAN,
        "Item;Place;Units\nCrème brûlée;Café;12\nTea, green;Quay;7",
        "sep=|\nItem|Place|Units\nCrème brûlée|Café|12\nTea, green|Quay|7",
        "Item\tPlace\tUnits\nCrème brûlée\0\tCafé\t12\nTea, green\tQuay\t7",
    ],
)
def test_csv_as_people_save_it(data):
    assert facts(read_csv(data)) == facts(read_csv(CLEAN))
    assert "Tea, green / Units / 7" in facts(read_csv(data))


def test_decimal_commas_do_not_separate_fields():
    assert [cell["number"] for cell in read_csv("Item;Price\nTea;1,5\nJam;2,25").cells] == [
        1.5,
        2.25,
    ]


def test_an_unclosed_quote_names_its_line():
    with pytest.raises(DocumentError, match="line 3"):
        read_csv('Item,Units\nTea,1\n"Jam,2\nOil,3\n')


def test_a_quote_in_tab_separated_text_is_text():
    result = read_csv('Item\tUnits\n"Best tea\t1\nJam\t2', "text/tab-separated-values")
    assert facts(result) == ['"Best tea / Units / 1', "Jam / Units / 2"]
    assert result.document["format"] == "tsv"
