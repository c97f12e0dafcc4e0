import pytest

from schemas.errors import DocumentError
from schemas.outline import Block, Outline
from schemas.place import Place
from schemas.table import Cell, Table
from transforms.tables.dataframe import table_to_dataframe

LAYERED = """<table>
<tr><td rowspan=2></td><td colspan=2>2023</td><td rowspan=2>Total</td></tr>
<tr><td>Q1</td><td>Q2</td></tr>
<tr><td colspan=4>Europe</td></tr>
<tr><td>France</td><td>1</td><td>2</td><td>3</td></tr>
<tr><td colspan=4>Asia</td></tr>
<tr><td>Japan</td><td>4</td><td>5</td><td>9</td></tr></table>"""


def grid(*rows):
    """Return an outline of one table with no marked headers, as a PDF gives."""
    cells = [
        Cell(r, c, text.strip(), indent=len(text) - len(text.lstrip()))
        for r, row in enumerate(rows)
        for c, text in enumerate(row.split("|"))
    ]
    return Outline([Block("table", "", "table", Place(), table=Table(cells))])


def test_a_long_table_keeps_its_context_and_whole_rows(convert):
    rows = "".join(f"<tr><td>Town {n}</td><td>{n}0</td><td>{n}.5</td></tr>" for n in range(200))
    passages = convert(
        "<h1>Census</h1><table><caption>Table 1. Towns</caption>"
        f"<tr><th>Name</th><th>People</th><th>Area</th></tr>{rows}</table>"
    ).passages
    assert 20 < len(passages) < 100
    assert all(p["text"].startswith("Census > Table 1. Towns\nName\n") for p in passages)
    assert {(p["kind"], p["table_id"]) for p in passages} == {("table", "d#t1")}
    lines = [line for p in passages for line in p["content"].split("\n")[1:]]
    assert lines == [f"Town {n}: People: {n}0; Area: {n}.5" for n in range(200)]


def test_spans_headers_in_td_an_empty_corner_and_sections(texts):
    assert texts(LAYERED) == [
        "Europe\nFrance: 2023 (Q1: 1; Q2: 2); Total: 3",
        "Asia\nJapan: 2023 (Q1: 4; Q2: 5); Total: 9",
    ]


@pytest.mark.parametrize(
    ("options", "first"),
    [
        ({"table_style": "cell"}, "Europe > France: 2023 > Q1: 1"),
        ({"table_style": "cell", "tags": "words"}, "For Europe, France, 2023, Q1 is 1."),
        ({"tags": "words"}, "For Europe, France, 2023 (Q1 is 1 and Q2 is 2) and Total is 3."),
        (
            {"table_style": "cell", "tags": "token", "tag_ends": "inner-start"},
            "Europe <TAG> France <TAG> 2023 <TAG> Q1 <TAG> 1",
        ),
    ],
)
def test_table_styles(texts, options, first):
    assert texts(LAYERED, split="leaf", **options)[0] == first


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["Born|1900", "Home|Paris"], ["Born: 1900", "Home: Paris"]),
        (["Fruit|Price", "Fig|3"], ["Fruit > Fig: Price: 3"]),
        (["a|1|2", "b|3|4"], ["a: 1; 2", "b: 3; 4"]),
        (["No|Name|Town", "1|Ann|Oslo"], ["No: 1; Name: Ann; Town: Oslo"]),
        (["|Mass|Size", "|kg|m", "Cat|4|0.5"], ["Cat: Mass (kg: 4); Size (m: 0.5)"]),
        (["|A|B", "|%|%", "x|4|5"], ["% > x: A: 4; B: 5"]),
        (["|n", "All|3", " Men|1", "Other|2"], ["All: n: 3", "All > Men: n: 1", "Other: n: 2"]),
        (["|n", "Pets|", " Cat|1", "Sum|1"], ["Pets > Cat: n: 1", "Sum: n: 1"]),
        (["||(単位：円)", "|前期|当期", "売上|△ 5|6"], ["(単位：円) > 売上: 前期: △ 5; 当期: 6"]),
        (["|a|b", "x|1|2", "|a|b", "y|3|4"], ["x: a: 1; b: 2", "y: a: 3; b: 4"]),
        (
            ["Term|I|II", "End|2023|2024", "Sales|5|6"],
            ["Term > End > Sales: I (2023: 5); II (2024: 6)"],
        ),
    ],
)
def test_inferred_headers(texts, rows, expected):
    assert texts(grid(*rows), split="leaf") == expected


