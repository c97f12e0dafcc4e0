"""The metadata of an XML document, from where its mapping says it is."""

from collections.abc import Iterator

from schemas.nodes import TEXT, NodeTree
from schemas.outline import Metadata
from transforms.formats.html.line import collapse
from transforms.formats.html.metadata_values import join_names, parse_date, parse_language
from transforms.formats.xml.mappings import PLACEHOLDER, Vocabulary, text_of
from transforms.formats.xml.selectors import parse_selector

_GIVEN_NAMES = ("given-names", "firstname", "givenname", "forename", "othername")
_PARTS = frozenset([*_GIVEN_NAMES, "surname", "personname", "name", "year", "month", "day"])


def xml_metadata(tree: NodeTree, vocabulary: Vocabulary, roles: list[str]) -> Metadata:
    """Return the first value of each kind that can be read."""

    def values(key: str) -> Iterator[list[str]]:
        for source in vocabulary.metadata.get(key, []):
            if PLACEHOLDER.search(source):
                yield [PLACEHOLDER.sub(lambda m: next(_select(tree, roles, m[1]), ""), source)]
            else:
                yield list(_select(tree, roles, source))

    def each(key: str) -> Iterator[str]:
        return (value for found in values(key) for value in found)

    return Metadata(
        title=next(each("title"), None),
        author=next(filter(None, map(join_names, values("author"))), None),
        published=next(filter(None, map(parse_date, each("published"))), None),
        language=next(filter(None, map(parse_language, each("language"))), None),
    )


def _select(tree: NodeTree, roles: list[str], written: str) -> Iterator[str]:
    selector = parse_selector(written)
    for node in selector.find(tree):
        if selector.attribute:
            value = collapse(tree.attributes[node].get(selector.attribute) or "")
        else:
            value = _composed(tree, roles, node) or text_of(tree, roles, node)
        if value:
            yield value


def _composed(tree: NodeTree, roles: list[str], node: int) -> str:
    """Return a date or a person's name that is given in parts, or ""."""
    parts: dict[str, str] = {}
    for inner in range(node + 1, min(tree.ends[node], node + 60)):
        if tree.tags[inner] != TEXT:
            name = tree.tags[inner].lower().replace("lastname", "surname")
            if name in _PARTS and name not in parts:
                parts[name] = text_of(tree, roles, inner)
    if "year" in parts:
        day, month = parts.get("day", ""), parts.get("month", "")
        return (
            f"{parts['year']}-{month}-{day}"
            if month.isdigit()
            else f"{day} {month} {parts['year']}"
        )
    if "surname" in parts:
        return " ".join(parts[name] for name in (*_GIVEN_NAMES, "surname") if parts.get(name))
    return parts.get("personname") or parts.get("name", "") if tree.tags[node] == "author" else ""
