"""Mail messages, and web pages that are saved in the same form (MHTML).

A message's attachments, and the messages of a mailbox, are opened in `sources`.
"""

import re
from typing import TYPE_CHECKING

from schemas.errors import DocumentError
from schemas.nodes import NodeTree
from schemas.outline import Outline
from transforms.document import Document
from transforms.formats.format import Format
from transforms.formats.sample import Sample

if TYPE_CHECKING:
    from transforms.settings import Settings

_ENVELOPE = re.compile(r"From \S* .*\n")
_HEADERS = re.compile(r"(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)+")
_FIELD = re.compile(r"^([!-9;-~]+):", re.MULTILINE)
# A memo has From, To and Subject too, but none of these.
_WRITTEN_BY_PROGRAMS = frozenset("received message-id mime-version return-path".split())
_PAGE_SIGNS = re.compile(r"^(?:snapshot-content-location:|from: [<\"]?saved by)", re.I | re.M)


def _headers(sample: Sample) -> str:
    text = sample.text.lstrip("\ufeff\r\n")
    envelope = _ENVELOPE.match(text)
    headers = _HEADERS.match(text, envelope.end() if envelope else 0)
    return headers[0] if headers else ""


def _fields(sample: Sample) -> set[str]:
    return set(_FIELD.findall(_headers(sample).lower()))


def is_mailbox(sample: Sample) -> bool:
    """Say whether a file is a run of messages that each start with a "From " line."""
    starts_so = sample.text.startswith("From ") and sample.suffix != ".eml"
    return starts_so and len(_fields(sample)) > 1


def _is_page(sample: Sample) -> bool:
    headers = _headers(sample)
    if "multipart/related" not in headers.lower():
        return bool(headers) and sample.suffix in (".mht", ".mhtml")
    is_unsent = "from" not in _fields(sample) or bool(_PAGE_SIGNS.search(headers))
    return sample.suffix != ".eml" and (is_unsent or sample.suffix in (".mht", ".mhtml"))


def _is_message(sample: Sample) -> bool:
    fields = _fields(sample)
    is_named = sample.claimed == "message/rfc822" or sample.suffix == ".msg"
    return bool(fields) and (is_named or ("from" in fields and bool(fields & _WRITTEN_BY_PROGRAMS)))


def _read_message(document: Document, settings: "Settings") -> Outline:
    from transforms.formats.mail.message import message_outline, parse_message
    from transforms.formats.refusals import reporting_damage

    message = parse_message(document.data)
    with reporting_damage():
        return message_outline(message, settings, document.is_opened)


def _read_mailbox(document: Document, settings: "Settings") -> Outline:
    message = "this is a mailbox of many messages; give it as an input file of the job"
    raise DocumentError("unsupported_type", message)


def _parse_page(data: bytes | str, settings: "Settings", content_type: str | None) -> NodeTree:
    from transforms.formats.html.parse import parse_html
    from transforms.formats.mail.saved_page import saved_page

    return parse_html(saved_page(data)[0], settings)


def _read_page(document: Document, settings: "Settings") -> Outline:
    from transforms.formats.html.outline import html_outline
    from transforms.formats.mail.saved_page import saved_page

    url = saved_page(document.data)[1] or document.origin.url
    return html_outline(*document.kept_nodes(), settings, url)


FORMATS = [
    Format("mbox", (), is_mailbox, _read_mailbox),
    Format("mhtml", (".mhtml", ".mht"), _is_page, _read_page, parse=_parse_page),
    Format("eml", (".eml",), _is_message, _read_message),
    Format("msg", (".msg",), lambda s: "__properties_version1.0" in s.streams, _read_message),
]
