import shlex
import shutil
from dataclasses import replace

import pytest

from tests import samples
from tests.samples import ROOT, json_lines, page, parquet_of
from tests.transforms.report.pages import (
    SURVEY,
    TIDE_MILL,
    TRAP,
    alerts,
    blocks,
    downloads,
    hostile_inputs,
    listed,
    read,
    shown_pages,
    texts,
)
from transforms.content.model import default_model


def test_every_kind_of_source_is_read_again(docbeam, report, tmp_path):
    inputs = samples.every_kind(tmp_path / "in")
    docbeam("extract", inputs, "--output", tmp_path / "run", "--workers", 1)
    pages = listed(report(tmp_path / "run"))
    assert len(pages) == 51
    web_pages = [(name, each) for name, each in pages if name.startswith("Page ")]
    assert len(web_pages) == 46
    for name, each in web_pages:
        assert name in blocks(each)
        assert not alerts(each)
    errors = samples.rows(tmp_path / "run", "errors")
    assert alerts(dict(pages)["tool.bin"]) in [row["message"] for row in errors]


def test_blocks_are_what_the_run_stored(extract, report):
    run = extract({"a.html": TIDE_MILL}, "--datasets", "documents,passages,nodes")
    [(_, shown)] = listed(report(run))
    runs = [row for row in samples.rows(run, "nodes") if row["text"]]
    assert blocks(shown) == {row["text"]: row["kept"] for row in runs}
    scores = texts(shown, "//label//span[contains(@class, 'score')]")
    stored = pytest.approx([row["score"] for row in runs], abs=0.0051)
    assert [float(score.replace("−", "-")) for score in scores] == stored
    [document] = samples.rows(run, "documents")
    assert shown.xpath("//section[@class='group inside']/header/code/@title") == [
        *document["content_xpaths"]
    ]
    assert "\n\n".join(shown.xpath("//pre/text()")) == document["markdown"]
    passages = [each.text_content() for each in shown.xpath("//article[@class='passage']/p")]
    assert passages == [row["text"] for row in samples.rows(run, "passages")]


def test_overruled_blocks_are_marked(extract, report):
    rule = ("--boundary-rule", "patent", "--body-threshold", 0.05, "--other-threshold", 0.05)
    run = extract({"a.html": TIDE_MILL}, "--datasets", "documents,nodes", *rule)
    [(_, shown)] = listed(report(run))
    runs = [row for row in samples.rows(run, "nodes") if row["text"]]
    overruled = [row["text"] for row in runs if row["kept"] and not row["verdict_before"]]
    assert overruled
    assert texts(shown, "//label[.//span = 'kept with its neighbours']/span[1]") == overruled


def test_moved_and_changed_sources_are_named_and_the_stored_rows_shown(
    docbeam, extract, report, tmp_path
):
    rows = [{"html": page(name)} for name in ("same", "edited", "removed")]
    files = {"moved.html": page("moved"), "survey.pdf": SURVEY, "rows.parquet": parquet_of(rows)}
    run = extract(files | {"emptied.html": page("emptied")})
    (tmp_path / "in" / "moved.html").rename(tmp_path / "elsewhere.html")
    changed = parquet_of([rows[0], {"html": page("other")}])
    samples.write(
        tmp_path / "in",
        {"rows.parquet": changed, "survey.pdf": SURVEY + b"\n", "emptied.html": b""},
    )
    assert "sources of 5 of" in docbeam("report", run, "--output", tmp_path / "report").err
    pages = dict(listed(tmp_path / "report"))
    assert not alerts(pages["Page same"]) and blocks(pages["Page same"])
    for name, cause in [
        ("moved", "has moved"),
        ("edited", "has changed since the run."),
        ("removed", "no longer in it"),
        ("emptied", "can no longer be read"),
    ]:
        shown = pages[f"Page {name}"]
        assert cause in alerts(shown)
        assert not blocks(shown)
        assert f"only paragraph of page {name}" in shown.text_content()
    survey = pages["Oyster survey of Saltmarsh Creek"]
    assert "has changed" in alerts(survey)
    assert not survey.xpath("//rect") and len(downloads(survey)) == 2


def test_a_changed_or_missing_model_is_named(extract, report, tmp_path):
    model, default = tmp_path / "own.model", default_model()
    model.write_bytes(default.to_bytes())
    run = extract({"a.html": TIDE_MILL}, "--model", model)
    strict = replace(default, thresholds=replace(default.thresholds, strictness=50.0))
    model.write_bytes(strict.to_bytes())
    assert "model or docbeam has changed" in alerts(listed(report(run))[0][1])
    model.unlink()
    assert f"cannot read {model}" in alerts(listed(report(run))[0][1])


def test_documents_that_share_an_id_keep_their_own_rows(extract, report):
    run = extract({"rows.jsonl": json_lines({"id": 1, "html": page(n).decode()} for n in "ab")})
    pages = dict(listed(report(run, "--sample", 0, "--id", 1)))
    for own, other in ("ab", "ba"):
        passages = " ".join(texts(pages[f"Page {own}"], "//article[@class='passage']"))
        assert f"of page {own}" in passages and f"of page {other}" not in passages


