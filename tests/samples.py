"""Input files for the tests of the job and its readers, and ways to look at the output."""

import gzip
import io
import json
import random
import tarfile
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from schemas.records import DATASETS

ROOT = Path(__file__).parent.parent


def page(name, padding=0):
    """A page with a table and a figure. The padding does not compress."""
    noise = random.Random(name).randbytes(padding // 2).hex()
    return (
        f"<html><head><title>Page {name}</title></head><body><article><h1>Page {name}</h1>"
        f"<p>This is the only paragraph of page {name}, and it says little else.</p>"
        "<table><tr><th>Crop</th><th>Yield</th></tr><tr><td>Oats</td><td>5</td></tr>"
        "<tr><td>Rye</td><td>4</td></tr></table>"
        "<figure><img src='a.png'><figcaption>Figure 1. A field</figcaption></figure>"
        f"</article><!-- {noise} --></body></html>"
    ).encode()


def pdf(text):
    """A PDF of one line."""
    return _pdf_of_line(f"({text})", "/Helvetica")


def pdf_with_font(text):
    """A PDF of any letters, drawn from left to right in a font that is not embedded."""
    letters = list(dict.fromkeys(text.replace(" ", "")))
    codes = bytes(32 if letter == " " else 65 + letters.index(letter) for letter in text)
    names = "".join(f"/uni{ord(letter):04X}" for letter in letters)
    widths = f"/FirstChar 32 /LastChar 126 /Widths [250 {'600 ' * 94}]"
    return _pdf_of_line(
        f"<{codes.hex()}>", f"/Other {widths} /Encoding << /Differences [65 {names}] >>"
    )


def _pdf_of_line(string, font):
    content = f"BT /F1 12 Tf 72 400 Td {string} Tj ET"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R "
        "/Resources << /Font << /F1 5 0 R >> >> >>",
        f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        f"<< /Type /Font /Subtype /Type1 /BaseFont {font} >>",
    ]
    body, table = "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    end = f"trailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + table + end).encode()


def warc_record(name, block, kind="response", extra=""):
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Date: 2024-05-14T08:30:00Z\r\n"
        f"WARC-Record-ID: <urn:test:{name}>\r\nWARC-Target-URI: https://example.org/{name}\r\n"
        f"{extra}Content-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def response(name, body=None, headers="Content-Type: text/html\r\n", status=200, extra=""):
    head = f"HTTP/1.1 {status} Status\r\n{headers}\r\n".encode()
    return warc_record(name, head + (page(name) if body is None else body), extra=extra)


def crawl(count, padding=0):
    """The records of a WARC file, as Common Crawl orders them."""
    records = [warc_record("info", b"software: test\r\n", "warcinfo")]
    for number in range(count):
        records.append(warc_record(f"q{number}", b"GET / HTTP/1.1\r\n\r\n", "request"))
        records.append(response(number, page(number, padding)))
    return records


def gzipped(data):
    return gzip.compress(data, 1, mtime=0)


def warc_gz(records):
    return b"".join(map(gzipped, records))


def zip_of(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members:
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def tar_of(members):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        for name, data in members:
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def parquet_of(rows, **options):
    pq.write_table(pa.Table.from_pylist(rows), buffer := io.BytesIO(), **options)
    return buffer.getvalue()


def write(folder, files):
    """Write files by their relative paths, and return the folder."""
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def every_kind(folder):
    """Inputs of every kind: 48 good documents and 3 bad ones."""
    return write(
        folder,
        {
            "a.html": page("a"),
            "deep/b.html.gz": gzipped(page("b")),
            "note.xml": b"<note><title>A note</title><para>Remember the oats.</para></note>",
            "paper.pdf": pdf("A paper about the yield of oats."),
            "tool.bin": b"\x7fELF\0\0",
            "empty.html": b"",
            "crawl.warc.gz": warc_gz([*crawl(36, 40_000), response("gone", status=404)]),
            "rows.parquet": parquet_of([{"id": n, "html": page(f"p{n}")} for n in range(2)]),
            "rows.jsonl": json_lines({"html": page(f"j{n}").decode()} for n in range(2)),
            "site.zip": zip_of((f"{n}.html", page(f"z{n}")) for n in range(2)),
            "site.tar.gz": gzipped(tar_of((f"{n}.html", page(f"t{n}")) for n in range(2))),
        },
    )


def rows(output, dataset):
    return pq.read_table(output / dataset, use_threads=False).to_pylist()


def tables(output):
    """Every row of every dataset, in an order that does not depend on the plan."""
    present = [name for name in DATASETS if (output / name).is_dir()]
    return {name: sorted(rows(output, name), key=repr) for name in present}


def titles(output):
    return sorted(row["title"] or "" for row in rows(output, "documents"))
