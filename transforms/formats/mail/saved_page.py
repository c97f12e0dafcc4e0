"""The web page within an MHTML file."""

from transforms.formats.mail.message import header, parse_message, part_text
from transforms.formats.refusals import damaged_file


def saved_page(data: bytes | str) -> tuple[str, str | None]:
    """Return the page's HTML, and the address that it was saved from. Frames are left out."""
    for part in parse_message(data).walk():
        if part.get_content_type() in ("text/html", "application/xhtml+xml"):
            address = "".join(header(part, "Content-Location").split())
            return part_text(part), address if address.startswith("http") else None
    raise damaged_file("it holds no web page")