def test_hostile_text_stays_text(extract, report):
    folder = report(extract(hostile_inputs(), "--content", "all"))
    pages = [read(path) for path in shown_pages(folder)]
    assert len(pages) == 3
    for each in pages:
        assert not each.xpath("//img | //iframe | //body//style | //@onerror | //comment()")
        assert not each.xpath("//script[contains(., 'taken')] | //a[starts-with(@href, 'java')]")
        assert TRAP in each.body.text_content()
    [table] = downloads(listed(folder)[-1][1])
    assert table[1:] == [['\'=HYPERLINK("x")', "-4.5"], [TRAP, "-7"]]


def test_an_unfinished_run_or_one_without_documents_says_so(extract, report):
    run = extract({"a.html": page("a"), "b.html": b""}, "--datasets", "passages")
    folder = report(run)
    assert "only errors are listed" in alerts(read(folder / "index.html"))
    assert [name for name, _ in listed(folder)] == ["b.html"]
    shutil.rmtree(run / "_docbeam" / "done")
    assert "unfinished: 0 of 1 shards" in alerts(read(report(run) / "index.html"))


def test_a_folder_of_the_first_format_opens(report):
    pages = [each for _, each in listed(report(ROOT / "tests" / "beam_jobs" / "format-1"))]
    converted = [each for each in pages if each.xpath("//pre")]
    assert (len(pages), len(converted)) == (3, 2)
    for each in converted:
        assert "has moved" in alerts(each) and each.xpath("//article[@class='passage']")
        assert ["Oats", "5"] in downloads(each)[0] and not each.xpath("//@data-facts")


def test_failed_rows_show_their_folder_and_cause(extract, report):
    files = {"2023/a.html": b"", "2024/a.html": b"", "b.html": page("b")}
    index = read(report(extract(files)) / "index.html")
    assert sorted(texts(index, "//tbody//td[1]")[:2]) == [
        f"a.html {year}/a.html the document is empty; get a whole copy, or --exclude it"
        for year in (2023, 2024)
    ]


def test_a_share_kept_is_shown_only_where_a_model_chose_it(extract, report):
    files = {"mill.html": TIDE_MILL, "blank.html": b"<html><body></body></html>"}
    folder = report(extract(files | {"note.xml": b"<note><para>Oats.</para></note>"}))
    shown = {
        name: "% kept" in texts(each, "//p[@class='figures']")[0] for name, each in listed(folder)
    }
    assert shown == {"The tide mill turns again": True, "blank.html": False, "note.xml": False}
    assert len(read(folder / "index.html").xpath("//td[@data-unit='kept']")) == 1


def test_an_earlier_reports_pages_are_kept_only_for_their_labels(docbeam, extract, report):
    run = extract({"a.html": page("a"), "b.html": page("b")})
    folder = report(run)
    (folder / "pages" / "label-pages.js").write_text("window.labelPages = {")
    outcome = docbeam("report", run, "--output", folder, "--sample", 1)
    assert "keeps the markup of 1 earlier page" in outcome.out
    assert len(shown_pages(folder)) == 2
    assert (folder / "pages" / "label-pages.js").read_text().count('"name"') == 2


@pytest.mark.parametrize(("name", "following"), [("my site.npz", "my site-2.npz"), ("a-2", "a-3")])
def test_the_command_to_train_builds_on_the_runs_model(extract, report, tmp_path, name, following):
    (model := tmp_path / name).write_bytes(default_model().to_bytes())
    index = read(report(extract({"a.html": page("a")}, "--model", model)) / "index.html")
    command = shlex.split(index.get_element_by_id("train-command").text_content())
    assert command[3:] == ["--base", str(model), "--output", following]


@pytest.mark.parametrize("own", ["index.html", "pages/0123456789abcdef.html"])
def test_a_users_files_are_never_replaced(docbeam, extract, tmp_path, own):
    site = samples.write(tmp_path / "site", {own: b"<p>Mine"})
    outcome = docbeam("report", extract({"a.html": page("a")}), "--output", site)
    assert (outcome.status, (site / own).read_bytes()) == (2, b"<p>Mine")
    assert "not written by docbeam" in outcome.err


def test_wrong_calls_and_damage_get_a_message(docbeam, extract, tmp_path):
    run = extract({"a.html": page("a")})
    for arguments, message in [
        ((tmp_path, "-o", tmp_path / "r"), "not an output folder"),
        ((run, "-o", run / "documents"), "only Parquet"),
        ((run, "-o", tmp_path / "in" / "a.html"), "must be a folder"),
        ((run, "-o", tmp_path / "r", "--sample", -1), "at least 0"),
    ]:
        outcome = docbeam("report", *arguments)
        assert outcome.status == 2 and message in outcome.err
    part = next(run.glob("documents/*-00000.parquet"))
    part.write_bytes(part.read_bytes()[:100])
    outcome = docbeam("report", run, "-o", tmp_path / "r")
    assert outcome.status == 1 and f"cannot read {part}" in outcome.err
