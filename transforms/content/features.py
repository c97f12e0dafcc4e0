"""Features of every unit, from its text and its tags. No model is involved yet."""

from dataclasses import dataclass

import numpy as np

from schemas.nodes import NodeTree
from transforms.content import characters as kinds
from transforms.content.arrays import Floats, Ints, groups_of, path_fold, path_sums
from transforms.content.characters import Characters, Hashes, scramble
from transforms.content.declared import Declared, read_declared
from transforms.content.layout import TAG_NUMBERS, TAGS, Nodes, UnitTree, lay_out
from transforms.content.links import LINK_KINDS, Links, Notes, find_notes, read_links
from transforms.content.places import PLACE_NAMES, describe_places
from transforms.content.tokens import Bag, buckets_of, read_names, word_bag
from transforms.content.withdrawn import withdrawn_blocks

# A unit's share of text under these tags.
_UNDER = {
    "link": "a",
    "bold": "b strong",
    "italic": "i em small",
    "paragraph": "p",
    "h1": "h1",
    "h2": "h2",
    "subheading": "h3 h4 h5 h6",
    "item": "li",
    "definition": "dl",
    "cell": "td th",
    "header_cell": "th caption",
    "code": "pre code",
    "quote": "blockquote",
    "figure": "figure figcaption",
    "control": "button label",
    "time": "time",
    "article": "article",
    "main": "main",
    "section": "section",
    "nav": "nav",
    "header": "header",
    "footer": "footer",
    "aside": "aside dialog",
    "form": "form",
    "noscript": "noscript",
    "term": "dt summary",
    "listing": "pre",
}
# How many of these elements a unit holds.
_COUNTED = {
    "links": "a",
    "images": "img",
    "icons": "svg i",
    "controls": "button input select textarea",
    "embeds": "script iframe",
    "breaks": "br",
    "headings": "h1 h2 h3 h4 h5 h6",
    "articles": "article",
}
_UNDER_BITS = np.array(
    [
        sum(1 << bit for bit, tags in enumerate(_UNDER.values()) if tag in tags.split())
        for tag in TAGS
    ],
    np.uint32,
)
_COUNTED_SLOTS = np.array(
    [
        next((slot for slot, tags in enumerate(_COUNTED.values()) if tag in tags.split()), -1) + 1
        for tag in TAGS
    ]
)
_KIND_SHARES = {
    "symbols": kinds.SYMBOL,
    "stops": kinds.STOP,
    "commas": kinds.COMMA,
    "currency": kinds.CURRENCY,
    "digits": kinds.DIGIT,
    "capitals": kinds.CAPITAL,
}
_RUN_SHARES = (
    "hidden",
    "prose",
    "ends_sentence",
    "ends_ellipsis",
    "ends_colon",
    "repeated",
    "said_before",
    "title_words",
    "description_words",
    "topic_words",
    "teaser_link",
    "linked_heading",
    "after_image",
    "before_image",
)
_UNDER_NAMES = [f"in_{name}" for name in (*_UNDER, *LINK_KINDS)]
_SHARE_NAMES = (*_UNDER_NAMES, *_KIND_SHARES, *_RUN_SHARES)
FEATURE_NAMES = (*_SHARE_NAMES, *_COUNTED, *PLACE_NAMES)
COLUMNS = {name: column for column, name in enumerate(FEATURE_NAMES)}
_COUNTS = slice(len(_SHARE_NAMES), len(_SHARE_NAMES) + len(_COUNTED))
_SMALL_SHARES = [
    COLUMNS[name]
    for name in (*_KIND_SHARES, "title_words", "description_words", "teaser_link", "linked_heading")
]
# Logarithms of amounts stop where labelled pages become scarce. Past that a classifier would
# extrapolate, and drop the far end of a long manual.
_LARGEST = {
    **dict.fromkeys(["size", "twin_size"], 15_000),
    "runs": 200,
    **dict.fromkeys(["links", "runs_from_headline", "runs_from_lead"], 100),
    **dict.fromkeys(["children", "twins"], 50),
    **dict.fromkeys(["prose_from_headline", "prose_from_lead"], 30),
    **dict.fromkeys(["links_from_headline", "links_from_lead", "images", "icons", "breaks"], 30),
    **dict.fromkeys(["controls", "embeds", "headings", "articles"], 20),
}
_CEILINGS = np.log([_LARGEST.get(name, np.inf) for name in FEATURE_NAMES]).astype(np.float32)
# Runs of this size or more, links aside, read as prose.
_PROSE_SIZE = 80
# A link this long is another page's headline rather than a menu entry.
_TEASER_SIZE = 25
_WORD_SLOTS = 1 << 14
# Bounds the memory that a very long page takes.
_SUMS_AT_ONCE = 1 << 18


