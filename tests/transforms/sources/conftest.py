import pytest

from schemas.plan import FileSlice
from transforms.document import Document
from transforms.sources.settings import InputSettings
from transforms.sources.slices import read_slice


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Store bytes as a file and return its documents, read slice by slice."""
    folder = tmp_path_factory.mktemp("files")

    def read(data, name="file", slices=1, lanes=1, **options):
        (folder / name).write_bytes(data)
        parts = [FileSlice(str(folder / name), "", n, slices, lanes) for n in range(slices)]
        items = [
            item
            for file_slice in parts
            for item in read_slice(file_slice, InputSettings(**options))
        ]
        return [item for item in items if isinstance(item, Document)]

    return read


@pytest.fixture(scope="session")
def outcomes():
    """Return the bytes of each good document and the reason of each bad one."""
    return lambda documents: [d.result.error["reason"] if d.result else d.data for d in documents]
