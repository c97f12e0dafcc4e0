import bz2
import json
import lzma
import os
import tarfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from schemas.errors import DocumentError
from schemas.plan import FileSlice
from tests.samples import (
    crawl,
    gzipped,
    json_lines,
    page,
    parquet_of,
    response,
    tar_of,
    warc_gz,
    zip_of,
)
from transforms.sources.again import read_document, read_documents
from transforms.sources.compression import zstd
from transforms.sources.settings import InputSettings
from transforms.sources.slices import read_slice

PAGES = [page(n, 16_000) for n in range(30)]
MEMBERS = [(f"site/{n}.html", data) for n, data in enumerate(PAGES)]
ROWS = [{"id": n, "html": data.decode()} for n, data in enumerate(PAGES)]
CONTAINERS = {
    "warc": b"".join(crawl(30, 16_000)),
    "warc.gz": warc_gz(crawl(30, 16_000)),
    "warc as one stream": gzipped(b"".join(crawl(30, 16_000))),
    "zip": zip_of(MEMBERS),
    "tar": tar_of(MEMBERS),
    "tar.gz": gzipped(tar_of(MEMBERS)),
    "jsonl": json_lines(ROWS),
    "jsonl.zst": zstd.compress(json_lines(ROWS)),
    "parquet": parquet_of(ROWS),
    "parquet in groups": parquet_of(ROWS, row_group_size=7),
}
slicings = st.integers(1, 12).flatmap(lambda n: st.tuples(st.just(n), st.integers(1, min(n, 4))))


def warc_of(members):
    return warc_gz(response(name, data, "") for name, data in members)


def by_record(documents):
    return sorted(documents, key=lambda document: str(document.origin.record))


@pytest.mark.parametrize("kind", CONTAINERS)
@settings(max_examples=5)
@given(slicing=slicings)
def test_slices_hold_each_document_once(read, kind, slicing):
    documents = read(CONTAINERS[kind], "no-suffix", *slicing)
    found = [d.data.encode() if isinstance(d.data, str) else d.data for d in documents]
    assert sorted(found) == sorted(PAGES)
    assert read_document(*documents[-1].origin[1:3], InputSettings()) == documents[-1]
    some = by_record(documents)[::4]
    records = [*(document.origin.record for document in some), "other", "99999999"]
    assert by_record(read_documents(some[0].origin.source, records, InputSettings())) == some


@st.composite
def damage(draw, data):
    # Headers and footers are where a reader can be misled.
    edges = st.integers(0, 600) | st.integers(len(data) - 600, len(data) - 1)
    at = draw(edges | st.integers(0, len(data) - 1))
    removed = draw(st.sampled_from([0, 1, 4, 5000, len(data)]))
    return data[:at] + draw(st.binary(min_size=min(removed, 1), max_size=4)) + data[at + removed :]


@pytest.mark.parametrize("kind", CONTAINERS)
@settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 12)))
@given(drawn=st.data(), slicing=slicings)
def test_damage_is_never_silent_and_no_slicing_changes_the_rows(read, kind, drawn, slicing):
    data = drawn.draw(damage(CONTAINERS[kind]))
    whole = read(data)
    assert by_record(read(data, "file", *slicing)) == by_record(whole)
    assert len({document.origin.record for document in whole}) == len(whole)
    # Plain text has no checksum, so damage can turn it into a valid file of fewer records.
    if kind not in ("warc", "jsonl"):
        assert len(whole) >= len(PAGES) or any(document.result for document in whole)


@pytest.mark.parametrize("compress", [gzipped, bz2.compress, lzma.compress, zstd.compress])
def test_compressed_files(read, outcomes, compress):
    assert outcomes(read(compress(PAGES[0]))) == [PAGES[0]]
    assert outcomes(read(compress(PAGES[0])[:-20])) == ["damaged"]
    assert outcomes(read(compress(PAGES[0]), max_bytes=5000)) == ["too_large"]


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize("pack", [zip_of, tar_of])
def test_archive_members(read, outcomes, pack):
    members = [
        ("./頁.html", page(0)),
        ("./頁.html", page(1)),
        ("__MACOSX/._a.html", b"\0\5"),
        (".git/config", b"[core]"),
        ("b.html.gz", gzipped(page(2))),
        ("bomb.html.gz", gzipped(b"<p>" * 10_000)),
        ("large.html", b"<p>" * 10_000),
        ("inner.zip", zip_of([("c.html", page(3))])),
    ]
    documents = read(pack(members), max_bytes=5000)
    assert outcomes(documents) == [*map(page, range(3)), *["too_large"] * 2, "unsupported_type"]
    assert [document.origin.record for document in documents[:2]] == ["./頁.html", "./頁.html//2"]


@pytest.mark.parametrize("length", [1536, 1536 + 100, 1536 + 600])
def test_a_tar_cut_at_any_point_says_so(read, outcomes, length):
    data = tar_of([("a.html", b"<p>" * 300), ("b.html", b"<p>" * 300)])
    assert outcomes(read(data[:length])) == [b"<p>" * 300, "damaged"]


def test_a_tar_header_that_points_backwards_ends_the_reading(read, outcomes):
    header = tarfile.TarInfo("link")
    header.type, header.size = b"Q", -512
    data = tar_of(MEMBERS[:1]).rstrip(b"\0")
    data += bytes(-len(data) % 512) + header.tobuf(tarfile.GNU_FORMAT) + bytes(1024)
    assert outcomes(read(data)) == [PAGES[0], "damaged"]


