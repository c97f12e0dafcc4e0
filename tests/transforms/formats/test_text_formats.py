import datetime
import io
import zipfile

import pytest

import transforms
from schemas.errors import DocumentError
from tests.transforms.formats.office.making import with_parts


def test_markdown_keeps_its_structure_and_front_matter():
    body = (
        "# Tides\n\nHigh water is $h = 2r$ and costs $5 or $6.[^a]\n\n- [x] Read the gauge\n\n"
        "```python\nprint('<b>')\n```\n\n| Day | Height |\n| --- | --- |\n| Monday | 4.2 |\n\n"
        "<!-- unseen -->\n\n[^a]: At the quay.\n"
    )
    front = '---\ntitle: "Tide notes"\nauthor: Harbour Office\ndate: 2025-03-03\n---\n'
    result = transforms.extract((front + body).replace("\n", "\r\n"), format="md")
    assert result.text.split("\n")[0] == "Tides"
    for part in ("$h = 2r$", "- [x] Read the gauge", "```python\nprint('<b>')", "[1] At the quay."):
        assert part in result.markdown
    assert "costs $5 or $6.[1]" in result.text
    assert "unseen" not in result.text
    assert [(cell["column_path"], cell["number"]) for cell in result.cells] == [(["Height"], 4.2)]
    row = result.document
    assert (row["title"], row["author"]) == ("Tide notes", "Harbour Office")
    assert row["published"] == datetime.date(2025, 3, 3)


def test_a_rule_at_the_top_of_markdown_is_not_front_matter():
    assert transforms.extract("---\nFirst words\n\n---\nLast", format="md").text.startswith("First")


def test_plain_text_is_read_by_its_layout():
    text = """\
Harbour notes
=============

The café on the quay opens at nine in the morning, and closes when the
last boat has come in. Write <b> or *stars*, and they stay as typed.

Harbour Office
The Quay

1. Tie up, and then bring the boat's papers to the office before it is
   closed for the night.
   - Take a torch.
2. Pay.

Day       Height
Monday    4.2

> Is there fuel?
"""
    result = transforms.extract(text, format="txt")
    assert result.title == "Harbour notes"
    assert "when the last boat has come in. Write <b> or *stars*," in result.text
    assert result.markdown.split("\n\n")[2:] == [
        "Harbour Office  \nThe Quay",
        "1. Tie up, and then bring the boat's papers to the office before it is closed for the "
        "night.\n   - Take a torch.\n2. Pay.",
        "```\nDay       Height\nMonday    4.2\n```",
        "> Is there fuel?",
    ]


@pytest.mark.parametrize("format", ["txt", "md", "csv"])
def test_the_limit_on_nodes_holds_for_text(format):
    with pytest.raises(DocumentError, match="--max-nodes"):
        transforms.extract("word " * 1000, format=format, max_nodes=100)


def book():
    chapters = {"b": "<h1>Ebb</h1><p>It goes out.</p>", "a": "<h1>Flood</h1><p>It comes in.</p>"}
    items = "".join(f'<item id="{name}" href="{name}%20.xhtml"/>' for name in sorted(chapters))
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as package:
        package.writestr("mimetype", "application/epub+zip")
        package.writestr("META-INF/container.xml", '<c><rootfile full-path="text/book.opf"/></c>')
        package.writestr("text/book.opf", f"<p><title>Tides</title>{items}{spine}</p>")
        for name, body in chapters.items():
            head = '<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head>'
            package.writestr(f"text/{name} .xhtml", f"{head}<body>{body}</body></html>")
    return file.getvalue()


def test_a_book_is_read_in_the_order_of_its_spine():
    result = transforms.extract(book())
    assert result.markdown == "# Ebb\n\nIt goes out.\n\n# Flood\n\nIt comes in."
    assert (result.document["format"], result.title) == ("epub", "Tides")


def test_a_book_with_copy_protection_is_an_error():
    locked = {"META-INF/encryption.xml": b'<e><CipherReference URI="text/a%20.xhtml"/></e>'}
    with pytest.raises(DocumentError, match="copy protection"):
        transforms.extract(with_parts(book(), locked))
