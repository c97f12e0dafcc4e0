"""Outlook's .msg files, rewritten as Internet messages by Microsoft's [MS-OXMSG]."""

import base64
import datetime
import email.utils
import io
import re
from email.message import Message
from struct import iter_unpack

import olefile

from transforms.formats.properties import code_page_decoder

# Property ids.
_SUBJECT, _HEADERS, _SENT, _TO, _CC = 0x0037, 0x007D, 0x0039, 0x0E04, 0x0E03
_SENDER, _SENDER_ADDRESSES = 0x0C1A, (0x5D01, 0x0C1F)
_PLAIN, _RTF, _HTML, _BODY_CODE_PAGE, _CODE_PAGE = 0x1000, 0x1009, 0x1013, 0x3FDE, 0x3FFD
_DATA, _NAMES, _MEDIA_TYPE, _CONTENT_ID = 0x3701, (0x3707, 0x3704, 0x3001), 0x370E, 0x3712
# The bytes before the fixed-size properties of a file's own message, and of an attached one.
_TOP_HEADER, _ATTACHED_HEADER = 32, 24
_EPOCH = datetime.datetime(1601, 1, 1, tzinfo=datetime.UTC)
_RTF_TOKEN = re.compile(
    r"((?:\\'[0-9a-fA-F]{2})+)|\\u(-?\d+) ?(?:\\'..|[^\\{}])?|\\([a-z]+)(-?\d+)? ?|\\(.)|([{}])"
    r"|([^\\{}\r\n]+)",
    re.DOTALL,
)
_RTF_CHARACTERS = {"par": "\n", "line": "\n", "tab": "\t", "lquote": "‘", "rquote": "’"}
_RTF_CHARACTERS |= {"ldblquote": "“", "rdblquote": "”", "endash": "–", "emdash": "—", "bullet": "•"}


