"""Blocks that are not there to be read: those hidden for good, and the slots of adverts."""

import re

import numpy as np

from schemas.nodes import NodeTree
from transforms.content.arrays import Ints
from transforms.content.layout import UnitTree
from transforms.content.tokens import Bag, bucket_flags

# An id, a role or a data attribute is there for a script to find the block by.
_INERT_ATTRIBUTES = frozenset(["style", "hidden", "class", "aria-hidden", "lang"])
# So are the classes of tabs, folds and blocks that fade in.
_SHOWN_LATER = re.compile(
    "tab|pane|collaps|accord|toggle|expand|more|full|answer|faq|spoiler|content|body|desc|detail"
    "|slide|wow|anim|fade|reveal|js-",
    re.IGNORECASE,
)
# A hidden row or item is the rest of a list that "Show all" unfolds.
_IN_LISTS = frozenset(["tr", "tbody", "li", "dt", "dd"])
_ADVERT_NAMES = "ad ads advert advertisement adsbygoogle"
_NAMES_AN_ADVERT = bucket_flags(_ADVERT_NAMES)
_ADVERT_CLASS = re.compile(
    rf"(?:^|\s)(?:{_ADVERT_NAMES.replace(' ', '|')})(?:$|[\s_-])", re.IGNORECASE
)
# An advert comes by script or as a picture, so its slot has no text but a label.
_LONGEST_ADVERT_LABEL = 30


def withdrawn_blocks(tree: NodeTree, layout: UnitTree, names: Bag) -> Ints:
    """Return those blocks' nodes."""
    return np.array(_hidden_for_good(tree) + _advert_slots(tree, layout, names), np.intp)


def _advert_slots(tree: NodeTree, layout: UnitTree, names: Bag) -> list[int]:
    units = names.units[_NAMES_AN_ADVERT[names.buckets]]
    return [
        node
        for node in layout.node_starts[units[layout.sizes[units] <= _LONGEST_ADVERT_LABEL]].tolist()
        if tree.is_block[node] and _ADVERT_CLASS.search(tree.attributes[node].get("class") or "")
    ]


def _hidden_for_good(tree: NodeTree) -> list[int]:
    return [
        node
        for node in tree.hidden
        if node > tree.body
        and tree.is_block[node]
        and tree.tags[node] not in _IN_LISTS
        and _INERT_ATTRIBUTES.issuperset(own := tree.attributes[node])
        and own.get("hidden") != "until-found"
        and not _SHOWN_LATER.search(own.get("class") or "")
    ]
