"""The default limits, in a job whose processes may not pass a cap on memory."""

import resource
import subprocess
import sys

import pytest

from tests.samples import gzipped, page, rows, titles, write
from transforms.limits import Limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_DATA")

MIB = 1024 * 1024
SENTENCE = b"The wheel turns twice a day with the tide. "


def run_capped(tmp_path, files, megabytes):
    """Return the reasons of the errors, by file name."""
    inputs = write(tmp_path / "in", {"good.html": page("good"), **files})
    command = [
        sys.executable,
        "-m",
        "beam_jobs.extract",
        inputs,
        "-o",
        tmp_path / "out",
        "--workers=1",
    ]
    cap = (megabytes * MIB,) * 2
    subprocess.run(
        command, check=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, cap)
    )
    assert "Page good" in [row["title"] for row in rows(tmp_path / "out", "documents")]
    return {
        row["source"].rpartition("/")[2]: row["reason"] for row in rows(tmp_path / "out", "errors")
    }


def test_what_would_not_fit_is_refused_or_made_small(tmp_path):
    files = {
        "fonts.html": "".join(f"<p><font color='#{n:06x}'>Text {n}." for n in range(5000)).encode(),
        "nodes.html.gz": gzipped(b"<p>word<br>more" * (4 * MIB)),
        "text.html.gz": gzipped(b"<p>" + SENTENCE * MIB),
        "nodes.xml.gz": gzipped(b"<book>" + b"<p>word</p>" * (2 * MIB) + b"</book>"),
    }
    refused = dict.fromkeys(["nodes.html.gz", "text.html.gz", "nodes.xml.gz"], "too_many_nodes")
    assert run_capped(tmp_path, files, 1200) == refused
    assert any("Text 4999." in row["text"] for row in rows(tmp_path / "out", "documents"))


@pytest.mark.heavy
def test_what_is_admitted_fits_in_about_two_gigabytes(tmp_path):
    nodes = Limits.max_nodes
    files = {
        "table.html.gz": gzipped(b"<table>" + b"<tr><td>item<td>12<td>13.5<td>14" * (nodes // 10)),
        "text.html.gz": gzipped(b"<p>" + SENTENCE * (nodes * 24 // len(SENTENCE))),
    }
    assert run_capped(tmp_path, files, 2600) == {}


@pytest.mark.heavy
def test_a_page_that_passes_the_cap_costs_its_own_row(tmp_path):
    files = {"big.html.gz": gzipped(b"<p>x" * 700_000), "later.html": page("later")}
    assert run_capped(tmp_path, files, 900).keys() == {"big.html.gz"}
    assert titles(tmp_path / "out") == ["Page good", "Page later"]


@pytest.mark.heavy
def test_a_record_set_takes_flat_memory(tmp_path):
    item = b"<item><title>Tide</title><description>" + SENTENCE * 500 + b"</description></item>"
    feed = gzipped(b"<rss><channel>" + item * 3000 + b"</channel></rss>")
    assert run_capped(tmp_path, {"feed.xml.gz": feed}, 900) == {}
    assert len(rows(tmp_path / "out", "documents")) == 3001
