"""What a page says about itself in its head, as evidence for the classifier."""

import re
from dataclasses import dataclass

import numpy as np

from schemas.nodes import NodeTree
from transforms.content.layout import TAG_NUMBERS, Nodes

PAGE_KINDS = {
    "article": "article|posting|news",
    "product": "product",
    "thread": "discussion|qapage|discourse|forum|discuz|bulletin",
    "list": "collection|itemlist",
}
_KIND_PATTERNS = [re.compile(pattern) for pattern in PAGE_KINDS.values()]
_SCHEMA_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"(\w+)')
_LONGEST = 500


@dataclass(slots=True)
class Declared:
    """A page's title and description, and for each of `PAGE_KINDS` whether it claims to be one."""

    title: str
    description: str
    kinds: list[bool]


def read_declared(tree: NodeTree, nodes: Nodes) -> Declared:
    """Collect the evidence."""

    def named(tag: str) -> list[int]:
        found: list[int] = np.flatnonzero(nodes.tags == TAG_NUMBERS[tag]).tolist()
        return found

    metas = {
        (own.get("property") or own.get("name") or "").lower(): own.get("content") or ""
        for own in (tree.attributes[node] for node in named("meta"))
    }
    claims = [metas.get("og:type", ""), metas.get("generator", "")]
    for node in named("script"):
        if tree.texts[node]:
            claims += _SCHEMA_TYPE.findall(tree.texts[node])
    claimed = " ".join(claims).lower()
    title = metas.get("og:title") or "".join(tree.texts[node] for node in named("title")[:1])
    description = metas.get("og:description") or metas.get("description", "")
    kinds = [pattern.search(claimed) is not None for pattern in _KIND_PATTERNS]
    return Declared(title[:_LONGEST], description[:_LONGEST], kinds)
