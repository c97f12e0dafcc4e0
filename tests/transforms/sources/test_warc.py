import datetime
import gzip
import zlib

import brotli
import pytest

from tests.samples import crawl, gzipped, page, response, warc_gz, warc_record
from transforms.sources.again import read_document
from transforms.sources.compression import zstd
from transforms.sources.settings import InputSettings

BODY = page("x", 2000)
LAYOUTS = {
    "plain": b"".join,
    "members": warc_gz,
    "one stream": lambda records: gzipped(b"".join(records)),
    "mixed": lambda records: warc_gz([records[0], b"".join(records[1:5]), *records[5:]]),
}


def chunked(body):
    return b"5;note=1\r\n%s\r\n%X\r\n%s\r\n0\r\n\r\n" % (body[:5], len(body) - 5, body[5:])


def test_origin_of_a_response(read):
    records = crawl(1)
    [document] = read(warc_gz(records))
    assert document.origin[2:] == (
        str(len(warc_gz(records[:2]))),
        "https://example.org/0",
        "text/html",
        "<urn:test:0>",
        datetime.datetime(2024, 5, 14, 8, 30, tzinfo=datetime.UTC),
        200,
    )


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_each_response_once_and_can_find_it_again(read, outcomes, layout):
    documents = read(LAYOUTS[layout](crawl(6)))
    assert outcomes(documents) == [page(n) for n in range(6)]
    assert len({document.origin.doc_id for document in documents}) == 6
    for document in documents:
        assert read_document(*document.origin[1:3], InputSettings()) == document


