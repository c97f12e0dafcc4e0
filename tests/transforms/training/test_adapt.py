"""After training, every labelled block is on its labelled side, and nothing else has moved."""

import random
from pathlib import Path

import pytest

from tests.transforms.content.pages import ADVERT, PROSE, article, links, paragraphs
from tests.transforms.training.sites import page, save
from transforms import extract
from transforms.content.model import default_model, read_model
from transforms.training.adapt import adapt_model
from transforms.training.examples import make_examples
from transforms.training.labels import Labels
from transforms.training.pages import LabelledPage

FORMAT_1 = Path(__file__).parents[1] / "content" / "model_format_1.npz"


def table(*names):
    rows = "".join(f"<tr><td>{name}</td><td>Yes</td></tr>" for name in names)
    return f"<table><tr><th>Pile</th><th>Sound</th></tr>{rows}</table>"


PARTS = [
    *(f"<p>{text}</p>" for text in PROSE),
    table("North", "South", "East"),
    "<pre>survey(4)\n\nreplace(2)</pre>",
    "<h2>The damage</h2>",
    '<p>See the survey<a href="#n">[1]</a>.</p><p id="n">It is lost.</p>',
    "<div>One line<br><br>One line<br><br>Another</div>",
    "<p hidden>Withdrawn</p>",
    links(["Tides", "Tides", "Charts"]),
    ADVERT,
]


def blocks_of(html, model=None):
    rows = extract(html, datasets="nodes", model=model).nodes
    return [
        {key: row[key] for key in ("xpath", "run", "text", "kept")} for row in rows if row["text"]
    ]


def flipped(blocks, *texts):
    return [{**block, "kept": block["kept"] != (block["text"] in texts)} for block in blocks]


@pytest.fixture
def adapt(tmp_path):
    """Return a function that adds labelled pages to a model's file, and gives a new file."""

    def run(labelled, base=None, format="html"):
        pages = (
            LabelledPage("", "", None, None, data, format, labels) for data, labels in labelled
        )
        examples = [make_examples(each, as_labelled=True)[0] for each in pages]
        model = adapt_model(read_model(base.read_bytes()) if base else default_model(), examples)
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.npz"
        path.write_bytes(model.to_bytes())
        return path

    return run


@pytest.mark.parametrize("seed", range(6))
def test_any_labels_hold_through_every_round(adapt, seed):
    chance, wanted, model = random.Random(seed), {}, FORMAT_1 if seed == 0 else None
    pages = [article("".join(chance.choices(PARTS, k=12))) for _ in range(4)]
    for _ in range(3):
        labelled = []
        for html in chance.sample(pages, 2):
            blocks, share = blocks_of(html, model), chance.choice([0, 0.1, 0.5, 1])
            flips = [n for n in range(len(blocks)) if chance.random() < share] or [0]
            for number in flips:
                blocks[number]["kept"] = not blocks[number]["kept"]
            wanted[html] = blocks
            # Blocks with no label must stay as they were.
            labelled.append((html, Labels(chance.choice([blocks, [blocks[n] for n in flips]]))))
        model = adapt(labelled, model)
        assert {html: blocks_of(html, model) for html in wanted} == wanted


def test_labels_that_agree_change_nothing_anywhere(adapt):
    pages = [article("".join(random.Random(n).choices(PARTS, k=12))) for n in range(6)]
    model = adapt([(html, Labels(blocks_of(html))) for html in pages[:3]])
    for html in pages:
        assert (
            extract(html, datasets="nodes", model=model).nodes
            == extract(html, datasets="nodes").nodes
        )


def test_an_unticked_table_row_goes_from_the_site_and_the_other_rows_stay(adapt):
    def with_rows(*names):
        return article(paragraphs() + table(*names))

    html, sibling = with_rows("North", "Order a print", "South"), with_rows("West", "Order a print")
    blocks = blocks_of(html)
    for block in blocks:
        block["kept"] &= "/tr[3]/" not in block["xpath"]
    model = adapt([(html, Labels(blocks))])
    [found] = extract(html, model=model).tables
    assert [cell["text"] for cell in found["cells"]] == "Pile Sound North Yes South Yes".split()
    assert "Order a print" in extract(sibling).text
    assert "Order a print" not in extract(sibling, model=model).text
    assert "West" in extract(sibling, model=model).text


def test_everything_may_be_unticked(adapt):
    model = adapt([(article(), Labels([{**b, "kept": False} for b in blocks_of(article())]))])
    result = extract(article(), model=model)
    assert (result.text, result.document["content_xpaths"]) == ("", [])


def test_xml_stays_whole_but_for_what_was_labelled(adapt):
    def record(audit):
        remarks = "".join(f"<remark>{text}</remark>" for text in ("Calm", "Fog", PROSE[0]))
        return f"<?xml version='1.0'?><log><audit>{audit}</audit>{remarks}</log>"

    model = adapt([(record("Seen"), Labels(main_xpaths=["//remark"]))], format="xml")
    whole = extract(record("Signed")).text
    assert (
        extract(record("Signed"), model=model).text == whole.removeprefix("audit: Signed").strip()
    )


def test_the_command_names_the_labels_that_cannot_hold(docbeam, tmp_path):
    blocks = blocks_of(article())
    stray = {"xpath": "/html/body/table", "run": 0, "kept": True}
    rows = [
        {"html": article(), "blocks": flipped(blocks, PROSE[1])},
        {"html": article(), "blocks": [*blocks, stray]},
    ]
    data, model = save(tmp_path / "labels.jsonl", rows), tmp_path / "m.npz"
    outcome = docbeam("train", data, "--base", "default", "--output", model, "--workers", 1)
    assert "Labels that do not hold: 2" in outcome.err
    assert f'"{PROSE[1][:60]}" is kept: a later copy of the page says otherwise' in outcome.err
    assert "run 0 of /html/body/table is not a block of the page" in outcome.err


def test_a_new_model_names_the_labels_that_it_misses(docbeam, tmp_path):
    rows = [{"html": page(n), "main_xpaths": ["//div[@class='story']"]} for n in range(8)]
    rows.append({**rows[0], "drop_xpaths": ["//div[@class='story']/p[2]"]})
    data, model = save(tmp_path / "labels.jsonl", rows), tmp_path / "m.npz"
    outcome = docbeam("train", data, "--classifier", "svm", "--output", model, "--workers", 1)
    assert "Labels that do not hold: 1" in outcome.err
    assert f"--base {model}" in outcome.err
