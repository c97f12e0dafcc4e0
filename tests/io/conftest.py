import pytest

from schemas.plan import Piece
from transforms.document import Document
from transforms.io.read import read_piece
from transforms.io.settings import InputSettings


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Store bytes as a file and return its documents, read slice by slice."""
    folder = tmp_path_factory.mktemp("files")

    def read(data, name="file", slices=1, lanes=1, **options):
        (folder / name).write_bytes(data)
        pieces = [Piece(str(folder / name), "", n, slices, lanes) for n in range(slices)]
        items = [item for piece in pieces for item in read_piece(piece, InputSettings(**options))]
        return [item for item in items if isinstance(item, Document)]

    return read


@pytest.fixture(scope="session")
def outcomes():
    """Return the bytes of each good document and the reason of each bad one."""
    return lambda documents: [d.result.error["reason"] if d.result else d.data for d in documents]
