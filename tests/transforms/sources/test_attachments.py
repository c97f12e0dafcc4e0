import gzip
import io
import tarfile
import zipfile

import pytest

from tests.transforms.formats.mail.compound import compound_file
from tests.transforms.formats.mail.test_mail import message, outlook
from tests.transforms.formats.office.making import EXAMPLES
from transforms.settings import Settings
from transforms.sources.again import read_document
from transforms.stages import convert

RULES = (EXAMPLES / "mooring-rules.docx").read_bytes()
ENVELOPE = b"From office@example.org Mon Mar  3 09:00:00 2025\n"


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def tarred(name, data):
    file, member = io.BytesIO(), tarfile.TarInfo(name)
    member.size = len(data)
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(data))
    return file.getvalue()


def crawled(data):
    block = b"HTTP/1.1 200 OK\r\nContent-Type: application/octet-stream\r\n\r\n" + data
    head = b"WARC/1.0\r\nWARC-Type: response\r\nContent-Length: %d\r\n\r\n" % len(block)
    return gzip.compress(head + block + b"\r\n\r\n")


def with_files(mail, *files):
    for name, data in files:
        mail.add_attachment(data, "application", "octet-stream", filename=name)
    return mail


def full_message():
    mail = with_files(
        message("From the quay, all is well."),
        ("règles.docx", RULES),
        ("fees.csv", b"Boat,Fee\nTern,5"),
        ("fees.csv", b"Boat,Fee\nSnipe,7"),
        ("more.zip", zipped({"a/notes.md": "# Notes", "tool.exe": b"MZ\x90\0"})),
    )
    mail.add_attachment(with_files(message(subject="Earlier"), ("old.txt", b"Old words")))
    mail.add_attachment(b"GIF89a", "image", "gif", cid="<logo>", disposition="inline")
    return mail.as_bytes()


PARTS = {
    "": "eml",
    "règles.docx": "docx",
    "fees.csv": "csv",
    "fees.csv//2": "csv",
    "more.zip/a/notes.md": "md",
    "more.zip/tool.exe": "unsupported_type",
    "attachment-5.eml": "eml",
    "attachment-5.eml/old.txt": "txt",
}


def kinds(documents):
    return {d.origin.record: d.format or d.result.error["reason"] for d in documents}


@pytest.mark.parametrize(
    ("pack", "parent"),
    [
        (lambda mail: mail, ""),
        (lambda mail: ENVELOPE + mail, "0"),
        (lambda mail: zipped({"in/a.eml": mail}), "in/a.eml"),
        (lambda mail: zipped({"all.mbox": ENVELOPE + mail}), "all.mbox/0"),
        (lambda mail: tarred("a.eml", mail), "a.eml"),
        (crawled, "0"),
    ],
    ids=["eml", "mbox", "zip", "mbox in zip", "tar", "warc"],
)
def test_each_attachment_is_a_document_that_can_be_read_again(read, pack, parent):
    documents = read(pack(full_message()))
    records = {"/".join(filter(None, [parent, name])) or None: kind for name, kind in PARTS.items()}
    assert kinds(documents) == records
    assert len({document.origin.doc_id for document in documents}) == len(PARTS)
    for document in documents:
        origin = document.origin
        if document.result:
            assert document.result.error["record"] == origin.record
        else:
            again = read_document(origin.source, origin.record, Settings())
            assert (again.origin, again.data) == (origin, document.data)
    assert documents[1].data == RULES
    assert convert(documents[:1], Settings())[0].document["warnings"] == []


def test_an_attachment_that_cannot_be_opened_costs_no_other_message(read):
    broken = full_message().replace(b'filename="fees.csv"', b"filename*=ut\0f''a", 1)
    documents = read(ENVELOPE + broken + b"\n" + ENVELOPE + message().as_bytes())
    assert (kinds(documents)["0/attachments"], kinds(documents)["1"]) == ("damaged", "eml")


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_no_slicing_changes_the_messages_of_a_mailbox(read, newline):
    texts = ["From here on, it is text.", ">From here too.", "Last."]
    box = b"\n".join(ENVELOPE + message(text).as_bytes() for text in texts).replace(b"\n", newline)
    documents = read(box)
    results = convert(documents, Settings())
    assert [result.text.split("\n")[-1] for result in results] == [
        texts[0],
        "From here too.",
        "Last.",
    ]
    assert sorted(read(box, "file", 2, 2), key=lambda each: each.origin.record) == documents


def test_the_attachments_of_an_outlook_message(read):
    inner = outlook({0x37: "Früher", 0x1000: "Old words"}, header=24)
    attached = {
        "__attach_version1.0_#00000000": outlook(
            {0x3707: "é.txt"}, {"__substg1.0_37010102": b"Hi"}
        ),
        "__attach_version1.0_#00000001": outlook({0x3001: "Old"}, {"__substg1.0_3701000D": inner}),
    }
    documents = read(compound_file(outlook({0x37: "Now"}, attached)))
    assert kinds(documents) == {None: "msg", "é.txt": "txt", "Old": "eml"}
    [earlier] = convert(documents[2:], Settings())
    assert (earlier.title, earlier.text[-9:]) == ("Früher", "Old words")


def test_attached_archives_cannot_multiply_without_end(read):
    bomb = zipped({f"{number}.txt": "word " * 4000 for number in range(20)})
    documents = read(with_files(message(), ("a.zip", bomb)).as_bytes(), max_bytes=50_000)
    assert kinds(documents) == {None: "eml", "a.zip": "too_large"} | dict.fromkeys(
        ["a.zip/0.txt", "a.zip/1.txt"], "txt"
    )


def test_nesting_has_an_end(read):
    mail = message()
    for _ in range(20):
        inner, mail = mail, message()
        mail.add_attachment(inner)
    assert list(kinds(read(mail.as_bytes())).values()) == ["eml"] * 17 + ["too_deep"]
