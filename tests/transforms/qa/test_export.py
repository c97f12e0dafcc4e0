import json

import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import transforms
from schemas.records import Origin
from tests.samples import json_lines, write
from tests.transforms.report.formats import one_of_each
from transforms.qa.placing import Placer
from transforms.qa.question_files import Marked, Question
from transforms.single import content_document
from transforms.stages import outlined

PLANS = {"source": "plans.html"}
ANNOTATIONS = [
    {**PLANS, "id": "string", "question": "What is the season price?", "answer": "240 Euros"},
    {**PLANS, "id": "xpath", "question": "Winter at the north pier?", "xpath": "//tr[2]/td[3]"},
    {**PLANS, "id": "both", "question": "Summer at the quay?", "xpath": "//tr[3]", "answer": "6"},
    {**PLANS, "id": "marks", "question": "Is the price all?", "answer": "and bicycles go free"},
    {"source": "ume.html", "id": "ja", "question": "干す日数は", "answer": "三日間"},
    {
        "source": "mill.pdf",
        "id": "pdf",
        "question": "When was it built?",
        "answer": 1170,
        "page": 1,
    },
]


@pytest.fixture
def export(docbeam, tmp_path):
    def run(folder, annotations, *options):
        (tmp_path / "a.jsonl").write_bytes(json_lines(annotations))
        return docbeam("export-qa", folder, tmp_path / "a.jsonl", "-o", tmp_path / "qa", *options)

    return run


def examples(tmp_path, name="train"):
    return pq.read_table(tmp_path / "qa" / f"{name}.parquet").to_pylist()


def unplaced(tmp_path):
    lines = (tmp_path / "qa" / "unplaced.jsonl").read_text(encoding="utf-8").splitlines()
    return {row["id"]: row["reason"] for row in map(json.loads, lines)}


@pytest.mark.parametrize(
    ("options", "north", "quay"),
    [
        ("", "North pier: Summer: 14; Winter: [6]", "Fish quay: Summer: [6]; Winter: 3"),
        ("--split=leaf --table-style=cell", "North pier: Winter: [6]", "Fish quay: Summer: [6]"),
    ],
)
def test_answers_get_exact_offsets(converted, export, tmp_path, options, north, quay):
    out = converted(*options.split())
    assert export(out, ANNOTATIONS).status == 0
    marked, stored = {}, pq.read_table(out / "passages").to_pylist()
    for row in examples(tmp_path):
        [text], [start] = row["answers"]["text"], row["answers"]["answer_start"]
        before, after = row["context"][:start], row["context"][start + len(text) :]
        marked[row["id"]] = f"{before}[{text}]{after}"
        assert [p["text"] for p in stored if p["passage_id"] == row["passage_id"]] == [
            before + text + after
        ]
        assert not any(text in negative for negative in row["negatives"])
    assert "The price is [240 euros]." in marked["string"]
    assert north in marked["xpath"] and quay in marked["both"]
    assert "[and bicycles go free]" in marked["marks"]
    assert "[三日間]です" in marked["ja"] and "in [1170]." in marked["pdf"]
    assert "12 euros" in examples(tmp_path)[0]["negatives"][0]


def test_what_cannot_be_placed_is_reported(converted, export, tmp_path):
    out = converted()
    (tmp_path / "in" / "ume.html").write_text("<p>三日間</p>", encoding="utf-8")
    wrong = {
        "not_found": {**PLANS, "answer": "24"},
        "bad_xpath": {**PLANS, "xpath": "//h9"},
        "no_answer": PLANS,
        "no_document": {"source": "lans.html", "answer": "12"},
        "changed": {"source": "ume.html", "answer": "三日間"},
    }
    rows = [{**row, "id": reason, "question": "Why?"} for reason, row in wrong.items()]
    done = export(out, [ANNOTATIONS[0], *rows])
    assert done.status == 0 and "Could not place 5" in done.out
    assert unplaced(tmp_path) == {reason: reason for reason in wrong}
    assert export(out, rows).status == 1


