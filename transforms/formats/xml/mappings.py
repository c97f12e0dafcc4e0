"""Declarative mappings that say what the elements of an XML vocabulary are."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from schemas.errors import UsageError
from schemas.nodes import TEXT, NodeTree
from transforms.formats.html.line import collapse
from transforms.formats.xml.selectors import Selector, parse_selector
from transforms.formats.xml.settings import MarkupSettings
from transforms.resources import load_resource

ROLES = """skip block inline spaced section box info headline title subtitle label list ordered_list
item term quote code_block line break note field strong emphasis code link reference superscript
math tex figure caption image table table_head table_body table_foot row cell header_cell
choice html summary subscript strikethrough""".split()
METADATA = ["title", "author", "published", "language"]
GENERIC = "generic"
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


@dataclass
class Vocabulary:
    """One mapping, on top of the generic one."""

    name: str
    match: list[Selector] = field(default_factory=list)
    # By the name that a selector ends in, heaviest first.
    rules: dict[str, list[tuple[Selector, str]]] = field(default_factory=dict)
    # Titles for elements that have none.
    titles: dict[str, str] = field(default_factory=dict)
    # Selectors, or texts with selectors in braces, best first.
    metadata: dict[str, list[str]] = field(default_factory=dict)
    # Whether the names of unmapped elements are data, as in records.
    records: bool = False

    def __post_init__(self) -> None:
        # A record set has the same names in each of its many documents.
        self._candidates = lru_cache(maxsize=4096)(self._rules_for)

    def roles(self, tree: NodeTree) -> list[str]:
        """Return each node's role, or "" where the mapping gives none."""
        candidates = {tag: self._candidates(tag) for tag in set(tree.tags)}
        candidates[TEXT] = []
        roles = [""] * len(tree.tags)
        for node, tag in enumerate(tree.tags):
            for selector, role in candidates[tag]:
                if selector.matches(tree, node):
                    roles[node] = role
                    break
        return roles

    def _rules_for(self, tag: str) -> list[tuple[Selector, str]]:
        # The generic names also hold in capitals.
        rules = self.rules.get(tag) or [
            (selector._replace(steps=(selector.steps[0]._replace(name=tag),)), role)
            for selector, role in self.rules.get(tag.lower(), [])
            if self.records and len(selector.steps) == 1
        ]
        rules = rules + self.rules.get("*", [])
        return sorted(rules, key=lambda rule: rule[0].weight, reverse=True)


def text_of(tree: NodeTree, roles: list[str], root: int) -> str:
    """Return the text under a node, without that of skipped elements and notes."""
    parts, node = [tree.texts[root]], root + 1
    while node < tree.ends[root]:
        parts.append(" " if roles[node] == "break" else tree.texts[node])
        node = tree.ends[node] if roles[node] in ("skip", "note") else node + 1
    return collapse("".join(parts))


def vocabularies(settings: MarkupSettings) -> list[Vocabulary]:
    """Return the vocabularies in the order they are tried: the user's, the shipped, the generic."""
    return load_resource(settings.xml_mappings, _extended) if settings.xml_mappings else _shipped()


def vocabulary_of(tree: NodeTree, settings: MarkupSettings) -> Vocabulary:
    """Return the first vocabulary with a `match` selector that fits from the root down."""
    *known, generic = vocabularies(settings)
    # At each depth, one element for each name and parent's name.
    depths = [[0]]
    for _ in range(2):
        children = (child for parent in depths[-1] for child in tree.children(parent))
        depths.append(
            list({(tree.tags[tree.parents[n]], tree.tags[n]): n for n in children}.values())
        )
    for vocabulary in known:
        for selector in vocabulary.match:
            nodes = depths[min(len(selector.steps), len(depths)) - 1]
            if any(selector.matches(tree, node) for node in nodes):
                return vocabulary
    return generic


@cache
def _shipped_tables() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("mappings.toml").read_text("utf-8"))


@cache
def _shipped() -> list[Vocabulary]:
    return _compile({})


def _extended(data: bytes) -> list[Vocabulary]:
    try:
        return _compile(tomllib.loads(data.decode("utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"not a TOML file in UTF-8: {error}") from error


def _compile(added: dict[str, Any]) -> list[Vocabulary]:
    shipped = _shipped_tables()
    names = [name for name in added if name not in shipped] + list(shipped)
    compiled = []
    for name in sorted(names, key=lambda name: name == GENERIC):
        vocabulary = Vocabulary(name)
        # A shipped vocabulary is complete; a user's starts from the generic names.
        for source in [name] if name in shipped else [GENERIC, name]:
            for tables in (shipped, added):
                _add(vocabulary, _table(tables.get(source, {}), source))
        if not vocabulary.match and name != GENERIC:
            raise UsageError(f'[{name}] needs match, such as match = ["root-element"]')
        compiled.append(vocabulary)
    return compiled


def _add(vocabulary: Vocabulary, table: dict[str, Any]) -> None:
    """Add a table of TOML. What is added later wins."""
    name = vocabulary.name
    _table(table, name, ["match", "records", "elements", "titles", "metadata"])
    vocabulary.match += map(parse_selector, _words(table.get("match", []), f"{name}.match"))
    vocabulary.records = table.get("records", vocabulary.records)
    if not isinstance(vocabulary.records, bool):
        raise UsageError(f"{name}.records must be true or false")
    for role, selectors in _table(table.get("elements", {}), f"{name}.elements", ROLES).items():
        for selector in map(parse_selector, _words(selectors, f"{name}.elements.{role}")):
            vocabulary.rules.setdefault(selector.steps[0].name, []).insert(0, (selector, role))
    for tag, title in _table(table.get("titles", {}), f"{name}.titles").items():
        if not isinstance(title, str):
            raise UsageError(f"{name}.titles.{tag} must be a string")
        vocabulary.titles[tag] = title
    for key, value in _table(table.get("metadata", {}), f"{name}.metadata", METADATA).items():
        sources = _words(value, f"{name}.metadata.{key}")
        for source in sources:
            for written in PLACEHOLDER.findall(source) or [source]:
                parse_selector(written)
        vocabulary.metadata[key] = sources + vocabulary.metadata.get(key, [])


def _table(value: object, name: str, keys: list[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise UsageError(f"{name} must be a table, as in [{name}]")
    for key in value if keys else ():
        if keys and key not in keys:
            raise UsageError(f"{name}.{key} is not one of {', '.join(keys)}")
    return value


def _words(value: object, name: str) -> list[str]:
    """Read a list of strings, or one string of them with spaces between."""
    if isinstance(value, str):
        return value.split()
    if isinstance(value, list) and all(isinstance(word, str) for word in value):
        return value
    raise UsageError(f"{name} must be a string or a list of strings")
