"""The addresses of links and images, made absolute."""

import re
from urllib.parse import urljoin

from schemas.nodes import NodeTree

_SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*):")
_ORIGIN = re.compile(r"https?://[^/?#]+")
_IGNORED = re.compile(r"[\x00-\x1f]")
_SCRIPT_SCHEMES = ("javascript", "vbscript", "data")


class Addresses:
    """Resolves addresses against a document's `<base>` and URL."""

    def __init__(self, tree: NodeTree, url: str | None) -> None:
        self._set_base(url or "")
        if "base" in tree.tags[: tree.body]:
            href = tree.attributes[tree.tags.index("base")].get("href")
            self._set_base(self.resolve(href) or self._base)

    def _set_base(self, base: str) -> None:
        origin = _ORIGIN.match(base)
        self._base, self._origin = base, origin[0] if origin else ""

    def is_own(self, address: str) -> bool:
        """Say whether an address with a fragment is of a place in this document."""
        return address.partition("#")[0] in ("", self._base.partition("#")[0])

    def resolve(self, address: str | None) -> str | None:
        """Return the absolute address, or None if it is missing, broken or would run code."""
        if not address:
            return None
        if not address.isprintable():
            address = _IGNORED.sub("", address)
        address = address.strip()
        if address.startswith("https://"):
            return address
        if scheme := _SCHEME.match(address):
            return None if scheme[1].lower() in _SCRIPT_SCHEMES else address
        if not self._base:
            return address or None
        # The two commonest forms, at a tenth of the cost of `urljoin`.
        if address[:1] == "#":
            return self._base.partition("#")[0] + address
        if self._origin and address[:1] == "/" and address[1:2] != "/" and "/." not in address:
            return self._origin + address
        try:
            return urljoin(self._base, address)
        except ValueError:
            return None
