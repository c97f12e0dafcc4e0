import pytest
from hypothesis import given
from hypothesis import strategies as st

from schemas.errors import DocumentError
from transforms.formats.registry import sniff_format

XHTML = '<?xml version="1.0"?>\n<!-- a -->\n<html xmlns="http://www.w3.org/1999/xhtml">'


def sniff(data, name="", content_type=None):
    try:
        return sniff_format(data, name, content_type)
    except DocumentError as error:
        return error.reason


@pytest.mark.parametrize(
    ("data", "name", "expected"),
    [
        (b"%PDF-1.7\n", "page.html", "pdf"),
        (b"\r\njunk %PDF-1.4\n", "", "pdf"),
        (b"<!DOCTYPE html><p>%PDF-1.4 is a header", "paper.pdf", "html"),
        (XHTML.encode(), "page.xml", "html"),
        (XHTML.encode("utf-16"), "", "html"),
        (b"\xef\xbb\xbf\n <HTML>", "saved.txt", "html"),
        (b"<div>A fragment", "", "html"),
        (b"<my-app>Hello</my-app>", "A.HTM", "html"),
        (b"Notice: undefined index<br><html>", "", "html"),
        (b"Only words", "page.html", "html"),
        (b"<article><p>Text", "", "html"),
        (b"<article><front/></article>", "paper.xml", "xml"),
        (b'<article xmlns="http://docbook.org/ns/docbook">', "", "xml"),
        (b'<!DOCTYPE book [<!ENTITY a "<html>">]><book/>', "", "xml"),
        (b'<?xml version="1.0"?><rss/>', "feed.html", "xml"),
        ("<法令>条文</法令>".encode(), "", "xml"),
        (b"<tei:TEI/>", "", "xml"),
        (b'<?xml version="1.0"?><svg/>', "logo.svg", "unsupported_type"),
        (b'<p align="center">A logo</p>\n# Title', "README.md", "md"),
        (b'document.write("<div>")', "app.js", "unsupported_type"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "photo.html", "jpg"),
        (b"Only words", "", "txt"),
        (b"\xef\xbb\xbf \r\n", "page.html", "empty"),
    ],
)
def test_format_comes_from_content(data, name, expected):
    assert sniff(data, name) == expected


def test_a_content_type_outranks_a_name():
    assert sniff(b"<section>Text</section>", "a.xml", "TEXT/HTML; charset=utf-8") == "html"


PARTS = ["<", ">", "<!--", "-->", "<?xml ", "<!doctype ", "[", "]", "html", " ", "\0", "a:"]


@given(st.lists(st.sampled_from(PARTS)).map("".join))
def test_text_and_its_bytes_agree(text):
    assert sniff(text) == sniff(text.encode()) == sniff(text.encode("utf-8-sig"))


@pytest.mark.parametrize(
    ("data", "name", "described"),
    [
        (b'const page = "<div>" + "<p>";', "app.ts", "source code"),
        (b'#!/bin/sh\necho "<html><body>"', "build", "source code"),
        (b"<?php echo '<p>Hello</p>';", "index.php", "source code"),
        (b"all: build", "Makefile", "source code"),
        (b"Started the server", "app.log.1", "a log"),
        (b'{\n  "name": "site"\n}', "package.json", "JSON"),
        (b"\x7fELF\2\1\1\0\0", "tool", "a program"),
        (b"\0\0\0\x18ftypmp42", "talk.mp4", "video"),
        (b"!BDN\0\0", "mail.pst", "export it as mbox"),
        (b"\x06office\0\0\0", "~$report.docx", "lock file"),
        (bytes(range(256)), "notes.txt", "binary data"),
        (b"Some words", "notes.xyz", "name it .txt"),
    ],
)
def test_a_refusal_says_what_the_file_is(data, name, described):
    with pytest.raises(DocumentError, match=described) as error:
        sniff_format(data, name)
    assert error.value.reason == "unsupported_type"


@pytest.mark.parametrize(
    ("data", "name", "content_type", "expected"),
    [
        (b"<table><tr><td>1", "export.xls", None, "html"),
        (b"a\tb\n1\t2", "export.xls", None, "csv"),
        (b"{\\rtf1 Words}", "letter.doc", None, "rtf"),
        (b"a,b\n1,2", "list.csv", "application/vnd.ms-excel", "csv"),
        (b"# Title", "notes.md", "application/octet-stream", "md"),
        ("Some words".encode("utf-16-le"), "notes.txt", None, "txt"),
        (b"Not found", "", "application/pdf", "unsupported_type"),
    ],
)
def test_names_and_types_that_mislead(data, name, content_type, expected):
    assert sniff(data, name, content_type) == expected
