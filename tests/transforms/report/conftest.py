import pytest

from tests.samples import write


@pytest.fixture
def extract(docbeam, tmp_path):
    """Write input files, run the job on them, and return its output folder."""

    def run(files, *options):
        inputs = write(tmp_path / "in", files)
        outcome = docbeam("extract", inputs, "--output", tmp_path / "run", "--workers", 1, *options)
        assert outcome.status == 0, outcome.err
        return tmp_path / "run"

    return run


@pytest.fixture
def report(docbeam, tmp_path):
    """Report a run, and return the report's folder."""

    def run(folder, *options):
        outcome = docbeam("report", folder, "--output", tmp_path / "report", *options)
        assert outcome.status == 0, outcome.err
        return tmp_path / "report"

    return run
