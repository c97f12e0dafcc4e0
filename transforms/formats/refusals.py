"""Says what a file is when docbeam cannot read it, and what to do next."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from schemas.errors import DocumentError, UsageError
from transforms.formats.sample import LOG, OLE_MAGIC, SOURCE_CODE, Sample

_LEAVE_OUT = "leave it out with --exclude"
_AS_TEXT = f"{_LEAVE_OUT}, or name it .txt to read it as plain text"
_UNPACK = "unpack it, and give its files as inputs"
_EXPORT = "export it as PDF or as an Office file"
_OWN_INPUT = "give it as an input file of its own"
_ROWS = "rows of documents must be JSON Lines or an array of objects, in an input of their own"
# By the file's first bytes.
_SIGNATURES = [
    (rb"\x7fELF|MZ.\0|\xcf\xfa\xed\xfe|\xca\xfe\xba\xbe|\0asm", "a program", _LEAVE_OUT),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|8BPS", "a picture", _LEAVE_OUT),
    (rb"ID3|OggS|fLaC|RIFF....(WAVE|AVI )|\x1aE\xdf\xa3", "sound or video", _LEAVE_OUT),
    (rb"....ftyp", "sound, video or a picture", _LEAVE_OUT),
    (rb"wOF[F2]|OTTO|\0\x01\0\0\0", "a font", _LEAVE_OUT),
    (rb"SQLite format", "an SQLite database", "export its documents as Parquet or CSV"),
    (rb"!BDN", "an Outlook mailbox", "export it as mbox, .eml or .msg files"),
    (rb"7z\xbc\xaf|Rar!", "a 7z or RAR archive", _UNPACK),
    (rb"PK\x05\x06|.{257}ustar", "an archive within other input", _UNPACK),
    (rb"PAR1", "a Parquet file within other input", _OWN_INPUT),
    (rb"%!PS", "PostScript", "convert it to PDF"),
]
# By the type that its name or server claims.
_CLAIMS = [
    (SOURCE_CODE, "source code or a configuration file", _AS_TEXT),
    (LOG, "a log", _AS_TEXT),
    ("javascript|/css|/x-(python|sh)", "source code", _LEAVE_OUT),
    ("json", "JSON", f"{_ROWS}; else {_LEAVE_OUT}"),
    ("^image/", "a picture", _LEAVE_OUT),
    ("^(audio|video)/", "sound or video", _LEAVE_OUT),
    ("calendar|vcard", "a calendar or address card", _LEAVE_OUT),
]


def refusal(sample: Sample) -> DocumentError:
    """Return the error for a file that is of no format in the registry."""
    if "EncryptedPackage" in sample.streams:
        return encrypted()
    is_zip, is_ole = sample.head.startswith(b"PK\3\4"), sample.head.startswith(OLE_MAGIC)
    if (is_zip and not sample.members) or (is_ole and not sample.streams):
        return damaged_file("its table of contents cannot be read")
    if is_ole or sample.members & {"[Content_Types].xml", "mimetype", "Index/Document.iwa"}:
        what, advice = "a file of an office program that docbeam does not read", _EXPORT
    elif is_zip:
        what, advice = "an archive within other input", _UNPACK
    else:
        what, advice = _described(sample)
    named = f" ({sample.suffix})" if sample.suffix else ""
    return DocumentError("unsupported_type", f"this is {what}{named}; {advice}")


def _described(sample: Sample) -> tuple[str, str]:
    if sample.name.startswith(("~$", ".~lock.")):
        return "the lock file of an open office document", _LEAVE_OUT
    for signature, what, advice in _SIGNATURES:
        if re.match(signature, sample.head, re.DOTALL):
            return what, advice
    for claim, what, advice in _CLAIMS:
        if re.search(claim, sample.claimed):
            return what, advice
    given = f", given as {sample.claimed}" if sample.claimed else ""
    if sample.is_binary:
        return f"binary data{given}", f"if it is a document, {_EXPORT}; else {_LEAVE_OUT}"
    return f"text of no known format{given}", _AS_TEXT


def encrypted() -> DocumentError:
    """Return the error for an office file with a password."""
    return DocumentError("encrypted", "the file has a password; save a copy without one")


def damaged_file(cause: str) -> DocumentError:
    """Return the error for an office file that does not follow its format."""
    advice = "copy it again, or open it in its program and save it again"
    return DocumentError("damaged", f"the file is damaged or cut short ({cause}); {advice}")


@contextmanager
def reporting_damage() -> Iterator[None]:
    """Turn what a parser raises into the error for a damaged file."""
    try:
        yield
    except (DocumentError, UsageError, MemoryError, ImportError):
        raise
    except Exception as error:
        raise damaged_file(str(error).strip()[:200] or type(error).__name__) from error
