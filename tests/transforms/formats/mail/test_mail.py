import datetime
from email.message import EmailMessage
from struct import pack

import compressed_rtf
import pytest

import transforms
from schemas.errors import DocumentError
from tests.transforms.formats.mail.compound import compound_file


def message(text="The tide is early.", subject="Tides", **headers):
    mail = EmailMessage()
    mail["From"], mail["To"] = "Büro <office@example.org>", "club@example.org"
    mail["Subject"], mail["Date"] = subject, "Mon, 03 Mar 2025 23:30:00 -0800"
    for name, value in headers.items():
        mail[name] = value
    mail.set_content(text)
    return mail


def outlook(texts, others=(), header=32):
    streams = {
        f"__substg1.0_{key:04X}001F": text.encode("utf-16-le") for key, text in texts.items()
    }
    sent = pack("<HHIQ", 0x40, 0x39, 0, (1_741_000_000 + 11_644_473_600) * 10**7)
    return {"__properties_version1.0": bytes(header) + sent, **streams, **dict(others)}


def test_headers_are_metadata_and_the_richest_body_is_read_once():
    mail = message(subject="Marée à 6 h")
    mail.add_alternative("<h1>Times</h1><p>The tide is <b>early</b>.", "html")
    mail.add_attachment(b"%PDF-", "application", "pdf", filename="tables.pdf")
    result = transforms.extract(mail.as_bytes())
    row = result.document
    assert (row["format"], row["title"]) == ("eml", "Marée à 6 h")
    assert (row["author"], row["published"]) == (
        "Büro <office@example.org>",
        datetime.date(2025, 3, 3),
    )
    [warning] = row["warnings"]
    assert (warning["code"], "tables.pdf" in warning["message"]) == ("attachments_not_read", True)
    assert result.markdown.startswith("# Marée à 6 h\n\nFrom: Büro")
    assert result.markdown.endswith("tables.pdf\n\n## Times\n\nThe tide is **early**.")


@pytest.mark.parametrize(
    ("declared", "encoding", "text"),
    [
        ("iso-2022-jp", "iso-2022-jp", "明日の満潮は六時です。"),
        ("iso-8859-1", "cp1252", "The café’s price is 3 €."),
        ("us-ascii", "utf-8", "The café’s price is 3 €."),
        ("x-unknown", "utf-8", "The café’s price is 3 €."),
    ],
)
def test_charsets_as_mail_programs_declare_them(declared, encoding, text):
    head = "From: a@example.org\nSubject: Café\nMIME-Version: 1.0\n"
    head += f"Content-Type: text/plain; charset={declared}"
    result = transforms.extract(f"{head}\n\n".encode() + text.encode(encoding))
    assert result.title == "Café"
    assert result.text.endswith(text)


def test_a_memo_is_not_mail():
    memo = b"From: The office\nTo: All members\nSubject: Tides\n\nThe tide is early."
    assert transforms.extract(memo).document["format"] == "txt"


def test_a_message_that_is_cut_short_says_so():
    mail = message()
    mail.add_attachment(bytes(900), "application", "zip", filename="a.zip")
    warnings = transforms.extract(mail.as_bytes()[:-300]).document["warnings"]
    assert warnings[-1]["code"] == "truncated"


def test_encrypted_mail_is_an_error():
    mail = message()
    mail.set_content(b"0\x80", "application", "pkcs7-mime")
    with pytest.raises(DocumentError, match="S/MIME") as error:
        transforms.extract(mail.as_bytes())
    assert error.value.reason == "encrypted"


def test_an_outlook_message_with_html_wrapped_in_rtf():
    rtf = (
        rb"{\rtf1\ansi\ansicpg1252\fromhtml1{\fonttbl{\f0 Arial;}}{\*\htmltag64 <p>}\htmlrtf {\b "
        rb"\htmlrtf0 The caf\'e9 is {\*\htmltag84 <b>}open{\*\htmltag92 </b>}"
        rb"\htmlrtf\par}\htmlrtf0}"
    )
    texts = {0x37: "Café", 0xC1A: "Office", 0x5D01: "office@example.org", 0x1000: "plain"}
    body = {"__substg1.0_10090102": compressed_rtf.compress(rtf)}
    result = transforms.extract(compound_file(outlook(texts, body)))
    row = result.document
    assert (row["format"], row["title"]) == ("msg", "Café")
    assert (row["author"], row["published"]) == (
        "Office <office@example.org>",
        datetime.date(2025, 3, 3),
    )
    assert result.markdown.endswith("\n\nThe café is **open**")


def test_a_saved_page_is_read_as_that_page():
    html = "<title>Tides</title><p>High water is at six. See <a href='low.html'>the café</a>."
    page = EmailMessage()
    page["From"] = "<Saved by Blink>"
    page.set_content(html, "html", cte="quoted-printable")
    page["Content-Location"] = "https://example.org/tides/high.html"
    page.add_related(b"p {}", "text", "css")
    result = transforms.extract(page.as_bytes(), content="all")
    assert (result.document["format"], result.title) == ("mhtml", "Tides")
    assert "[the café](https://example.org/tides/low.html)" in result.markdown
    [element] = transforms.parse(page.as_bytes()).xpath(result.passages[0]["spans"][0]["xpath"])
    assert element.tag == "p"
