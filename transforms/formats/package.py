"""The zip of XML parts that Office, OpenDocument and EPUB files are."""

import io
import posixpath
import re
import zipfile
from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from schemas.errors import DocumentError
from transforms.formats.refusals import encrypted
from transforms.limits import Limits

Element = etree._Element

_NEVER_TEXT = re.compile(r"^(?:docprops|customxml|thumbnails)/|/(?:theme/|styleswitheffects)")
_PARSER = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)


class Relation(NamedTuple):
    """A link from one part to another. `kind` is the last word of its type, such as `slide`."""

    kind: str
    part: str


class Package:
    """The parts of a file, by name. Nothing outside the file is ever opened."""

    def __init__(self, data: bytes, limits: Limits) -> None:
        self._data = data
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        # Programs disagree on the case of names, and on the kind of slash.
        self._members = {_key(member.filename): member for member in self._zip.infolist()}
        self._changed: dict[str, Element] = {}
        # zipfile never gives more than a member's declared size.
        if sum(member.file_size for member in self._members.values()) > limits.max_bytes:
            message = f"the file unpacks to more than {limits.max_bytes:,} bytes; raise --max-bytes"
            raise DocumentError("too_large", message)
        manifest = self.read("META-INF/manifest.xml") if "META-INF/manifest.xml" in self else b""
        if b"encryption-data" in manifest:
            raise encrypted()

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._members

    def read(self, name: str) -> bytes:
        """Return a part's bytes."""
        return self._zip.read(self._member(name))

    def xml(self, name: str) -> Element:
        """Return a part's root element."""
        return etree.fromstring(self.read(name), _PARSER)

    def stream(self, name: str, *tags: str) -> Iterator[Element]:
        """Yield the elements with these local names as they end. The caller releases them."""
        with self._zip.open(self._member(name)) as file:
            wanted = [f"{{*}}{tag}" for tag in tags]
            for _, element in etree.iterparse(file, tag=wanted, resolve_entities=False):
                yield element

    def relations(self, name: str = "") -> dict[str, Relation]:
        """Return, by id, the parts that an Office part links to, or that the file itself does."""
        folder, base = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{base}.rels")
        return {
            link.get("Id", ""): Relation(
                link.get("Type", "").rpartition("/")[2], part_name(name, link.get("Target", ""))
            )
            for link in (self.xml(listing) if listing in self else ())
            if link.get("TargetMode") != "External"
        }

    def related(self, name: str, *kinds: str) -> list[str]:
        """Return the parts of these kinds that a part links to, if they are there."""
        links = self.relations(name).values()
        return [part for kind, part in links if kind in kinds and part in self]

    def main_part(self) -> str:
        """Return the name of an Office file's document, presentation or workbook."""
        for part in self.related("", "officeDocument"):
            return part
        raise ValueError("it has no main part")

    def replace(self, name: str, root: Element) -> None:
        """Change a part for `repacked`."""
        self._changed[_key(name)] = root

    def repacked(self, unused: Callable[[str], bool] = lambda name: False) -> bytes:
        """Return the file with its changes. Of other parts, only XML and PNG keep their bytes."""
        if not self._changed:
            return self._data
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as copy:
            for key, member in self._members.items():
                if key in self._changed:
                    content = etree.tostring(self._changed[key], encoding="utf-8")
                elif _NEVER_TEXT.search(key) or unused(key):
                    continue
                else:
                    content = self.read(key) if key.endswith((".xml", ".rels", ".png")) else b""
                copy.writestr(member.filename.replace("\\", "/"), content)
        return file.getvalue()

    def _member(self, name: str) -> zipfile.ZipInfo:
        if name not in self:
            raise ValueError(f"its part {name} is missing")
        return self._members[_key(name)]


def part_name(base: str, target: str) -> str:
    """Return the part that an address in the part `base` points to."""
    path = posixpath.join("/", posixpath.dirname(base), unquote(target.partition("#")[0]))
    return posixpath.normpath(path).lstrip("/")


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """Return an attribute by its local name, since each edition of a format has its namespaces."""
    for key, value in element.items() if element is not None else ():
        if key.endswith(name) and key[: -len(name)][-1:] == "}":
            return value
    return default


def local_name(element: Element) -> str:
    """Return an element's name without its namespace."""
    return str(element.tag).rpartition("}")[2]


def remove(element: Element) -> None:
    """Take an element out of its tree."""
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def release(element: Element) -> None:
    """Free a streamed element that has been read, and the one before it."""
    element.clear()
    if (before := element.getprevious()) is not None:
        remove(before)


def _key(name: str) -> str:
    return name.replace("\\", "/").lower()
