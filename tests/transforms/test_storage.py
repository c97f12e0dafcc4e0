import io
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from schemas.errors import UsageError
from tests.samples import crawl, gzipped, page, warc_gz
from tests.web_server import serving
from transforms import storage
from transforms.sources.again import read_document
from transforms.sources.inputs import expand_inputs
from transforms.sources.settings import InputSettings
from transforms.sources.shards import cut_shards
from transforms.sources.slices import read_slice

DATA = random.Random(0).randbytes(1_000_000)


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(storage, "RETRY_SECONDS", (0,))
    with serving() as site:
        yield site


@pytest.mark.parametrize("lacks", ["nothing", "has_ranges", "has_length"])
def test_a_file_on_any_web_server_reads_as_a_local_one(site, lacks):
    setattr(site, lacks, False)
    site.files["a b?c=1"] = DATA

    @settings(max_examples=10)
    @given(st.lists(st.tuples(st.integers(0, 1_100_000), st.integers(-1, 600_000)), max_size=5))
    def check(reads):
        with storage.open_file(f"{site.url}/a b?c=1") as file:
            for offset, length in reads:
                (local := io.BytesIO(DATA)).seek(offset), file.seek(offset)
                assert file.read(length) == local.read(length)
            assert file.seek(0, io.SEEK_END) == len(DATA)

    check()


def test_the_slices_of_a_crawl_fetch_little_more_than_the_file(site):
    site.files["a.warc.gz"] = data = warc_gz(crawl(1, 200_000)) * 150
    shards = cut_shards(expand_inputs([f"{site.url}/a.warc.gz"]).files, 1, largest=2**30)
    items = [item for shard in shards for item in read_slice(shard.slices[0], InputSettings())]
    assert len(shards) == 8 and len(items) == 450
    assert site.sent < 1.5 * len(data)


def test_a_page_on_the_web_has_its_address(site):
    site.files["news/"], site.headers["Content-Encoding"] = gzipped(page("a")), "gzip"
    document = read_document(f"{site.url}/news/", None, InputSettings())
    assert (document.data, document.origin.url) == (page("a"), f"{site.url}/news/")


@pytest.mark.parametrize("header", ["Last-Modified", "ETag"])
def test_the_version_on_the_web_changes_with_the_file(site, header):
    site.files["a"], versions = b"<p>", []
    for site.headers[header] in ("1", "1", "2"):
        versions.append(storage.describe(f"{site.url}/a").version)
    assert versions[0] == versions[1] != versions[2]


def test_a_failing_server_is_not_a_missing_file(site):
    assert storage.describe(f"{site.url}/a") is None
    site.fault = lambda _: 503
    with pytest.raises(storage.StorageError, match="answered 503; check"):
        storage.describe(f"{site.url}/a")


def test_the_web_is_not_written_to_or_listed(site):
    with pytest.raises(UsageError, match="can only be read"):
        storage.write_file(site.url, "a", b"")
    with pytest.raises(UsageError, match="no file to read"):
        expand_inputs([f"{site.url}/*.html"])


def test_a_new_file_can_grow_outside_its_folder(tmp_path):
    file = storage.NewFile(str(tmp_path / "data"), "a", str(tmp_path / "records"))
    file.stream.write(b"rows")
    assert not list((tmp_path / "data").iterdir())
    file.commit()
    assert (tmp_path / "data/a").read_bytes() == b"rows"
    assert not list((tmp_path / "records").iterdir())
