"""Documents within documents: the attachments of mail, and mailboxes and rows in archives.

The `record` of each is that of its parent, a slash, and its own name: `3/figures.zip/may.xlsx`.
"""

import io
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import IO

from schemas.errors import DocumentError
from schemas.plan import FileSlice
from schemas.records import Origin, Result, place_id
from transforms.document import Document, failed
from transforms.formats.format import stored_bytes
from transforms.sources.admit import admit
from transforms.sources.items import Items, Skipped, Wanted, damaged
from transforms.sources.settings import InputSettings

ContainerReader = Callable[[IO[bytes], FileSlice, InputSettings, Wanted], Items]

_MESSAGES = ("eml", "msg")
# Formats that the reader of containers may find to be many documents.
_COLLECTIONS = ("mbox", "csv", "tsv")
_DEEPEST = 16
_DECORATION = Skipped("pictures and signatures within mail")


def with_parents(only: Wanted) -> Wanted:
    """Add to some records those of the documents that may hold them."""
    if only is None:
        return None
    return {*only, *(each[:at] for each in only for at, sign in enumerate(each) if sign == "/")}


def with_attachments(items: Items, settings: InputSettings, read: ContainerReader) -> Items:
    """Yield items, each message followed by its attachments."""
    for item in items:
        if isinstance(item, Document) and item.format in (*_MESSAGES, *_COLLECTIONS):
            yield from _Opener(settings, read).opened(item, 0)
        else:
            yield item


@dataclass
class _Opener:
    """Opens one document to any depth."""

    settings: InputSettings
    read: ContainerReader
    # The bytes unpacked from attached archives, which could otherwise multiply without end.
    unpacked: int = 0

    def opened(self, item: Document | Skipped, depth: int) -> Items:
        """Yield a document, or what it is a collection of, and then its attachments."""
        if isinstance(item, Skipped):
            yield item
        elif depth > _DEEPEST:
            message = f"mail and archives are nested over {_DEEPEST} deep; unpack this one"
            yield failed(item.origin, "read", DocumentError("too_deep", message))
        elif item.format in _COLLECTIONS and item.origin.record is not None:
            yield from self._contents(item, stored_bytes(item), f"file.{item.format}", depth)
        elif item.format in _MESSAGES:
            yield replace(item, is_opened=True)
            try:
                yield from self._attached(item, depth)
            except Exception as error:
                origin = _within(item.origin, "attachments")
                yield damaged(origin, error, "some of the message's attachments cannot be read")
        else:
            yield item

    def _attached(self, parent: Document, depth: int) -> Items:
        from transforms.formats.mail.message import attachments, parse_message

        try:
            message = parse_message(parent.data)
        except DocumentError:  # The message meets the same error when it is read, and reports it.
            return
        seen: Counter[str] = Counter()
        for name, data, content_type, is_decoration in attachments(message):
            if is_decoration:
                yield _DECORATION
                continue
            seen[name] += 1
            own = name if seen[name] == 1 else f"{name}//{seen[name]}"
            origin = _within(parent.origin, own)._replace(content_type=content_type)
            part = admit(origin, data, self.settings, name=name, kept=parent.kept)
            if part.format in (None, *_COLLECTIONS):
                yield from self._contents(part, data, name, depth)
            else:
                yield from self.opened(part, depth + 1)

    def _contents(self, whole: Document, data: bytes, name: str, depth: int) -> Items:
        """Yield the documents in a file, or the file itself if it is no container."""
        try:
            for item in self.read(io.BytesIO(data), FileSlice(name), self.settings, None):
                if isinstance(item, Skipped):
                    yield item
                elif item.origin.record is None and (whole.format or not item.format):
                    yield whole
                else:
                    self._count(item, len(data))
                    yield from self.opened(_moved(item, whole.origin), depth + 1)
        except Exception as error:
            yield damaged(whole.origin, error, "nothing from that point on can be read")

    def _count(self, item: Document, stored: int) -> None:
        self.unpacked += len(item.data)
        if self.unpacked > self.settings.max_bytes + stored:
            message = (
                f"the attached archives unpack to more than {self.settings.max_bytes:,} bytes; "
                "raise --max-bytes"
            )
            raise DocumentError("too_large", message)


def _within(parent: Origin, name: str | None) -> Origin:
    record = "/".join(filter(None, [parent.record, name]))
    return parent._replace(doc_id=place_id(parent.source or "", record), record=record)


def _moved(item: Document, parent: Origin) -> Document:
    """Return a document that was read from bytes, with its place under the file that had them."""
    old, place = item.origin, _within(parent, item.origin.record)
    has_own_id = old.doc_id != place_id(old.source or "", old.record)
    doc_id = old.doc_id if has_own_id else place.doc_id
    origin = old._replace(doc_id=doc_id, source=place.source, record=place.record)
    if item.result and item.result.error:
        return Document(origin, result=Result(error=item.result.error | origin._asdict()))
    return replace(item, origin=origin)
