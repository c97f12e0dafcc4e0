"""The messages of an mbox file, read as a stream. A message's `record` is its number, from 0."""

import re
from collections.abc import Iterator
from typing import IO

from schemas.plan import FileSlice
from transforms.document import failed
from transforms.sources.admit import admit, too_large
from transforms.sources.items import Items, Wanted, origin_in
from transforms.sources.settings import InputSettings

# Not every program escapes a line of text that starts with "From ", so the date must be there.
_ENVELOPE = re.compile(rb"From (?:\S* +\w{3},? .{0,40}\d\d:\d\d.*\d{4}.*|- *)\r?$")
_ESCAPED = re.compile(rb">+From ")
_LONGEST_READ = 1024 * 1024


def read_mbox(
    stream: IO[bytes], file_slice: FileSlice, settings: InputSettings, only: Wanted = None
) -> Items:
    """Yield the slice's share of messages."""
    for number, message in enumerate(_messages(stream, settings.max_bytes)):
        if file_slice.owns(number) and (only is None or str(number) in only):
            origin = origin_in(file_slice, str(number))
            if len(message) > settings.max_bytes:
                yield failed(origin, "read", too_large(settings))
            else:
                yield admit(origin, bytes(message), settings, format="eml")


def _messages(stream: IO[bytes], largest: int) -> Iterator[bytearray]:
    """Yield each message, or as much of it as shows that it is too large."""
    stream.readline(_LONGEST_READ)
    message = bytearray()
    while line := stream.readline(_LONGEST_READ):
        if _ENVELOPE.match(line):
            yield message
            message = bytearray()
        elif len(message) <= largest:
            message += line[1:] if _ESCAPED.match(line) else line
    yield message
