"""The styles and text of OpenDocument XML, for its texts, presentations and spreadsheets."""

from collections.abc import Iterable

from transforms.formats.package import Element, attribute, local_name

_SPACES = {"s": " ", "tab": " ", "line-break": "\n"}
_NOT_SHOWN = frozenset(["annotation", "page-number", "page-count", "ruby-text"])


class StyleSheet:
    """A document's automatic styles, which hold the formatting that its author set directly."""

    def __init__(self, styles: Iterable[Element] = ()) -> None:
        self._properties: dict[str, dict[str, str]] = {}
        self._parents: dict[str, str] = {}
        for style in styles:
            self.add(style)

    def add(self, style: Element) -> None:
        """Take in a `style` element."""
        name = attribute(style, "name")
        self._parents[name] = attribute(style, "parent-style-name")
        self._properties[name] = {
            key.rpartition("}")[2]: value for group in style for key, value in group.items()
        }

    def properties(self, name: str) -> dict[str, str]:
        """Return a style's properties, by their local names."""
        return self._properties.get(name, {})

    def value(self, element: Element, key: str) -> str:
        """Return a property of an element's style, or ""."""
        return self.properties(attribute(element, "style-name")).get(key, "")

    def named_style(self, element: Element) -> str:
        """Return the name of an element's style as its author knows it."""
        name = attribute(element, "style-name")
        return self._parents.get(name, name)


def shown_text(element: Element) -> str:
    """Return the text of a paragraph."""
    return _inner_text(element).strip()


def _inner_text(element: Element) -> str:
    text = element.text or ""
    for child in element:
        if (name := local_name(child)) not in _NOT_SHOWN:
            text += _SPACES.get(name) or _inner_text(child)
        text += child.tail or ""
    return text