@pytest.mark.parametrize("size", [511, 512, 513])
@pytest.mark.parametrize("form", [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
def test_tar_members_with_long_names_at_the_edge_of_a_block(
    read, outcomes, size, form, monkeypatch
):
    monkeypatch.setattr(tarfile.TarFile, "format", form)
    members = [(f"{'é' * 200}{n}.html", page(n).ljust(size)) for n in range(2)]
    data = gzipped(tar_of([(".hidden", bytes(size)), *members, ("empty.html", b"")]))
    assert outcomes(read(data)) == [*(data for _, data in members), "empty"]


def test_a_tar_header_that_claims_gigabytes_is_not_read(read):
    header = tarfile.TarInfo("name")
    header.type, header.size = tarfile.GNUTYPE_LONGNAME, 2**32
    [refused] = read(gzipped(header.tobuf(tarfile.GNU_FORMAT) + bytes(10_000)))
    assert "a header of 4,294,967,296 bytes" in refused.result.error["message"]


@pytest.mark.parametrize("slices", [1, 3])
@pytest.mark.parametrize("most_without_zip64", [2, 65535])
def test_a_zip_whose_directory_ends_early_says_so(
    read, outcomes, slices, most_without_zip64, monkeypatch
):
    monkeypatch.setattr("zipfile.ZIP_FILECOUNT_LIMIT", most_without_zip64)
    assert outcomes(read(zip_of(MEMBERS[:3]))) == PAGES[:3]
    data = bytearray(zip_of(MEMBERS[:3]))
    comment_length = data.index(b"PK\1\2") + 32
    data[comment_length] = 255
    assert sorted(outcomes(read(bytes(data), slices=slices)), key=len) == ["damaged", PAGES[0]]


def test_a_parquet_footer_that_loses_rows_says_so(read, outcomes):
    # Thrift for the field that gives a number of rows: here 7, as the row group's comes last.
    before, _, after = parquet_of(ROWS[:7]).rpartition(b"\x16\x0e")
    assert outcomes(read(before + b"\x16\x02" + after)) == ["damaged"]


def test_tars_joined_end_to_end_are_all_read(read, outcomes):
    data = tar_of([("a.html", page(0))]) + tar_of([("b.html", page(1))])
    assert outcomes(read(data)) == [page(0), page(1)]


def test_an_unknown_office_file_is_one_error_not_its_xml(read, outcomes):
    data = zip_of([("[Content_Types].xml", b"<Types/>"), ("visio/document.xml", b"<document/>")])
    assert outcomes(read(data, "plan.vsdx")) == ["unsupported_type"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_json_lines_as_people_save_them(read, encoding, newline):
    row = json.dumps({"ID": 7, "HTML": "<p>é\u2028", "url": "u"}, ensure_ascii=False)
    documents = read(newline.join([row, "", row]).encode(encoding))
    found = [(d.origin.doc_id, d.origin.record, d.origin.url, d.data) for d in documents]
    assert found == [("7", "0", "u", "<p>é\u2028"), ("7", "2", "u", "<p>é\u2028")]


def test_bad_lines_cost_only_themselves(read, outcomes):
    lines = [
        b'{"html": "<p>\\ud800"}',
        b'{"html": "<p>cut',
        b"[1]",
        b'{"html": "<p>caf\xe9"}',
        b'{"body": "<p>"}',
        b'{"html": null}',
        b'{"html": 5}',
        b'{"html": "%s"}' % (b"<p>" * 500_000),
        b'{"html": "<p>last"}',
    ]
    assert outcomes(read(b"\n".join(lines), max_bytes=100)) == [
        "<p>\ufffd",
        *["damaged"] * 3,
        *["missing_column", "empty", "unsupported_type", "too_large", "<p>last"],
    ]


def test_parquet_columns(read):
    data = parquet_of(
        [{"key": 3.0, "body": b"<p>a", "n": 1}, {"key": None, "body": b"<p>b", "n": 2}]
    )
    first, second = read(data, content_column="body", id_column="key", keep_columns="n")
    assert (first.origin.doc_id, first.data, first.kept) == ("3", b"<p>a", {"n": 1})
    assert len(second.origin.doc_id) == 32
    [refused] = read(data, slices=3)
    assert refused.result.error["message"] == (
        "no column 'html' among key, body, n; set --content-column"
    )


def test_a_pipe_or_a_missing_file_is_an_error_not_a_wait(tmp_path, outcomes):
    os.mkfifo(tmp_path / "pipe")
    for name in ("pipe", "missing"):
        assert outcomes(read_slice(FileSlice(str(tmp_path / name)), InputSettings())) == [
            "unreadable"
        ]


def test_reading_a_record_that_is_not_there(read):
    source = read(CONTAINERS["zip"])[0].origin.source
    with pytest.raises(DocumentError, match="no record other"):
        read_document(source, "other", InputSettings())


@pytest.mark.parametrize("pack", [zip_of, tar_of, warc_of])
def test_members_of_any_format_reach_the_registry(read, pack):
    members = {
        "a.docx": zip_of([("[Content_Types].xml", b"<Types/>"), ("word/document.xml", b"<d/>")]),
        "b.eml": b"From: a@example.org\nTo: b@example.org\nSubject: Oats\n\nThey are ripe.\n",
        "c.csv": b"crop,yield\noats,5\nrye,4\n",
        "d.md": b"# Oats",
    }
    assert [each.format for each in read(pack(members.items()))] == ["docx", "eml", "csv", "md"]


def test_memory_that_runs_out_costs_one_document(read, outcomes, monkeypatch):
    def exhausted(*_, **__):
        raise MemoryError

    monkeypatch.setattr("transforms.sources.items.admit", exhausted)
    assert outcomes(read(PAGES[0])) == ["out_of_memory"]
