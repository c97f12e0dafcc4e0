from tests.transforms.content.pages import PROSE, document, links, paragraphs
from tests.transforms.training.sites import notes, row, save
from transforms import extract
from transforms.content.model import read_model


def manual(number):
    chapter = f"<h1>Chapter {number}</h1>{paragraphs(PROSE[:2])}<pre>run()</pre>"
    return document(f"{links(['Back', 'On'])}<section>{chapter}{links(notes(number))}</section>")


def test_pages_of_the_type_documentation_get_a_classifier_of_their_own(docbeam, tmp_path):
    stories = [row(n, main_xpaths=["//div[@class='story']"]) for n in range(10)]
    manuals = [
        {"html": manual(n), "main_xpaths": ["//section"], "page_type": "Documentation"}
        for n in range(10)
    ]
    rows = [{**each, "url": f"https://site{n}.example"} for n, each in enumerate(stories + manuals)]
    data, model = save(tmp_path / "pages.jsonl", rows), tmp_path / "m.npz"
    assert docbeam("train", data, "--output", model, "--workers", 1).status == 0
    assert read_model(model.read_bytes()).manuals
    text = extract(manual(99), model=model).text
    assert all(note in text for note in notes(99))
    assert "Back" not in text
    assert notes(99)[0] not in extract(row(99)["html"], model=model).text