def test_answers_are_placed_in_every_kind_of_format(converted, export, tmp_path):
    write(tmp_path / "in", files := one_of_each())
    asked = {"question": "When does the ferry leave?", "answer": "seven"}
    rows = [{**asked, "id": name, "source": name} for name in files]
    rows += [
        {**asked, "id": "slide", "source": "a.pptx", "page": 2},
        {**asked, "id": "xpath", "source": "a.mhtml", "xpath": "//article/p"},
        {**asked, "id": "attached", "source": "a.eml", "record": "note.txt", "answer": "March"},
    ]
    wrong = {**asked, "id": "no tree", "source": "a.docx", "xpath": "//p"}
    export(converted(), [*rows, wrong])
    found = {row["id"]: row["answers"]["text"] for row in examples(tmp_path)}
    assert found == {row["id"]: [row["answer"]] for row in rows}
    assert unplaced(tmp_path) == {"no tree": "bad_xpath"}


def test_other_labels_ride_along(converted, export, tmp_path):
    export(converted(), [{**PLANS, "topic": "travel"}, {**ANNOTATIONS[0], "level": 2}])
    [example], [document] = examples(tmp_path), examples(tmp_path, "documents")
    assert (example["topic"], example["level"]) == ("travel", 2)
    assert document["topic"] == "travel" and example["context"] in document["passages"]


def test_a_folder_of_other_files_is_left_alone(converted, export, tmp_path):
    (tmp_path / "qa").mkdir()
    (tmp_path / "qa" / "train.parquet").write_text("mine")
    assert export(converted(), ANNOTATIONS).status == 2
    assert (tmp_path / "qa" / "train.parquet").read_text() == "mine"


@pytest.mark.heavy
def test_the_datasets_library_loads_an_export(converted, export, tmp_path):
    import datasets

    export(converted(), ANNOTATIONS)
    loaded = datasets.load_dataset(str(tmp_path / "qa"), cache_dir=str(tmp_path / "cache"))
    assert list(loaded) == ["train"] and len(loaded["train"]) == len(ANNOTATIONS)
    assert loaded["train"][0]["answers"]["text"] == ["240 euros"]


SHAPES = [
    "<p>Some words come before {} and <i>after</i> it.</p>",
    "<h2>About {}</h2><p>Under the heading.</p>",
    "<ul><li>Parent<ul><li><b>{}</b></li></ul></li></ul>",
    "<table><tr><th>Name<th>Size<tr><td>Row<td>{}<tr><td>Other<td>5</table>",
    "<pre>x = 1\n  {}</pre>",
]
CONVERSIONS = st.fixed_dictionaries(
    {
        "split": st.sampled_from(["packed", "leaf", "section", "document"]),
        "tags": st.sampled_from(["plain", "keep", "delete", "token", "kind", "words"]),
        "table_style": st.sampled_from(["row", "cell"]),
        "max_words": st.sampled_from([None, 12, 30]),
    }
)


@settings(max_examples=80)
@given(st.lists(st.sampled_from(SHAPES), min_size=1, max_size=6), CONVERSIONS)
def test_an_xpath_picks_its_own_copy_of_a_string_under_any_conversion(shapes, conversion):
    def page(word):
        parts = (shape.format(f"<span>{word(n)}</span>") for n, shape in enumerate(shapes))
        return f"<title>Notes</title>{''.join(parts)}"

    options = transforms.Settings(content="all", datasets="passages", **conversion)
    document = content_document(page(lambda n: "same"), Origin(""), options)
    placer = Placer(*outlined(document, options), options)
    # The same page with a different word in each place shows where each must land.
    told_apart = transforms.extract(page(lambda n: f"sam{'ABCDEF'[n]}"), settings=options).passages
    for number in range(len(shapes)):
        answer = Marked(xpath=f"(//span)[{number + 1}]")
        span = placer.place(answer, Question("q", "Which?")).span
        assert span.text([passage["text"] for passage in told_apart]) == f"sam{'ABCDEF'[number]}"
