import pytest

from tests import samples
from tests.transforms.content.pages import PROSE, article
from tests.transforms.training.sites import notes, page, row, save, text_rows
from transforms import extract

UNSEEN = 99


def lines(document, model):
    return [line.removeprefix("- ") for line in extract(document, model=model).text.splitlines()]


@pytest.fixture
def train(docbeam, tmp_path):
    def run(data, *options):
        if isinstance(data, list):
            data = save(tmp_path / "pages.jsonl", data)
        outcome = docbeam("train", data, "--output", tmp_path / "m.npz", "--workers", 1, *options)
        return outcome, tmp_path / "m.npz"

    return run


@pytest.mark.parametrize("classifier", ["mlp", "svm", "bayes"])
def test_each_classifier_learns_from_main_text(train, classifier):
    outcome, model = train(text_rows(), "--classifier", classifier)
    assert outcome.status == 0
    assert "Trained on 12 pages. Cross-validated F1 on unseen sites" in outcome.out
    assert lines(page(UNSEEN), model) == notes(UNSEEN)


def test_xpath_labels_in_parquet(train, tmp_path):
    labels = {"main_xpaths": ["//body"], "drop_xpaths": ["//body/div"]}
    data = tmp_path / "pages.parquet"
    data.write_bytes(samples.parquet_of([row(number, **labels) for number in range(6)]))
    _, model = train(data, "--classifier", "svm")
    assert lines(page(UNSEEN), model) == notes(UNSEEN)


def test_a_folder_of_pages_with_text_files_as_windows_saves_them(train, tmp_path):
    files = {f"{n}.html": page(n).encode() for n in range(4)}
    files |= {f"{n}.txt": "\r\n".join(notes(n)).encode("utf-16") for n in range(3)}
    outcome, model = train(samples.write(tmp_path / "pages", files), "--classifier", "svm")
    assert "Left out 1 of 4 pages" in outcome.err
    assert "3.txt" in outcome.err
    assert lines(page(UNSEEN), model) == notes(UNSEEN)


def test_a_model_of_xml_cuts_xml_and_leaves_html_to_the_default(train):
    def record(number):
        remarks = "".join(f"<remark>{note}</remark>" for note in notes(number))
        return f"<?xml version='1.0'?><log><audit>{PROSE[number % 6]}</audit>{remarks}</log>"

    rows = [{"html": record(number), "main_xpaths": ["//remark"]} for number in range(6)]
    _, model = train(rows, "--classifier", "svm")
    text = extract(record(UNSEEN), model=model).text
    assert all(note in text for note in notes(UNSEEN))
    assert PROSE[UNSEEN % 6] not in text
    assert PROSE[UNSEEN % 6] in extract(record(UNSEEN)).text
    assert extract(article(), model=model).text == extract(article()).text


def test_one_page_adapts_the_default_model_to_its_site_alone(train):
    assert PROSE[0] in extract(page(UNSEEN).replace(PROSE[1], PROSE[0])).text
    _, model = train(text_rows(1), "--base", "default")
    assert lines(page(UNSEEN), model) == notes(UNSEEN)
    assert extract(article(), model=model).text == extract(article()).text


def test_an_adapted_model_can_be_adapted_again(train, tmp_path):
    first = train(text_rows(1), "--base", "default")[1].rename(tmp_path / "first.npz")
    other_site = {"html": article(), "main_text": "\n".join([*PROSE, "Most read"])}
    _, second = train([other_site], "--base", first)
    assert "Most read" in lines(article(), second)
    assert set(notes(UNSEEN)) <= set(lines(page(UNSEEN), second))
    assert not set(PROSE) & set(lines(page(UNSEEN), second))


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ({}, "no main_text"),
        ({"main_text": "Words from some other page altogether"}, "not in the page"),
        ({"main_xpaths": ["//ul["]}, "not an XPath"),
        ({"main_xpaths": ["//table"]}, "match nothing"),
        ({"blocks": [{"xpath": "/html/body"}]}, "needs xpath, run and kept"),
    ],
)
def test_bad_labels_are_named(train, labels, cause):
    outcome, model = train([row(0, **labels)])
    assert (outcome.status, model.exists()) == (1, False)
    assert cause in outcome.err


def test_one_page_is_too_few_for_a_new_model(train):
    outcome, _ = train(text_rows(1))
    assert outcome.status == 2
    assert "--base default" in outcome.err


def test_another_kind_of_file_is_not_overwritten(train, tmp_path):
    (tmp_path / "m.npz").write_text("my notes")
    outcome, model = train(text_rows())
    assert (outcome.status, model.read_text()) == (2, "my notes")
