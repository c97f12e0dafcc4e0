"""A mail message's headers, body and attachments."""

import email.errors
import email.policy
import email.utils
import mimetypes
import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message
from typing import NamedTuple, cast

from schemas.errors import DocumentError
from schemas.nodes import NodeTree
from schemas.outline import Block, Metadata, Notice, Outline
from schemas.place import Place
from transforms.formats.draft import Draft, finish
from transforms.formats.html.parse import parse_html
from transforms.formats.refusals import reporting_damage
from transforms.formats.sample import OLE_MAGIC
from transforms.formats.text import text_tree
from transforms.text.decoding import decode
from transforms.text.settings import ReferenceSettings
from transforms.text.unicode import well_formed

_AS_WRITTEN = email.policy.compat32.clone(max_line_length=None)
_SHOWN_HEADERS = ("From", "To", "Cc", "Date")
_BODY_TYPES = ("text/html", "text/plain")
_SIGNATURE = re.compile(r"application/(?:x-)?(?:pkcs7|pgp)-signature")
_ENCRYPTED = re.compile(r"multipart/encrypted|application/(?:x-)?pkcs7-mime")
_CUT_SHORT = Notice("truncated", "the message is cut short: its last part does not end")


class Attachment(NamedTuple):
    """A file that came with a message."""

    name: str
    data: bytes
    content_type: str
    # A picture within the body, or a digital signature.
    is_decoration: bool


def parse_message(data: bytes | str) -> Message:
    """Parse a message in the form of the Internet, or in that of Outlook."""
    stored = data.encode() if isinstance(data, str) else data
    with reporting_damage():
        if stored.startswith(OLE_MAGIC):
            from transforms.formats.mail.outlook import outlook_message

            return outlook_message(stored)
        return email.message_from_bytes(stored.lstrip(b"\xef\xbb\xbf\r\n"))


def header(message: Message, name: str) -> str:
    """Return a header as one line of text, or ""."""
    raw = next((value for key, value in message.raw_items() if key.lower() == name.lower()), "")
    return _header_text(str(raw))


def _header_text(raw: str) -> str:
    if not raw.isascii():
        raw = decode(raw.encode(errors="surrogateescape"))
    if "=?" in raw:
        raw = str(email.policy.default.header_factory("comments", " ".join(raw.split())))
    return well_formed(" ".join(raw.split()))


def part_text(part: Message) -> str:
    """Return the text of a part. Mail programs often call any encoding ASCII."""
    charset = part.get_content_charset("us-ascii")
    served = None if charset == "us-ascii" else f"text/plain; charset={charset}"
    data = _payload(part)
    # Its bytes are valid UTF-8 too, which `decode` would prefer.
    text = data.decode(charset, "replace") if charset == "iso-2022-jp" else decode(data, served)
    if str(part.get_param("format", "")).lower() == "flowed":
        space = "" if str(part.get_param("delsp", "")).lower() == "yes" else " "
        return re.sub(r"(?<!^--)(?<=[^\n>]) \r?\n(?:>+ ?)?(?=[^\r\n])", space, text, flags=re.M)
    return text


def _payload(part: Message) -> bytes:
    return cast(bytes, part.get_payload(decode=True) or b"")


def _parts(part: Message) -> list[Message]:
    return cast(list[Message], part.get_payload())