@dataclass(slots=True)
class NodeFeatures:
    """Everything that the classifier and the search need to know about a document."""

    nodes: Nodes
    layout: UnitTree
    # One row for each unit, one column for each of `FEATURE_NAMES`.
    table: Floats
    page: Floats
    names: Bag
    words: Bag
    # Units with the same path of tags and classes have the same number.
    twins: Ints
    signatures: Hashes
    notes: Notes
    # The nodes of blocks that are hidden for good or hold an advert.
    withdrawn: Ints

    def column(self, name: str) -> Floats:
        """Return one feature of every unit."""
        return self.table[:, COLUMNS[name]]

    def heading_shares(self) -> Floats:
        """Return the share of each unit's text that is in a heading of any level."""
        shares: Floats = self.column("in_h1") + self.column("in_h2") + self.column("in_subheading")
        return shares


def featurize(tree: NodeTree) -> NodeFeatures:
    """Describe each unit of a document."""
    nodes = Nodes.of(tree)
    layout = lay_out(nodes, tree.body)
    declared = read_declared(tree, nodes)
    page = np.array(declared.kinds, np.float32)
    # One row for each feature, so that each is filled in and read in one sweep.
    rows = np.zeros((len(FEATURE_NAMES), len(layout)), np.float32)
    table = rows.T
    if not len(layout):
        empty = Bag(layout.leaves, layout.leaves, layout.sizes)
        none = layout.leaves
        rest = empty, empty, none, none.astype(np.uint32), Notes(none, none, none), none
        return NodeFeatures(nodes, layout, table, page, *rest)

    text_units = layout.unit_of_node[nodes.text_nodes]
    owners, hashes = nodes.characters.words()
    shown = ~nodes.hidden_inline[nodes.text_nodes][owners]
    word_units, hashes = text_units[owners[shown]], hashes[shown]
    names, templates, signatures = read_names(tree, nodes, layout)
    paths = path_sums(scramble(templates, 5) >> np.uint32(8), layout.ends)
    twins = groups_of(paths)

    named = dict(zip(FEATURE_NAMES, rows, strict=True))
    links = read_links(tree, nodes)
    _measure_markup(rows, nodes, layout, links)
    _measure_runs(named, nodes, layout)
    matches = _measure_words(named, word_units, hashes, declared, layout)
    for name, values in describe_places(nodes, layout, twins, named, matches):
        named[name][:] = values
    _sum_and_scale(rows, layout)
    words = word_bag(word_units, hashes)
    notes, withdrawn = find_notes(tree, nodes, layout, links), withdrawn_blocks(tree, layout, names)
    return NodeFeatures(
        nodes, layout, table, page, names, words, twins, signatures, notes, withdrawn
    )


def _measure_markup(rows: Floats, nodes: Nodes, layout: UnitTree, links: Links) -> None:
    """Fill in how much of each run's text is under each tag and of each kind; count elements."""
    spoken, firsts = _spoken(nodes, layout)
    bits = _UNDER_BITS[nodes.tags]
    bits[links.elements] |= np.uint32(1 << len(_UNDER)) << links.kinds
    bits = path_fold(np.bitwise_or, bits, nodes.parents)[nodes.text_nodes[spoken]]
    under = np.unpackbits(bits.astype("<u4").view(np.uint8), bitorder="little").reshape(-1, 32)
    by_text = np.empty((len(spoken), len(_UNDER_NAMES) + len(_KIND_SHARES)), np.float32)
    by_text[:, : len(_UNDER_NAMES)] = under[:, : len(_UNDER_NAMES)] * nodes.text_sizes[spoken, None]
    by_text[:, len(_UNDER_NAMES) :] = nodes.kind_counts[:, list(_KIND_SHARES.values())][spoken]
    rows[: by_text.shape[1], layout.leaves] = np.add.reduceat(by_text, firsts).T
    slots = _COUNTED_SLOTS[nodes.tags] * len(layout) + layout.unit_of_node
    counted = np.bincount(slots, minlength=len(layout) * (len(_COUNTED) + 1))
    rows[_COUNTS] = counted.reshape(-1, len(layout))[1:]


def _spoken(nodes: Nodes, layout: UnitTree) -> tuple[Ints, Ints]:
    """Return the text nodes that say something, and the first of them in each run."""
    spoken = np.flatnonzero(nodes.text_sizes)
    return spoken, nodes.text_nodes[spoken].searchsorted(layout.cores[layout.leaves])


