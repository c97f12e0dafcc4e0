import pytest

from tests.samples import write
from tests.transforms.qa.corpus import DOCUMENTS


@pytest.fixture
def converted(docbeam, tmp_path):
    """Return a function from options of `extract` to an output folder of the small corpus."""
    write(tmp_path / "in", DOCUMENTS)

    def convert(*options, name="out"):
        done = docbeam("extract", tmp_path / "in", "-o", tmp_path / name, "--content=all", *options)
        assert done.status == 0, done.err
        return tmp_path / name

    return convert