def _leaves(part: Message) -> Iterator[tuple[Message, bool]]:
    """Yield the parts that are no containers, and whether each is shown as the body."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        is_text = (
            part.get_content_type() in _BODY_TYPES or part.get_content_maintype() == "multipart"
        )
        is_file = part.get_content_disposition() == "attachment" or part.get_filename()
        yield part, is_text and not is_file
    elif part.get_content_subtype() == "alternative":
        # The forms go from the plainest to the richest.
        forms = [list(_leaves(form)) for form in _parts(part)]
        filled = [form for form in forms if any(s and _payload(p).strip() for p, s in form)]
        for form in forms:
            yield from (leaf for leaf in form if not leaf[1] or (filled and form is filled[-1]))
    else:
        for inner in _parts(part):
            yield from _leaves(inner)


def attachments(message: Message) -> Iterator[Attachment]:
    """Yield a message's attachments. Those of an attached message are its own."""
    if _ENCRYPTED.fullmatch(message.get_content_type()):
        return
    for part, name in _attached_parts(message):
        if part.is_multipart():
            data = b"\n".join(inner.as_bytes(policy=_AS_WRITTEN) for inner in _parts(part))
        else:
            data = _payload(part)
        charset = part.get_content_charset()
        content_type = part.get_content_type() + (f"; charset={charset}" if charset else "")
        yield Attachment(name, data, well_formed(content_type), _is_decoration(part))


def _attached_parts(message: Message) -> Iterator[tuple[Message, str]]:
    parts = (part for part, is_body in _leaves(message) if not is_body)
    for number, part in enumerate(parts, 1):
        suffix = mimetypes.guess_extension(part.get_content_type()) or ""
        name = _header_text(part.get_filename() or "") or f"attachment-{number}{suffix}"
        yield part, re.split(r"[/\\]", name)[-1] or f"attachment-{number}"


def _is_decoration(part: Message) -> bool:
    is_placed = "Content-ID" in part and part.get_content_disposition() != "attachment"
    is_picture = part.get_content_maintype() == "image"
    return (is_picture and is_placed) or bool(_SIGNATURE.fullmatch(part.get_content_type()))


def message_outline(message: Message, settings: ReferenceSettings, is_opened: bool) -> Outline:
    """Return a message as its subject, its main headers and its body.

    `is_opened` says that its attachments are read as documents of their own.
    """
    if _ENCRYPTED.fullmatch(message.get_content_type()):
        advice = "save it from the mail program without encryption or an opaque signature"
        raise DocumentError("encrypted", f"the message is sealed with S/MIME or PGP; {advice}")
    trees = [(_tree(part, settings), None) for part, is_body in _leaves(message) if is_body]
    outline = finish(Draft(list(trees)), settings)
    outline.metadata = _metadata(message)
    # These pictures are parts of the message, whose addresses mean nothing outside it.
    outline.blocks = [
        block
        for block in outline.blocks
        if block.text or not (block.figure and (block.figure.src or "").startswith("cid:"))
    ]
    lines = [f"{name}: {value}" for name in _SHOWN_HEADERS if (value := header(message, name))]
    if names := [name for part, name in _attached_parts(message) if not _is_decoration(part)]:
        lines.append(f"Attachments: {', '.join(names)}")
        if not is_opened:
            advice = "give the message as a file to the job or to ReadDocuments"
            warning = f"the attachments were not read ({', '.join(names)}); {advice}"
            outline.warnings.append(Notice("attachments_not_read", warning))
    opening = [Block("paragraph", "\n".join(lines), "p", Place())] if lines else []
    if subject := outline.metadata.title:
        opening.insert(0, Block("heading", subject, "h1", Place(), level=1))
        for block in outline.blocks:
            block.level += block.kind == "heading"
    outline.blocks[:0] = opening
    if any(isinstance(each, email.errors.CloseBoundaryNotFoundDefect) for each in message.defects):
        outline.warnings.append(_CUT_SHORT)
    return outline


def _tree(part: Message, settings: ReferenceSettings) -> NodeTree:
    text = part_text(part)
    return (
        parse_html(text, settings)
        if part.get_content_type() == "text/html"
        else text_tree(text, settings)
    )


def _metadata(message: Message) -> Metadata:
    published = None
    with suppress(ValueError, OverflowError):
        published = email.utils.parsedate_to_datetime(header(message, "Date")).date()
    return Metadata(header(message, "Subject") or None, header(message, "From") or None, published)
