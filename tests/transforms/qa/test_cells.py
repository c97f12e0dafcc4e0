import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import transforms
from transforms.output.run import read_run
from transforms.qa.cells import CellFinder, cell_at
from transforms.qa.index import Index


@pytest.mark.parametrize(
    "options", ["", "--split=leaf --table-style=cell --tags=token", "--split=section --tags=words"]
)
def test_equal_values_get_their_own_headers_and_prose_gets_none(converted, options):
    run = read_run(str(converted(*options.split())))
    index = Index(run)
    finder = CellFinder(run, index)
    found = [
        finder.find(passage, *match.span())
        for passage in (index[number] for number in range(len(index)))
        for match in re.finditer(r"\b(6|240)\b", passage["text"])
    ]
    assert [cell and cell["row_path"] + cell["column_path"] for cell in found] == [
        None,
        ["North pier", "Winter"],
        ["Fish quay", "Summer"],
    ]


def table(values):
    rows = "".join(
        f"<tr><th>Bed {'ABCDEF'[n]}" + "".join(f"<td>{value}" for value in row)
        for n, row in enumerate(values)
    )
    head = "<tr><th rowspan=2><th colspan=2>Home<th colspan=2>Away<tr>" + "<th>Card<th>Red Card" * 2
    return transforms.extract(f"<table><thead>{head}</thead>{rows}</table>", content="all")


@settings(max_examples=30)
@given(
    st.lists(st.tuples(*[st.sampled_from(["1", "1%", "1.5", "11"])] * 4), min_size=2, max_size=6)
)
def test_each_value_leads_to_its_own_cell(values):
    result = table(values)
    texts = [passage["text"] for passage in result.passages]
    found = [
        cell_at(texts, number, match.span(), result.cells)
        for number, text in enumerate(texts)
        for match in re.finditer(r"\d[\d.]*", text)
    ]
    assert found == result.cells and len(found) == 4 * len(values)


def test_an_answer_over_several_cells_or_a_doubtful_one_has_none():
    cells = [
        {"row_path": [name], "column_path": ["Yield"], "text": "5"} for name in ("Oats", "Rye")
    ]
    text = "Oats: Yield: 5\nRye: Yield: 5"
    assert cell_at([text], 0, (20, len(text)), cells) == cells[1]
    assert cell_at([text], 0, (0, len(text)), cells) is None
    assert cell_at([text, "Yield: 5"], 0, (20, len(text)), cells) is None