@pytest.mark.parametrize(
    ("headers", "stored"),
    [
        ("Transfer-Encoding: chunked", chunked(BODY)),
        ("Content-Encoding: gzip", gzipped(BODY)),
        ("Content-Encoding: gzip", gzipped(BODY[:50]) + gzipped(BODY[50:])),
        ("content-encoding: X-GZIP\r\nTransfer-Encoding: Chunked", chunked(gzipped(BODY))),
        ("Content-Encoding: deflate", zlib.compress(BODY)),
        ("Content-Encoding: deflate", zlib.compress(BODY, wbits=-15)),
        ("Content-Encoding: br", brotli.compress(BODY)),
        ("Content-Encoding: zstd", zstd.compress(BODY)),
        # Decoded by the crawler, which kept the headers.
        ("Content-Encoding: gzip\r\nTransfer-Encoding: chunked", BODY),
        ("Content-Encoding: br", BODY),
        ("Content-Encoding: UTF-8", BODY),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bodies_are_decoded(read, headers, stored):
    [document] = read(response("x", stored, headers + "\r\n"))
    assert (document.data, document.warnings) == (BODY, ())


@pytest.mark.parametrize(
    "record",
    [
        response("x", BODY[:900], extra="WARC-Truncated: length\r\n"),
        response("x", BODY[:900], f"Content-Length: {len(BODY)}\r\n"),
        response("x", chunked(BODY)[:900], "Transfer-Encoding: chunked\r\n"),
        response("x", gzipped(BODY)[:900], "Content-Encoding: gzip\r\n"),
    ],
    ids=["declared", "length", "chunked", "gzip"],
)
def test_a_response_cut_short_is_a_document_with_a_warning(read, record):
    [document] = read(record)
    assert len(document.data) >= 800 and BODY.startswith(document.data)
    assert [notice.code for notice in document.warnings] == ["truncated"]


def test_bad_responses_cost_only_themselves(read, outcomes):
    records = [
        response("missing", status=404),
        response("font", b"wOF2\0\1\0\0\0\0", "Content-Type: font/woff2\r\n"),
        warc_record("dns", b"20240514\nexample.org. 60 IN A 192.0.2.1"),
        response("bomb", gzipped(b"<p>" * 100_000), "Content-Encoding: gzip\r\n"),
        response("large", b"<p>" * 200_000),
        response("good"),
    ]
    documents = read(warc_gz(records), max_bytes=10_000)
    reasons = ["http_status", "unsupported_type", "unsupported_type", "too_large", "too_large"]
    assert outcomes(documents) == [*reasons, page("good")]
    assert documents[0].origin.http_status == 404


@pytest.mark.parametrize("layout", ["plain", "members", "one stream"])
@pytest.mark.parametrize("cut", [300, 1000])
def test_a_damaged_tail_is_reported_and_the_rest_kept(read, outcomes, layout, cut):
    documents = read(LAYOUTS[layout](crawl(3, 4000))[:-cut])
    assert outcomes(documents) == [page(0, 4000), page(1, 4000), "damaged"]
    assert documents[-1].origin.url == "https://example.org/2"


def test_a_cut_just_after_a_record_starts_is_reported(read, outcomes):
    assert outcomes(read(warc_gz(crawl(1)) + gzipped(response(1))[:4])) == [page(0), "damaged"]


def test_reading_goes_on_after_damage(read, outcomes):
    wrong_checksum = bytearray(gzipped(response(1)))
    wrong_checksum[-6] ^= 1
    data = warc_gz(crawl(1)) + wrong_checksum + gzipped(response(2))
    assert outcomes(read(data)) == [page(0), "damaged", page(2)]
    data = response(0) + b"junk\r\nmore junk\r\n" + response(2)
    assert outcomes(read(data)) == [page(0), "damaged", page(2)]


@pytest.mark.parametrize("slices", [2, 7, 23])
def test_a_warc_stored_inside_a_response_gives_no_documents(read, outcomes, slices):
    inner = response("download", warc_gz(crawl(150, 3000)), "")
    data = warc_gz(crawl(1)) + gzip.compress(inner, 0) + warc_gz([response(1)])
    assert outcomes(read(data, slices=slices)) == [page(0), "unsupported_type", page(1)]


@pytest.mark.parametrize(
    "head",
    [
        b"HTTP/1.1 200 OK\nContent-Type: text/html\n\n",
        b"HTTP/1.1 200 OK\r\nContent-Type: text/html\n\r\n",
        b"\r\nHTTP/2 200\r\ncontent-type: text/plain\r\ncontent-type: text/html\r\n\r\n",
        b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n",
    ],
)
def test_the_body_starts_where_the_headers_end(read, head):
    body = b"\n" + BODY + b"\r\n\r\n<p>More"
    [document] = read(warc_record("x", head + body))
    assert (document.data, document.origin.content_type) == (body, "text/html")


def test_bare_line_feeds_and_spare_blank_lines_are_no_damage(read, outcomes):
    data = response(0).replace(b"\r\n", b"\n", 6) + b"\r\n" * 20 + response(1) + b"\n" * 20
    assert outcomes(read(data)) == [page(0), page(1)]


@pytest.mark.parametrize("length", [1, 4, 9, 60])
def test_a_plain_file_cut_in_a_header_says_so(read, outcomes, length):
    assert outcomes(read(response(0) + response(1)[:length])) == [page(0), "damaged"]


@pytest.mark.parametrize("pack", [bytes, zstd.compress])
def test_zstd_with_a_dictionary(read, outcomes, pack):
    records = crawl(200)
    dictionary = zstd.train_dict(records, 4000)
    stored = pack(dictionary.dict_content)
    data = b"\x5d\x2a\x4d\x18" + len(stored).to_bytes(4, "little") + stored
    data += b"".join(zstd.compress(record, zstd_dict=dictionary) for record in records[:7])
    assert outcomes(read(data)) == [page(0), page(1), page(2)]
    assert outcomes(read(data[:-10])) == [page(0), page(1), "damaged"]


def test_a_range_is_a_document_only_if_it_has_the_start(read, outcomes):
    def part(start, stop):
        header = f"Content-Range: bytes {start}-{stop - 1}/{len(BODY)}\r\n"
        return response("x", BODY[start:stop], header, status=206)

    documents = read(part(0, len(BODY)) + part(0, 900) + part(100, len(BODY)))
    assert outcomes(documents) == [BODY, BODY[:900], "http_status"]
    assert [len(document.warnings) for document in documents[:2]] == [0, 1]


def test_dns_records_are_no_documents(read, outcomes):
    lookup = warc_record("x", b"20240514\nexample.org. 60 IN A 192.0.2.1")
    lookup = lookup.replace(b"https://example.org/x", b"dns:example.org")
    assert outcomes(read(lookup + response(0))) == [page(0)]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_segments_are_joined(read, outcomes, layout):
    def segment(number, block, last=""):
        extra = f"WARC-Segment-Origin-ID: <urn:test:x>\r\nWARC-Segment-Number: {number}\r\n{last}"
        return warc_record(f"x{number}", block, "continuation", extra)

    records = [
        *crawl(1),
        response("x", BODY[:500], extra="WARC-Segment-Number: 1\r\n"),
        segment(2, BODY[500:900]),
        response(1),
        segment(3, BODY[900:], "WARC-Segment-Total-Length: 1\r\n"),
    ]
    documents = read(LAYOUTS[layout](records))
    assert outcomes(documents) == [page(0), BODY, page(1)] and not documents[1].warnings
    # The last segment is in another file.
    cut = read(LAYOUTS[layout](records[:-1]))[1]
    assert (cut.data, [notice.code for notice in cut.warnings]) == (BODY[:900], ["truncated"])
