"""What pdfium does not tell: damaged content streams, switched-off layers and `UserUnit`.

A quick search of the bytes says whether to look. Only then does pdfminer parse the file.
"""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

import pypdfium2
from pypdfium2 import raw

_STREAM = re.compile(rb"stream(?<=[>\s]stream)\r?\n")
_NO_PAGE_CONTENT = re.compile(rb"/(Length1|Subtype\s*/(?!Form)|Type\s*/(?!ObjStm|XObject)|N\s)")
_LAYER_OFF = re.compile(rb"/OFF\s*(\[\s*)?\d|/(Base|View)State\s*/OFF")
_WIDE_FONT = re.compile(rb"/Ordering\s*\((Japan|GB|CNS|Korea|KR)")
_LARGEST_STREAM = 1 << 26


class Structure:
    """The faults and rare features of one file."""

    def __init__(self, data: bytes, password: str) -> None:
        self._data, self._password = data, password
        # The file outside its streams, and the objects that are packed in streams.
        objects, at, is_suspect = [], 0, False
        while stream := _STREAM.search(data, at):
            objects.append(data[at : stream.start()])
            head = objects[-1].rpartition(b" obj")[2]
            at = max(stream.end(), data.find(b"endstream", stream.end()))
            is_packed = b"/ObjStm" in head
            if b"/FlateDecode" in head and (is_packed or not _NO_PAGE_CONTENT.search(head)):
                content = None if b"/ASCII" in head else _inflated(data[stream.end() : at])
                is_suspect |= content is None and b"/ASCII" not in head
                objects.append(content if content and is_packed else b"")
        text = b"".join([*objects, data[at:]])
        self.has_hidden_layers = bool(_LAYER_OFF.search(text))
        # A Chinese, Japanese or Korean font, and a font that is not embedded.
        self.may_lack_fonts = bool(_WIDE_FONT.search(text)) and text.count(
            b"/FontName"
        ) > text.count(b"/FontFile")
        self.damaged_pages: set[int] = set()
        self._units: dict[int, float] = {}
        if is_suspect or b"/UserUnit" in text:
            # pdfminer raises all kinds on a damaged file, which pdfium may still read.
            with suppress(Exception):
                self._parse()

    def in_points(self) -> bytes:
        """Return the file, with pages that have a unit of their own scaled to points."""
        if not self._units:
            return self._data
        with closing(pypdfium2.PdfDocument(self._data, self._password)) as pdf:
            for index, unit in self._units.items():
                page, matrix = pdf[index], (unit, 0, 0, unit, 0, 0)
                box = [unit * edge for edge in page.get_bbox()]
                raw.FPDFPage_TransFormWithClip(page, raw.FS_MATRIX(*matrix), None)
                raw.FPDFPage_TransformAnnots(page, *matrix)
                page.set_mediabox(*box)
                page.set_cropbox(*box)
            pdf.save(file := io.BytesIO())
        return file.getvalue()

    def _parse(self) -> None:
        from pdfminer.pdfpage import PDFPage
        from pdfminer.pdftypes import resolve1

        for index, page in enumerate(
            PDFPage.get_pages(io.BytesIO(self._data), password=self._password)
        ):
            if 1 < (unit := float(resolve1(page.attrs.get("UserUnit", 1)))) <= 75_000:
                self._units[index] = unit
            forms = resolve1((page.resources or {}).get("XObject", {})).values()
            if None in _inflated_streams([resolve1(each) for each in (*page.contents, *forms)]):
                self.damaged_pages.add(index + 1)


def _inflated_streams(streams: list[Any]) -> Iterator[bytes | None]:
    for stream in filter(None, streams):
        filters = [name.name for name, _ in stream.get_filters()]
        if filters == ["FlateDecode"] and "Width" not in stream and (packed := stream.rawdata):
            if stream.decipher:
                packed = stream.decipher(stream.objid, stream.genno, packed, stream.attrs)
            yield _inflated(packed)


def _inflated(packed: bytes) -> bytes | None:
    """Return None for a damaged stream. Some programs leave out the checksum, which is no harm."""
    try:
        return zlib.decompressobj().decompress(packed, _LARGEST_STREAM) if packed.strip() else b""
    except zlib.error:
        return None