class _Properties:
    """The properties of a message or attachment, which are the streams of one folder."""

    def __init__(self, ole: "olefile.OleFileIO[str]", folder: str, header: int = 0) -> None:
        self._ole, self._folder = ole, folder
        fixed = self._stream("__properties_version1.0")[header:] if header else b""
        entries = iter_unpack("<HHIQ", fixed[: len(fixed) // 16 * 16])
        self.numbers: dict[int, int] = {key: value for _, key, _, value in entries}
        self._decode = code_page_decoder(self.code_page(_CODE_PAGE, _BODY_CODE_PAGE))

    def code_page(self, *keys: int) -> int | None:
        """Return the first of these code pages that is given."""
        return next((self.numbers[key] & 0xFFFF for key in keys if key in self.numbers), None)

    def binary(self, key: int) -> bytes:
        """Return a property's bytes, or none."""
        return self._stream(f"__substg1.0_{key:04X}0102")

    def text(self, *keys: int) -> str:
        """Return the first of these texts that is given, or ""."""
        for key in keys:
            wide = self._stream(f"__substg1.0_{key:04X}001F").decode("utf-16-le", "replace")
            if text := wide.rstrip("\0") or self._decode(
                self._stream(f"__substg1.0_{key:04X}001E")
            ):
                return text
        return ""

    def _stream(self, name: str) -> bytes:
        path = self._folder + name
        return self._ole.openstream(path).read() if self._ole.exists(path) else b""


def outlook_message(data: bytes) -> Message:
    """Return the message in a .msg file."""
    ole = olefile.OleFileIO(io.BytesIO(data), raise_defects=olefile.DEFECT_INCORRECT)
    folders = ["/".join(path) + "/" for path in ole.listdir(streams=False, storages=True)]
    return _message(ole, "", folders)


def _message(ole: "olefile.OleFileIO[str]", folder: str, folders: list[str]) -> Message:
    own = _Properties(ole, folder, _ATTACHED_HEADER if folder else _TOP_HEADER)
    message = Message()
    message["Content-Type"] = f'multipart/mixed; boundary="=_part_{len(folder)}_"'
    for name, value in _headers(own).items():
        if value:
            message[name] = _encoded(value)
    message.attach(_body(own))
    for inner in sorted(folders):
        if re.fullmatch(re.escape(folder) + r"__attach_version1\.0_#\w+/", inner):
            message.attach(_attachment(ole, inner, folders))
    return message


def _headers(own: _Properties) -> dict[str, str]:
    sent = email.message_from_string(own.text(_HEADERS).lstrip())
    name, address = own.text(_SENDER), own.text(*_SENDER_ADDRESSES)
    date = sent.get("Date", "")
    if not date and _SENT in own.numbers:
        moment = _EPOCH + datetime.timedelta(seconds=own.numbers[_SENT] // 10**7)
        date = email.utils.format_datetime(moment)
    # Within Exchange, the address is a path in its directory.
    has_address = "@" in address and address != name
    return {
        "Subject": own.text(_SUBJECT),
        "From": f"{name} <{address}>".strip() if has_address else name or sent.get("From", ""),
        "To": own.text(_TO) or sent.get("To", ""),
        "Cc": own.text(_CC),
        "Date": date,
    }


def _encoded(value: str) -> str:
    value = " ".join(value.split())
    return value if value.isascii() else f"=?utf-8?b?{base64.b64encode(value.encode()).decode()}?="


def _part(content_type: str, data: bytes) -> Message:
    part = Message()
    part["Content-Type"], part["Content-Transfer-Encoding"] = content_type, "base64"
    part.set_payload(base64.encodebytes(data).decode())
    return part


def _body(own: _Properties) -> Message:
    html = code_page_decoder(own.code_page(_BODY_CODE_PAGE))(own.binary(_HTML)) or own.text(_HTML)
    plain = own.text(_PLAIN)
    if not html and (stored := own.binary(_RTF)):
        import compressed_rtf

        rtf = compressed_rtf.decompress(stored).decode("latin-1")
        if "\\fromhtml" in rtf[:200]:
            html = _rtf_text(rtf)
        plain = plain or _rtf_text(rtf)
    kind = "html" if html else "plain"
    return _part(f"text/{kind}; charset=utf-8", (html or plain).encode(errors="replace"))


def _rtf_text(rtf: str) -> str:
    """Return the text of RTF. Where Outlook has wrapped HTML in it, that is the HTML."""
    code_page = re.search(r"\\ansicpg(\d+)", rtf[:200])
    decode = code_page_decoder(int(code_page[1]) if code_page else None)
    # For each open group, whether its text is passed over.
    skipping, pieces = [False], []
    for hexadecimal, code, word, number, symbol, brace, text in _RTF_TOKEN.findall(rtf):
        if brace == "{":
            skipping.append(skipping[-1])
        elif brace:
            del skipping[max(len(skipping) - 1, 1) :]
        elif word in ("htmlrtf", "htmltag"):
            skipping[-1] = word == "htmlrtf" and number != "0"
        elif symbol == "*" or word in ("fonttbl", "colortbl", "stylesheet", "pntext", "pict"):
            skipping[-1] = True
        elif not skipping[-1]:
            escaped = decode(bytes.fromhex(hexadecimal.replace("\\'", ""))) if hexadecimal else ""
            character = chr(int(code) % 0x10000) if code else _RTF_CHARACTERS.get(word, "")
            pieces.append(escaped + character + symbol + text)
    return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _attachment(ole: "olefile.OleFileIO[str]", folder: str, folders: list[str]) -> Message:
    own = _Properties(ole, folder)
    name, inner = own.text(*_NAMES), f"{folder}__substg1.0_{_DATA:04X}000D/"
    if inner in folders and ole.exists(f"{inner}__properties_version1.0"):
        part = Message()
        part["Content-Type"] = "message/rfc822"
        part.attach(_message(ole, inner, folders))
    else:
        part = _part(
            _encoded(own.text(_MEDIA_TYPE)) or "application/octet-stream", own.binary(_DATA)
        )
    if content_id := own.text(_CONTENT_ID):
        part["Content-ID"] = _encoded(content_id)
    disposition = "inline" if content_id else "attachment"
    part.add_header("Content-Disposition", disposition, filename=_encoded(name or "attachment"))
    return part
