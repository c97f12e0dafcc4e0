import pytest

from tests.samples import page, write
from tests.transforms.report.browser import chromium
from tests.transforms.report.pages import SURVEY, TIDE_MILL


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


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def tab(browser):
    """A page that fails the test if it logs anything or asks for anything but a local file."""
    context = browser.new_context(viewport={"width": 1280, "height": 800}, offline=True)
    faults = []
    context.on("console", lambda message: faults.append(message.text))
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda r: r.url.startswith(("file:", "blob:")) or faults.append(r.url))
    yield context.new_page()
    context.close()
    assert faults == []


@pytest.fixture
def index(extract, report):
    files = {"mill.html": TIDE_MILL, "survey.pdf": SURVEY, "café.html": page("Café"), "x.html": b""}
    return (report(extract(files)) / "index.html").as_uri()
