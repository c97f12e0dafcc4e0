import pytest

from transforms.output.run import read_run
from transforms.qa.index import Index
from transforms.qa.text import exact_match, partial_match


def best(folder, question, notes=None):
    index = Index(read_run(str(folder)), (notes if notes is not None else []).append)
    return [hit.passage["text"] for hit in index.search(question, 1)]


def test_search_in_english_and_japanese(converted):
    out = converted()
    assert "240 euros" in best(out, "What do season tickets cost?")[0]
    assert "三日間" in best(out, "何日干すのですか")[0]
    assert best(out, "zebra") == []


def test_tags_are_not_searched(converted):
    assert best(converted("--tags=token"), "tag") == []


def test_the_index_is_built_once_and_again_when_it_must_be(converted, tmp_path):
    out, notes = converted(), []
    assert best(out, "zebra", notes) == best(out, "zebra", notes) == []
    assert len(notes) == 1
    files = len(list(out.glob("_docbeam/index/*")))
    (tmp_path / "in" / "zoo.html").write_text("<p>A zebra crossed.</p>")
    assert best(converted(), "zebra", notes) == ["A zebra crossed."]
    assert len(notes) == 2 and len(list(out.glob("_docbeam/index/*"))) == files
    next(out.glob("_docbeam/index/*-passages.arrow")).write_bytes(b"cut short")
    assert best(out, "zebra", notes) == ["A zebra crossed."]


@pytest.mark.parametrize(
    ("answer", "partial", "exact"),
    [
        ("２４０ Euros.", True, True),
        ("240", True, False),
        ("is 240 euros", True, False),
        ("24", False, False),
        ("240.5", False, False),
        ("…", False, False),
    ],
)
def test_answers_match_by_whole_words(answer, partial, exact):
    assert partial_match(answer, ["240 euros"]) == partial
    assert exact_match(answer, ["240 euros"]) == exact
