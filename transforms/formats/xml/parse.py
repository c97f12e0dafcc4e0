"""XML bytes to node arrays. Nothing outside the document is ever read."""

import re
from collections.abc import Mapping
from html.entities import html5

from lxml import etree

from schemas.errors import DocumentError
from schemas.nodes import TEXT, NodeTree
from transforms.formats.html.tree_limits import too_deep, too_many_nodes
from transforms.limits import Limits
from transforms.text.decoding import decode

_INTERNAL_ENTITY = re.compile(r"""<!--.*?(?:-->|\Z)|<!ENTITY\s+([^\s%<]+)\s+["']""", re.DOTALL)
# An ampersand that XML itself does not define. Sections where it is literal are matched to be
# passed over; one that never ends takes the rest, so that the search stays linear.
_AMPERSAND = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)"
    r"|&(?!(?:amp|lt|gt|quot|apos);)(?:(?P<name>[^\W\d][\w.:-]{0,200});"
    r"|#(?P<control>0*(?:[0-8]|1[124-9]|2\d|3[01])|x0*(?:[0-8BCEFbcef]|1[\dA-Fa-f]));|(?!#x?[\dA-Fa-f]+;))",
    re.DOTALL,
)
_CONTROLS = bytes([*range(9), 11, 12, *range(14, 32)])
_CONTROLS_AS_SPACES = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))
_NO_ATTRIBUTES: Mapping[str, str | None] = {}


def parse_xml(data: bytes | str, limits: Limits, content_type: str | None = None) -> NodeTree:
    """Parse a document. Names lose their prefix, and the root's `xmlns` is its namespace."""
    return _walk(xml_root(data, limits, content_type), limits)


def xml_root(data: bytes | str, limits: Limits, content_type: str | None = None) -> etree._Element:
    """Return the root element as lxml reads it."""
    if isinstance(data, bytes):
        data = decode(data, content_type)
    if data.count("<") > 4 * limits.max_nodes:
        raise too_many_nodes(limits)
    source = _define_entities(data.lstrip("\ufeff \t\r\n")).encode("utf-8", "replace")
    # Recovery is only for undeclared prefixes and the like: a fatal error is still refused.
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        huge_tree=True,
        recover=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    try:
        root = etree.fromstring(source.translate(_CONTROLS_AS_SPACES), parser)
    except etree.XMLSyntaxError:
        root = None
    for error in parser.error_log.filter_from_fatals():
        # Parameter entities, which bring in parts of a DTD, are not followed.
        name = re.search("'(.+)'", error.message)
        if not ("UNDECLARED_ENTITY" in error.type_name and name and f"%{name[1]};" in data):
            raise _refusal(error.message.partition("\n")[0], error.line)
    if root is None:
        raise _refusal("it has no root element", 1)
    return root


def _refusal(message: str, line: int) -> DocumentError:
    if "amplification" in message or ("entity" in message.lower() and "loop" in message):
        return DocumentError(
            "entity_expansion", "the XML's entities expand to many times its size, or without end"
        )
    if "depth" in message:
        return DocumentError("too_deep", "XML elements or entities nest deeper than lxml can read")
    return DocumentError("malformed_xml", f"the XML is not well-formed at line {line}: {message}")


def _define_entities(source: str) -> str:
    """Write out the entities that a DTD, which is never read, would have defined."""
    if "&" not in source:
        return source
    defined = frozenset(_INTERNAL_ENTITY.findall(source))

    def written(match: re.Match[str]) -> str:
        name = match["name"]
        if match[0][0] == "<" or name in defined:
            return match[0]
        if name is None:
            return " " if match["control"] else "&amp;"
        characters = html5.get(name + ";")
        return "".join(f"&#{ord(c)};" for c in characters) if characters else f"[{name}]"

    return _AMPERSAND.sub(written, source)


def _local(name: str) -> str:
    return name[max(name.rfind("}"), name.rfind(":")) + 1 :]


def _walk(root: etree._Element, limits: Limits) -> NodeTree:
    tree = NodeTree("xml", [], [], [], [], [], [], [])
    tags, ends = tree.tags, tree.ends
    namespaced = set()
    # Each open element, and whether its children stand within a line of text.
    stack = [(-1, False)]

    def add(tag: str, text: str, attributes: Mapping[str, str | None], is_block: bool) -> None:
        tags.append(tag)
        tree.parents.append(stack[-1][0])
        ends.append(len(tags))
        tree.texts.append(text)
        tree.attributes.append(attributes)
        tree.is_block.append(is_block)

    for event, element in etree.iterwalk(root, events=("start", "end")):
        name = element.tag
        if not isinstance(name, str):
            text = element.tail if event == "end" else None
        elif event == "start":
            node, text, tag = len(tags), element.text, _local(name)
            if tag != name:
                namespaced.add(node)
            attributes = {_local(key): value for key, value in element.items()}
            if node == 0 and name[0] == "{":
                attributes["xmlns"] = name[1 : name.rfind("}")]
            is_inline = stack[-1][1]
            add(tag, "", attributes or _NO_ATTRIBUTES, not is_inline)
            is_mixed = bool(text and text.strip()) or any((c.tail or "").strip() for c in element)
            stack.append((node, is_inline or is_mixed))
            if len(stack) > limits.max_depth + 1:
                raise too_deep(limits)
        else:
            ends[stack.pop()[0]] = len(tags)
            text = element.tail if len(stack) > 1 else None
        if text:
            add(TEXT, text, _NO_ATTRIBUTES, False)
        if len(tags) > limits.max_nodes:
            raise too_many_nodes(limits)
    tree.namespaced = frozenset(namespaced)
    return tree
