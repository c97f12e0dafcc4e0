"""XML bytes to node arrays. Nothing outside the document is ever read."""

import re
from collections.abc import Mapping
from functools import lru_cache
from html.entities import html5

from lxml import etree

from schemas.errors import DocumentError
from schemas.nodes import TEXT, NodeTree
from transforms.formats.html.tree_limits import check_size, checked, too_deep, too_many_nodes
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
    return checked(_walk(xml_root(data, limits, content_type), limits), limits)


def xml_root(data: bytes | str, limits: Limits, content_type: str | None = None) -> etree._Element:
    """Return the root element as lxml reads it."""
    if isinstance(data, bytes):
        data = decode(data, content_type)
    check_size(data, data.count("<"), limits)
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
            "entity_expansion",
            "the XML's entities expand to many times its size, or without end; "
            "check the declarations in its DOCTYPE",
        )
    if "depth" in message:
        return DocumentError(
            "too_deep", "the XML nests deeper than the 2,048 levels that lxml reads; flatten it"
        )
    cause = f"the XML is not well-formed at line {line}: {message}"
    return DocumentError("malformed_xml", f"{cause}; correct it, or get a whole copy")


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


@lru_cache(maxsize=4096)
def _local(name: str) -> str:
    return name[max(name.rfind("}"), name.rfind(":")) + 1 :]


def _walk(root: etree._Element, limits: Limits) -> NodeTree:
    tree = NodeTree("xml", [], [], [], [], [], [], [])
    tags, parents, ends, texts = tree.tags, tree.parents, tree.ends, tree.texts
    attributes, is_block = tree.attributes, tree.is_block
    namespaced = set()
    # Each open element, and whether its children stand within a line of text.
    stack = [(-1, False)]
    for event, element in etree.iterwalk(root, events=("start", "end")):
        name = element.tag
        if not isinstance(name, str):
            text = element.tail if event == "end" else None
        elif event == "start":
            node, text, tag, pairs = len(tags), element.text, _local(name), element.items()
            if tag != name:
                namespaced.add(node)
            parent, is_inline = stack[-1]
            tags.append(tag)
            parents.append(parent)
            ends.append(0)
            texts.append("")
            attributes.append({_local(k): value for k, value in pairs} if pairs else _NO_ATTRIBUTES)
            is_block.append(not is_inline)
            stack.append((node, is_inline or _is_mixed(element, text)))
            if len(stack) > limits.max_depth + 1:
                raise too_deep(limits)
        else:
            ends[stack.pop()[0]] = len(tags)
            text = element.tail if len(stack) > 1 else None
        if text:
            tags.append(TEXT)
            parents.append(stack[-1][0])
            ends.append(len(tags))
            texts.append(text)
            attributes.append(_NO_ATTRIBUTES)
            is_block.append(False)
        if len(tags) > limits.max_nodes:
            raise too_many_nodes(limits)
    if namespace := str(root.tag).rpartition("}")[0]:
        attributes[0] = {**attributes[0], "xmlns": namespace[1:]}
    tree.namespaced = frozenset(namespaced)
    return tree


def _is_mixed(element: etree._Element, text: str | None) -> bool:
    if text and not text.isspace():
        return True
    return any((tail := child.tail) and not tail.isspace() for child in element)
