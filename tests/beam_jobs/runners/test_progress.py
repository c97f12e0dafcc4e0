"""What the launcher says while it waits."""

import os
import subprocess
import sys
import time

import apache_beam as beam
import pytest
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.runners.runner import PipelineResult, PipelineRunner

from beam_jobs.runners import progress, runner
from tests.samples import page, titles, write
from transforms.output.run import Run
from transforms.storage import StorageError


class Cluster(PipelineRunner):
    """Runs the job only while the launcher waits for it."""

    def __init__(self, wait):
        self.wait = wait

    def run_pipeline(self, pipeline: beam.Pipeline, options):
        result = PipelineResult("RUNNING")
        result.wait_until_finish = lambda: self.wait(
            lambda: FnApiRunner().run_pipeline(pipeline, options)
        )
        return result


@pytest.fixture
def on_cluster(docbeam, tmp_path, monkeypatch):
    def run(wait):
        monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", 0)
        monkeypatch.setattr(runner, "_create_runner", lambda name: Cluster(wait))
        inputs = write(tmp_path / "in", {"a.html": page("a")})
        return docbeam("extract", inputs, "-o", tmp_path / "out", "--runner=PortableRunner")

    return run


def test_a_log_gets_progress_and_a_failed_listing_does_not_end_the_wait(
    on_cluster, tmp_path, monkeypatch
):
    faults = []

    def refresh(run, original=Run.refresh):
        if not faults:
            faults.append(run)
            raise StorageError("503")
        original(run)

    def wait(run_job):
        monkeypatch.setattr(Run, "refresh", refresh)
        while not faults:
            time.sleep(0.01)
        return run_job().wait_until_finish()

    outcome = on_cluster(wait)
    assert outcome.status == 0 and titles(tmp_path / "out") == ["Page a"]
    assert "0%: 0 done, 0 failed" in outcome.err


def test_a_job_that_may_be_running_is_not_to_be_launched_again(on_cluster):
    def wait(run_job):
        raise ConnectionError("reset")

    outcome = on_cluster(wait)
    assert outcome.status == 1 and "may still be running" in outcome.err
    assert "Run the same command again" not in outcome.err


def test_a_console_that_cannot_show_a_name_still_gets_the_summary(tmp_path):
    inputs = write(tmp_path / "in", {"a.html": page("a"), "東京.html": b""})
    command = [sys.executable, "-m", "beam_jobs.extract", inputs, "-o", tmp_path / "出力"]
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    printed = subprocess.run(command, env=environment, capture_output=True, check=True).stdout
    assert rb"\u6771\u4eac.html" in printed