def _sum_and_scale(rows: Floats, layout: UnitTree) -> None:
    """Give each branch the sum of what is under it, and turn amounts into shares or logarithms."""
    branches = np.flatnonzero(layout.ends > np.arange(1, len(layout) + 1))
    step = max(1, _SUMS_AT_ONCE // len(layout))
    for start in range(0, _COUNTS.stop, step):
        some = rows[start : min(start + step, _COUNTS.stop)]
        sums = some.cumsum(axis=1, dtype=np.float64)
        some[:, branches] += sums[:, layout.ends[branches] - 1] - sums[:, branches]
    rows[: _COUNTS.start] /= layout.sizes.astype(np.float32)
    rows[_SMALL_SHARES] = np.sqrt(np.abs(rows[_SMALL_SHARES]))
    np.log1p(rows[_COUNTS], out=rows[_COUNTS])
    np.minimum(rows, _CEILINGS[:, None], out=rows)


def _measure_runs(shares: dict[str, Floats], nodes: Nodes, layout: UnitTree) -> None:
    """Fill in how much of each run's text is prose, is repeated, ends a sentence and so on."""
    leaves, sizes = layout.leaves, layout.sizes[layout.leaves]
    spoken, firsts = _spoken(nodes, layout)
    shares["hidden"][leaves] = sizes * nodes.hidden[layout.cores[leaves]]
    plain = sizes - shares["in_link"][leaves]
    shares["prose"][leaves] = plain * (plain / _PROSE_SIZE - 0.5).clip(0, 1)
    is_link = plain < 0.2 * sizes
    shares["teaser_link"][leaves] = sizes * (is_link & (sizes >= _TEASER_SIZE))
    headings = shares["in_h1"] + shares["in_h2"] + shares["in_subheading"]
    shares["linked_heading"][leaves] = headings[leaves] * is_link
    images = np.flatnonzero(nodes.tags == TAG_NUMBERS["img"])
    in_gaps = np.bincount(layout.cores[leaves].searchsorted(images), minlength=len(leaves) + 1)
    shares["after_image"][leaves] = sizes * (in_gaps[:-1] > 0)
    shares["before_image"][leaves] = sizes * (in_gaps[1:] > 0)

    text = nodes.characters
    lasts = text.offsets[spoken[np.append(firsts[1:], len(spoken)) - 1] + 1] - 2
    last, before_last = text.codes[lasts], text.codes[lasts - 1]
    ellipsis = (last == ord("…")) | (before_last == ord("…"))
    ellipsis |= (last == ord(".")) & (before_last == ord("."))
    stop = (text.kinds[lasts] == kinds.STOP) | (text.kinds[lasts - 1] == kinds.STOP)
    shares["ends_sentence"][leaves] = sizes * (stop & ~ellipsis)
    shares["ends_ellipsis"][leaves] = sizes * ellipsis
    shares["ends_colon"][leaves] = sizes * ((last == ord(":")) | (last == ord("：")))

    checksums = np.add.reduceat(text.codes[:-1] * text.codes[1:], text.offsets[spoken[firsts]])
    copies = groups_of(checksums * 4096 + sizes)
    originals = copies.argsort(kind="stable")[copies]
    shares["repeated"][leaves] = sizes * (1 - 1 / np.bincount(copies)[copies])
    shares["said_before"][leaves] = sizes * (originals < np.arange(len(leaves)))


def _measure_words(
    shares: dict[str, Floats], units: Ints, hashes: Hashes, declared: Declared, layout: UnitTree
) -> list[Floats]:
    """Fill in each run's likeness to the title, the description and the page's prose.

    Returns how well each run matches the whole title, and the whole description.
    """
    count = len(layout)
    slots = buckets_of(hashes) % _WORD_SLOTS
    word_counts = np.bincount(units, minlength=count)
    per_word = layout.sizes / np.maximum(word_counts, 1)
    owners, declared_hashes = Characters.of([declared.title, declared.description]).words()
    declared_slots = buckets_of(declared_hashes) % _WORD_SLOTS
    # Each declared word has one unit of evidence to share out, so "the" counts for little.
    rarity = 1 / np.bincount(slots, minlength=_WORD_SLOTS)[slots]
    matches = []
    for owner, name in enumerate(("title_words", "description_words")):
        own_slots = declared_slots[owners == owner]
        is_declared = np.zeros(_WORD_SLOTS, np.bool_)
        is_declared[own_slots] = True
        found = np.flatnonzero(is_declared[slots])
        hits = np.bincount(units[found], minlength=count)
        shares[name][:] = np.bincount(units[found], np.sqrt(rarity[found]), count) * per_word
        if owner:
            evidence = np.bincount(units[found], rarity[found], count)
            matches.append(evidence / (len(own_slots) + 1))
        else:
            matches.append(
                2 * np.minimum(hits, len(own_slots)) / (word_counts + len(own_slots) + 1)
            )
    prose = (shares["prose"] / layout.sizes)[units]
    elsewhere = np.bincount(slots, prose, _WORD_SLOTS)[slots] - prose
    shares["topic_words"][:] = np.bincount(units, elsewhere / (elsewhere + 1), count) * per_word
    return matches
