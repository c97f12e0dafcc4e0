"""A store that fails is never taken for a damaged file, and costs no record."""

import contextlib
import errno
import io
import itertools
import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from schemas.plan import FileSlice
from tests.samples import (
    crawl,
    gzipped,
    json_lines,
    page,
    parquet_of,
    rows,
    tar_of,
    titles,
    warc_gz,
    zip_of,
)
from tests.web_server import serving
from transforms import storage
from transforms.document import Document
from transforms.sources import slices, xml_records
from transforms.sources.compression import zstd
from transforms.sources.items import Skipped
from transforms.sources.settings import InputSettings

PAGES = [page(n, 16_000) for n in range(12)]
MEMBERS = [(f"{n}.html", data) for n, data in enumerate(PAGES)]
ROWS = [{"html": data.decode()} for data in PAGES]
MAIL = b"From a@example.org Mon Jan  1 00:00:00 2024\nFrom: a@example.org\nSubject: Oats\n\n%b\n\n"
FILES = {
    "a.docx": zip_of([("[Content_Types].xml", b"<Types/>"), ("word/document.xml", PAGES[0])]),
    "a.mbox": b"".join(MAIL % data for data in PAGES),
    "a.csv": b"id,html\n" + b"".join(b'1,"%b"\n' % data for data in PAGES),
    "a.json": json.dumps(ROWS).encode(),
    "a.xml": b"<items>%b</items>" % (b"<item><a>1</a><b>%b</b></item>" % (b"x" * 500) * 400),
    "a.html": page("a", 200_000),
    "a.html.gz": gzipped(page("a", 200_000)),
    "a.warc": b"".join(crawl(12, 16_000)),
    "a.warc.gz": warc_gz(crawl(12, 16_000)),
    "a.warc.zst": zstd.compress(b"".join(crawl(12, 16_000))),
    "a.zip": zip_of(MEMBERS),
    "a.tar": tar_of(MEMBERS),
    "a.tar.gz": gzipped(tar_of(MEMBERS)),
    "a.jsonl": json_lines(ROWS),
    "a.parquet": parquet_of(ROWS, row_group_size=5),
}


@pytest.fixture(scope="module")
def site():
    with serving() as site, pytest.MonkeyPatch.context() as patch:
        # Small requests, so that each kind of read has one of its own that can fail.
        patch.setattr(storage, "_SMALLEST_READ", 2048)
        patch.setattr(storage, "_BUFFER_BYTES", 2048)
        patch.setattr(storage, "RETRY_SECONDS", (0, 0))
        patch.setattr(xml_records, "LARGE_BYTES", 100_000)
        site.files.update(FILES)
        yield site


def fail(site, fault, first, count):
    """Have some requests in a row fail, and return the counter of requests."""
    requests = itertools.count()
    site.fault = lambda _: fault if first <= next(requests) < first + count else None
    return requests


def documents_of(file_slice):
    found = []
    with contextlib.suppress(storage.StorageError):
        for item in slices.read_slice(file_slice, InputSettings()):
            found += [item] if isinstance(item, Document) else []
        return found, True
    return found, False


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 10)))
@given(
    drawn=st.data(),
    total=st.integers(1, 3),
    fault=st.sampled_from([403, 404, 503, "short", "cut"]),
    count=st.sampled_from([1, 3, 1000]),
)
def test_a_slice_is_whole_or_unreadable_or_stops_the_job(site, name, drawn, total, fault, count):
    number = drawn.draw(st.integers(0, total - 1))
    file_slice = FileSlice(f"{site.url}/{name}", "", number, total, total)
    requests = fail(site, None, 0, 0)
    expected, _ = documents_of(file_slice)
    assert not any(document.result for document in expected)

    fail(site, fault, drawn.draw(st.integers(0, next(requests) - 1)), count)
    found, has_ended = documents_of(file_slice)
    if not has_ended:
        assert found == expected[: len(found)] and (count > 1 or fault in (403, 404))
    elif found != expected:
        assert [each.result.error["reason"] for each in found] == ["unreadable"]
        assert fault == 404 or (fault == 403 and total == 1)


@pytest.mark.parametrize("goes_on", [[], [Skipped("rest")]])
def test_a_decoder_cannot_hide_a_fault(site, monkeypatch, goes_on):
    def careless(file, *_):
        fail(site, 503, 0, 3)
        with contextlib.suppress(Exception):
            file.read()
        yield from goes_on

    fail(site, None, 0, 0)
    monkeypatch.setattr(slices, "read_container", careless)
    with pytest.raises(storage.StorageError, match="answered 503"):
        next(slices.read_slice(FileSlice(f"{site.url}/a.html"), InputSettings()))


@pytest.mark.parametrize(
    ("struck", "records"),
    [([0, 1, 2], [None]), ([0], [None]), ([1, 2], ["slice 2 of 3", "slice 3 of 3"])],
)
def test_damage_in_any_slice_is_reported(read, monkeypatch, struck, records):
    def partly_damaged(file, file_slice, *_):
        if file_slice.number in struck:
            raise ValueError("bad bytes")
        yield Skipped("all")

    monkeypatch.setattr(slices, "read_container", partly_damaged)
    assert [document.origin.record for document in read(b"", slices=3)] == records


def test_running_again_mends_what_the_store_refused(docbeam, site, tmp_path):
    def refuse(request):
        start = int(request.headers.get("Range", "bytes=-1-")[6:].rpartition("-")[0])
        return 403 if start >= limits.get(request.path, 10**9) else None

    site.files["large.warc.gz"] = warc_gz(crawl(30, 40_000))
    inputs = [f"{site.url}/{name}" for name in ("large.warc.gz", "a.html")]
    command = ["extract", *inputs, "-o", tmp_path, "--shard-mb=1", "--workers=1"]
    site.fault, limits = refuse, {"/large.warc.gz": 400_000}
    stopped = docbeam(*command)
    assert stopped.status == 1 and "answered 403" in stopped.err

    limits = {"/a.html": 0}
    assert docbeam(*command).status == 0
    assert [row["reason"] for row in rows(tmp_path, "errors")] == ["unreadable"]

    limits = {}
    assert docbeam(*command, "--retry-errors").status == 0
    assert titles(tmp_path) == sorted(f"Page {n}" for n in [*range(30), "a"])
    assert rows(tmp_path, "errors") == []


def test_a_failing_disk_is_not_damage(read, monkeypatch):
    class Failing(io.FileIO):
        def read(self, size):
            if self.tell() > 50_000:
                raise OSError(errno.EIO, "Input/output error")
            return super().read(size)

    monkeypatch.setattr(io, "FileIO", Failing)
    for name in ("a.warc.gz", "a.zip", "a.parquet"):
        with pytest.raises(storage.StorageError, match="Input/output error"):
            read(FILES[name])
