import io
import json
import shutil

import pyarrow.parquet as pq
import pytest

from tests.samples import ROOT, json_lines, write
from tests.transforms.report.formats import one_of_each
from tests.transforms.report.pages import ACCOUNTS

READER = "distilbert/distilbert-base-cased-distilled-squad"
SEASON = "What is the price of a season ticket?"


@pytest.mark.parametrize("command", ["ask out Why?", "train-reader qa --output reader"])
def test_without_the_extra_a_command_says_what_to_install(docbeam, monkeypatch, command):
    monkeypatch.setattr("transforms.qa.extra.find_spec", lambda name: None)
    refused = docbeam(*command.split())
    assert refused.status == 2 and "pip install" in refused.err and "[qa]" in refused.err


@pytest.mark.heavy
def test_answers_come_with_their_sources(docbeam, converted):
    out = converted()
    lines = docbeam("ask", out, SEASON, "--reader", READER).out.splitlines()
    assert lines[0].startswith("1. 240 euros (score")
    assert lines[2].strip() == "Ferry plans > Season ticket"
    assert lines[3].endswith("plans.html, /html/body/p[2]")
    asked = docbeam("ask", out, "When was the mill built?", "--reader", READER, "--json", "--top=2")
    best, _ = json.loads(asked.out)["answers"]
    assert best["answer"] == best["passage"][best["start"] : best["end"]] == "1170"
    assert best["spans"][0]["page"] == 1


@pytest.mark.heavy
def test_what_the_documents_do_not_say_gets_no_answer(docbeam, converted):
    out, unknown = converted(), "Who is the captain of the ferry?"
    assert docbeam("ask", out, SEASON).out.startswith("1. 240 euros")
    assert docbeam("ask", out, unknown).out.startswith("No answer was found. --guess")
    assert json.loads(docbeam("ask", out, unknown, "--json").out)["answers"] == []
    guesses = json.loads(docbeam("ask", out, unknown, "--json", "--guess").out)["answers"]
    assert guesses and all(each["margin"] < -4 for each in guesses)
    assert docbeam("ask", out, SEASON, "--least-margin=50").out.startswith("No answer was found")


@pytest.mark.heavy
def test_a_cell_comes_with_its_headers_and_scale(docbeam, converted, tmp_path):
    write(tmp_path / "in", {"accounts.html": ACCOUNTS})
    out, question = converted(), "What were the fares in 2024?"
    lines = [line.strip() for line in docbeam("ask", out, question, "--top=1").out.splitlines()]
    assert lines[0].startswith("1. $1.1 (")
    assert lines[2:6] == ["Row: Fares", "Column: 2024", "Scale: millions", "Value: 1,100,000 $"]
    (tmp_path / "q.txt").write_text(question)
    docbeam("ask", out, "--questions", tmp_path / "q.txt", "-o", tmp_path / "answers")
    [row] = pq.read_table(tmp_path / "answers").to_pylist()
    assert (row["answers"][0]["cell"]["number"], row["answers"][0]["cell"]["scale"]) == (1.1, 1e6)


@pytest.mark.heavy
def test_an_answer_names_its_sheet_or_attachment(docbeam, converted, tmp_path, monkeypatch):
    write(tmp_path / "in", one_of_each())
    asked = "What do children pay at Fish quay?\nUntil when is the lighthouse keeper on leave?"
    monkeypatch.setattr("sys.stdin", io.StringIO(asked))
    first, second = docbeam("ask", converted(), "-", "--top=1", "--guess").out.strip().split("\n\n")
    assert first.endswith("a.xlsx, sheet 2") and second.endswith("a.eml, record note.txt")


@pytest.mark.heavy
def test_a_folder_of_the_first_format_is_asked(docbeam, tmp_path):
    out = shutil.copytree(ROOT / "tests" / "beam_jobs" / "format-1", tmp_path / "old")
    best = json.loads(docbeam("ask", out, "What is the yield of oats?", "--json").out)["answers"][0]
    assert best["answer"].endswith("5") and best["cell"] is None


@pytest.mark.heavy
@pytest.mark.parametrize("workers", [1, 2])
def test_many_questions_are_a_job_with_accuracy(docbeam, converted, tmp_path, workers):
    rows = [{"question": SEASON, "answer": "240"}] * 15
    rows += [{"question": SEASON, "answer": "zebra"}] * 5 + [{"question": "Zebra?"}]
    (tmp_path / "q.jsonl").write_bytes(json_lines(rows))
    options = ["--reader", READER, "--read-tokens=60", "--json", f"--workers={workers}"]
    many = ["--questions", tmp_path / "q.jsonl", "--output", tmp_path / "answers"]
    done = docbeam("ask", converted(), *many, *options)
    expected = {
        "questions": 21,
        "unanswered": 1,
        "with_answers": 20,
        "top1": 0.75,
        "top5": 0.75,
        "exact": 0,
    }
    assert json.loads(done.out) == expected
    answers = pq.read_table(tmp_path / "answers").to_pylist()
    assert [row["answer"] for row in answers] == ["240 euros"] * 20 + [None]
    assert [row["id"] for row in answers] == [str(number) for number in range(1, 22)]


@pytest.mark.heavy
def test_a_trained_reader_answers_as_it_was_taught(docbeam, converted, tmp_path):
    import transformers

    out, reader = converted("--split=leaf", "--table-style=cell", "--tags=token"), tmp_path / "r"
    # No reader gives this answer untaught.
    taught = {"source": "plans.html", "question": SEASON, "answer": "harbour office"}
    (tmp_path / "a.jsonl").write_bytes(json_lines([taught]))
    docbeam("export-qa", out, tmp_path / "a.jsonl", "-o", tmp_path / "qa")
    options = ["--base", READER, "--epochs=10", "--learning-rate=1e-4", "--negatives=2"]
    assert docbeam("train-reader", tmp_path / "qa", "-o", reader, *options).status == 0

    def ask(folder, model):
        done = docbeam("ask", folder, SEASON, "--reader", model, "--json")
        return json.loads(done.out)["answers"], done.err

    assert "240" in ask(out, READER)[0][0]["answer"]
    answers, notes = ask(out, reader)
    assert answers[0]["answer"] == "harbour office" and "warning" not in notes
    other = [each["relevance"] for each in answers if each["passage"] != answers[0]["passage"]]
    assert all(relevance < answers[0]["relevance"] for relevance in other)
    assert transformers.AutoTokenizer.from_pretrained(reader).tokenize("<TAG>") == ["<TAG>"]
    assert "--tags token, not plain" in ask(converted(name="plain"), reader)[1]

    # The card of format 1, which later releases must read.
    card = {"base": READER, "conversion": {"split": "section"}, "tags": [], "examples": 1}
    (reader / "docbeam.json").write_text(json.dumps({**card, "format_version": 1}))
    assert "--split section, not leaf" in ask(out, reader)[1]
