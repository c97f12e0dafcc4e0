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
    assert "not HTML, XML or PDF" in alerts(dict(pages)["photo.jpg"])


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
    assert texts(shown, "//label[.//span = 'search kept']/span[1]") == overruled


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
    pages = [read(path) for path in folder.rglob("*.html")]
    assert len(pages) == 3
    for each in pages:
        assert not each.xpath("//img | //iframe | //body//style | //@onerror | //comment()")
        assert not each.xpath("//script[contains(., 'taken')] | //a[starts-with(@href, 'java')]")
        assert TRAP in each.body.text_content()
    [table] = downloads(listed(folder)[0][1])
    assert table[1:] == [['\'=HYPERLINK("x")', "-4.5"], [TRAP, "-7"]]


def test_an_unfinished_run_or_one_without_documents_says_so(extract, report):
    run = extract({"a.html": page("a"), "b.html": b""}, "--datasets", "passages")
    folder = report(run)
    assert "only errors are listed" in alerts(read(folder / "index.html"))
    assert [name for name, _ in listed(folder)] == ["b.html"]
    shutil.rmtree(run / "_docbeam" / "done")
    assert "unfinished: 0 of 1 shards" in alerts(read(report(run) / "index.html"))


def test_a_folder_of_the_first_format_opens(report):
    pages = listed(report(ROOT / "tests" / "beam_jobs" / "format-1"))
    assert any("has moved" in alerts(each) and each.xpath("//pre") for _, each in pages)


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
