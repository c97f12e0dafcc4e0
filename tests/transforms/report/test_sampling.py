from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from schemas.datasets import SCHEMAS
from schemas.errors import UsageError
from schemas.plan import Counts, FileSlice, Marker, Plan
from tests.transforms.report.pages import shown_pages
from transforms.output.folder import OutputFolder
from transforms.output.record import make_record
from transforms.output.run import read_run
from transforms.report import survey
from transforms.report.folder import write_report
from transforms.report.overview import overview_of
from transforms.report.plots import log_plot, share_plot
from transforms.report.settings import ReportSettings
from transforms.settings import Settings
from transforms.sources.shards import make_shard

ODD = {
    1234: {"confidence": 0.2},
    2345: {"kept_share": 0.01},
    3456: {"warnings": [{"code": "truncated", "message": "cut short"}]},
    4567: {"format": "xml", "confidence": None},
}


def document(number):
    return {
        "doc_id": f"d{number}",
        "source": f"/gone/{number}.html",
        "url": f"https://example.org/{number}",
        "format": "html",
        "markdown": f"Text {number}",
        "word_count": 500 if number % 10 else 3,
        "kept_share": 0.5,
        "confidence": 0.9,
        "warnings": [],
    } | ODD.get(number, {})


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """5,000 documents and 500 errors in ten parts. A tenth have little text; four are odd."""
    folder = OutputFolder(str(path := tmp_path_factory.mktemp("run")))
    folder.write_record(make_record(Settings(datasets="documents")) | {"kept_schema": ""})
    shards = [make_shard([FileSlice(f"/gone/{part}")], 0, "") for part in range(10)]
    folder.write_plan(Plan(shards))
    for part, shard in enumerate(shards):
        reasons = ["timeout" if (part, n) == (7, 7) else "empty" for n in range(50)]
        rows = {
            "documents": [document(500 * part + n) for n in range(500)],
            "errors": [
                {"doc_id": f"e{part}-{n}", "reason": why, "message": why}
                for n, why in enumerate(reasons)
            ],
        }
        for name, some in rows.items():
            (path / name).mkdir(exist_ok=True)
            table = pa.Table.from_pylist(some, SCHEMAS[name])
            pq.write_table(table, folder.part_path(name, (shard.id, 0)), row_group_size=120)
        counts = Counts(500, Counter(documents=500, errors=50), Counter(reasons))
        folder.write_marker(Marker(shard.id, 0, True, counts, seconds=5.5))
    return read_run(str(path))


@pytest.fixture
def sample(run, tmp_path):
    def draw(*names, **options):
        settings = ReportSettings(sources=False, **options)
        return [entry.row for entry in write_report(run, str(tmp_path), settings, names).entries]

    return draw


def test_every_doubt_format_and_reason_is_in_a_small_sample(sample):
    rows = sample(sample=20)
    documents = [row for row in rows if "reason" not in row]
    assert len(documents) == 20
    assert {f"d{number}" for number in ODD} <= {row["doc_id"] for row in documents}
    assert Counter(row.get("reason") for row in rows) == {None: 20, "empty": 5, "timeout": 1}
    assert "reason" in rows[0] and documents[0]["doc_id"] == "d3456"
    is_doubtful = [
        row["word_count"] < 50 or row["doc_id"] in ("d1234", "d2345", "d3456") for row in documents
    ]
    assert is_doubtful == sorted(is_doubtful, reverse=True)
    assert 10 <= sum(is_doubtful) < 15


def test_the_seed_decides_the_sample_and_old_pages_go(sample, tmp_path):
    assert sample(sample=10) == sample(sample=10) != (last := sample(sample=10, seed=1))
    assert len(shown_pages(tmp_path / "pages")) == len(last)


def test_named_documents_are_included_and_come_first(sample, tmp_path):
    names = ["d4999", "https://example.org/121", "/gone/2001.html", "e3-49"]
    expected = {"d4999", "d121", "d2001", "e3-49"}
    assert {row["doc_id"] for row in sample(*names, sample=4)[:4]} == expected
    assert {row["doc_id"] for row in sample(*names, sample=0)} == expected
    pages = "".join(page.read_text("utf-8") for page in tmp_path.glob("pages/*.html"))
    assert all(f"Text {number}<" in pages for number in (4999, 121, 2001))


def test_an_unknown_name_is_refused_before_anything_is_written(sample, tmp_path):
    with pytest.raises(UsageError, match=r"URL or path 'd5000'$"):
        sample("d1", "d5000")
    assert not list(tmp_path.iterdir())


def test_counts_are_exact_when_every_part_is_read(run):
    overview = overview_of(run, survey.take_survey(run, "documents", np.random.default_rng(0)))
    assert (overview.formats, overview.is_estimate) == ({"html": 4999, "xml": 1}, False)
    rare = dict.fromkeys(["truncated", "little kept", "low confidence"], 1)
    assert (overview.doubts, overview.doubtful) == ({"little text": 500, **rare}, 503)
    assert [plot.median for plot in overview.plots] == ["500", "50%", "0.90", "10 ms"]


def test_a_huge_run_is_estimated_from_some_parts(sample, tmp_path, monkeypatch):
    monkeypatch.setattr(survey, "MOST_PARTS", 2)
    rows = sample(*(f"d{500 * part}" for part in range(10)), sample=4)
    assert len({row["doc_id"] for row in rows[:10]}) == 10
    assert "timeout" in [row.get("reason") for row in rows]
    index = (tmp_path / "index.html").read_text("utf-8")
    assert "1,000 documents in 2 random parts" in index
    assert "<span>little text</span> <span>≈500</span>" in index


@given(st.lists(st.integers(0, 10**7) | st.just(np.nan)))
def test_a_plot_counts_every_known_value(numbers):
    values = np.array(numbers, float)
    for plot in (log_plot("", values), share_plot("", values / 10**7, 0, "{}")):
        assert sum(bar.total for bar in (plot.bars if plot else ())) == (~np.isnan(values)).sum()
