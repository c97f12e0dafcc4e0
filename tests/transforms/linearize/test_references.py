import pytest

from schemas.errors import UsageError
from schemas.outline import Block, Figure, Outline
from schemas.place import Place
from transforms.text.references import parse_label, reads_as_prose
from transforms.text.settings import ReferenceSettings

SETTINGS = ReferenceSettings()


@pytest.mark.parametrize(
    ("label", "rest", "kind", "number"),
    [
        ("Table 2", ". Yields", "table", "2"),
        ("TABLE IV", " Results", "table", "4"),
        ("Tab. 2.3", ": Werte", "table", "2.3"),
        ("Supplementary Table 1", "", "table", "S1"),
        ("Fig.S1", " Cells", "figure", "S1"),
        ("Table-1", " Diets", "table", "1"),
        ("Fig. 2b", " Cells", "figure", "2"),
        ("Abbildung 3", "", "figure", "3"),
        ("表３", "　結果", "table", "3"),
        ("第2図", "概要", "figure", "2"),
        ("图 1-2", " 流程", "figure", "1.2"),
    ],
)
def test_labels(label, rest, kind, number):
    assert parse_label(label + rest, SETTINGS)[:3] == (kind, number, len(label))


@pytest.mark.parametrize(
    "text", ["Table of contents", "Tablet 2", "Figure It Out", "表示する", "TABLES"]
)
def test_not_labels(text):
    assert parse_label(text, SETTINGS) is None


@pytest.mark.parametrize(
    ("text", "is_prose"),
    [
        ("Table 3 shows the yield", True),
        ("表3は結果である", True),
        ("Table 3. Shows by year", False),
        ("Table 3 Reported yields", False),
        ("表3 はじめの結果", False),
    ],
)
def test_prose(text, is_prose):
    assert reads_as_prose(text, parse_label(text, SETTINGS), SETTINGS) == is_prose


def cited(convert, sentence, captions, **options):
    blocks = [Block("paragraph", f"Before it. {sentence} After it.", "p", Place())]
    blocks += [Block("figure", text, "figure", Place(), figure=Figure()) for text in captions]
    figures = convert(Outline(blocks), **options).figures
    assert all(figure["mentions"] in ([], [sentence]) for figure in figures)
    return [figure["caption"] for figure in figures if figure["mentions"]]


@pytest.mark.parametrize(
    ("sentence", "numbers"),
    [
        ("See Figures 2 and 3.", "23"),
        ("It grows (Figs. 1–3).", "123"),
        ("It grows (Figs. 1, 2, and 4).", "124"),
        ("See Fig. 2b, c and Fig. 4A–C.", "24"),
        ("See Figures 2 to 4.", "234"),
        ("See Fig. 12, Fig. S1 and Chart 2.", ""),
        ("In Fig. 1, 3 samples grew.", "1"),
        ("結果を図１と図３に示す。", "13"),
    ],
)
def test_mentions(convert, sentence, numbers):
    captions = [f"Figure {n}" for n in "1234"]
    assert cited(convert, sentence, captions) == [f"Figure {n}" for n in numbers]


def test_a_chapter_number_is_no_range(convert):
    assert cited(convert, "See Figure 1-3.", ["Figure 1-3", "Figure 2"]) == ["Figure 1-3"]


def test_users_keywords(convert, tmp_path):
    path = tmp_path / "more.toml"
    path.write_text('[figure]\nplate = ["Plate", "Pl."]')
    assert cited(convert, "See pl. 2.", ["Plate 2", "Fig. 2"], references=str(path)) == ["Plate 2"]


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("[tables]", "not one of the sections"),
        ('[table]\ntable = "Tafel"', "list of strings"),
        ('[sentences]\nprose = ["("]', "not a regular expression"),
    ],
)
def test_wrong_files(tmp_path, toml, message):
    path = tmp_path / "more.toml"
    path.write_text(toml)
    with pytest.raises(UsageError, match=message):
        parse_label("Table 1", ReferenceSettings(references=str(path)))