def test_merged_cells_reach_every_row_and_column(texts):
    html = """<table><tr><th>Land</th><th>Town</th><th>May</th><th>June</th></tr>
    <tr><th rowspan=2>Peru</th><th>Lima</th><td rowspan=2>dry</td><td>cool</td></tr>
    <tr><th>Ica</th><td>warm</td></tr>
    <tr><th>Chile</th><th>Arica</th><td colspan=2>closed</td></tr></table>"""
    assert texts(html, split="leaf")[-3:] == [
        "Land > Town > Peru > Lima: May: dry; June: cool",
        "Land > Town > Peru > Ica: May: dry; June: warm",
        "Land > Town > Chile > Arica: May, June: closed",
    ]


def test_names_beside_their_values(texts):
    html = """<table><tr><th>Name</th><td>Ann</td><th>Age</th><td>30</td></tr>
    <tr><th>Town</th><td>Oslo</td><th>Job</th><td>Cook</td></tr></table>"""
    assert texts(html) == ["Name: Ann; Age: 30\nTown: Oslo; Job: Cook"]


def test_a_row_over_the_limit_repeats_its_header(texts):
    found = texts(grid("|" + "|".join("abcdefgh"), "Row|1|2|3|4|5|6|7|8"), max_words=10)
    assert found == ["Row: a: 1; b: 2; c: 3; d: 4", "Row: e: 5; f: 6; g: 7; h: 8"]


def test_the_line_before_a_table_stands_in_for_a_caption(convert):
    last = convert("<h1>Firm</h1><p>Sales were as follows:</p>" + LAYERED).passages[-1]
    assert last["text"].startswith("Firm > Sales were as follows:\nAsia\n")
    assert last["path"] == ["Firm"]


def test_lists_breaks_and_markup_characters_in_cells(convert):
    result = convert("""<table><tr><th>Key</th><th>Value</th></tr>
    <tr><td>a|b</td><td>&lt;script&gt;<br>next</td></tr>
    <tr><td>c</td><td><ul><li>one</li><li>two</li></ul></td></tr></table>""")
    assert result.passages[0]["text"] == "Key\na|b: Value: <script> next\nc: Value: one two"
    assert result.text == "Key\tValue\na|b\t<script> next\nc\tone two"
    assert "| a\\|b | \\<script><br>next |" in result.markdown
    assert "<tr><th>a|b</th><td>&lt;script&gt;<br>next</td></tr>" in result.tables[0]["html"]


def test_tables_inside_a_cell_and_an_item(texts):
    inner = "<table><tr><th>Size</th><th>Cost</th></tr><tr><td>Small</td><td>5</td></tr></table>"
    assert texts(f"<ul><li>Prices{inner}</li></ul>")[-1] == "Prices\nSize\nSmall: Cost: 5"
    outer = (
        f"<table><tr><th>Item</th><th>Detail</th></tr><tr><td>Tea</td><td>{inner}</td></tr></table>"
    )
    assert texts(outer) == ["Item\nTea: Detail: Size | Cost Small | 5"]


def test_html_fills_gaps_and_marks_inferred_headers(convert):
    assert (
        '<th colspan="2">2023</th><th rowspan="2">Total</th>' in convert(LAYERED).tables[0]["html"]
    )
    sparse = Table([Cell(0, 1, "a"), Cell(1, 0, "x"), Cell(1, 1, "1")])
    [table] = convert(Outline([Block("table", "<T>", "table", Place(), table=sparse)])).tables
    assert table["html"] == (
        "<table><caption>&lt;T&gt;</caption><thead><tr><td></td><th>a</th></tr></thead>"
        "<tbody><tr><th>x</th><td>1</td></tr></tbody></table>"
    )
    assert [cell["is_header"] for cell in table["cells"]] == [True, True, False]


def test_spans_of_a_pdf_table_name_the_page_of_their_rows(convert):
    outline = grid("|n", "x|1", "y|2")
    outline.blocks[0].place = Place(page=1, bbox=(0, 0, 20, 99))
    for cell in outline.blocks[0].table.cells:
        cell.page, cell.bbox = max(cell.row, 1), (cell.col * 10, 5, cell.col * 10 + 10, 9)
    spans = convert(outline, split="leaf").passages[1]["spans"]
    assert spans == [{"xpath": None, "page": 2, "bbox": [0, 5, 20, 9]}]


def test_too_many_cells(convert):
    with pytest.raises(DocumentError, match="--max-table-cells"):
        convert(grid("a|b", "c|d"), max_table_cells=3)


def test_dataframe(convert):
    frame = table_to_dataframe(convert(LAYERED).tables[0])
    assert list(frame.columns) == [("2023", "Q1"), ("2023", "Q2"), ("Total", "Total")]
    assert list(frame.index) == ["Europe", "France", "Asia", "Japan"]
    assert frame.loc["Japan", ("2023", "Q2")] == "5"
    plain = table_to_dataframe(convert(grid("1|2", "3|4")).tables[0])
    assert plain.to_numpy().tolist() == [["1", "2"], ["3", "4"]]
