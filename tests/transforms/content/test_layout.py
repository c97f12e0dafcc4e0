"""Properties of units, features and selections, on random markup."""

import re

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tests.transforms.formats.reading import parse_markup
from transforms import extract
from transforms.content.features import featurize
from transforms.content.run_texts import run_texts
from transforms.formats.xml.settings import MarkupSettings

TAGS = "div p section li ul h2 b span a td table figure pre x-box".split()
PIECES = [*(f"<{t}>" for t in TAGS), *(f"</{t}>" for t in TAGS), "<br>", "<img>", " ", *"@" * 14]


@st.composite
def pages(draw):
    """Tag soup in which each word is different."""
    pieces = draw(st.lists(st.sampled_from(PIECES), max_size=60))
    return "<body>" + "".join(f" w{n} " if p == "@" else p for n, p in enumerate(pieces))


def tree_of(page):
    return parse_markup(page, "html", MarkupSettings())


def words(text):
    return re.findall(r"w\d+", text)


@given(pages())
def test_runs_hold_every_word_once_and_in_order(page):
    tree = tree_of(page)
    assert words(" ".join(run_texts(tree, featurize(tree)))) == words(" ".join(tree.texts))


@given(pages())
def test_units_are_a_tree_in_which_every_branch_forks(page):
    features = featurize(tree_of(page))
    layout = features.layout
    for unit in range(len(layout)):
        children = [child for child in range(1, len(layout)) if layout.parents[child] == unit]
        assert (unit in layout.leaves) == (not children)
        if children:
            assert len(children) > 1
            assert layout.ends[unit] == layout.ends[children[-1]]
            assert layout.sizes[unit] == layout.sizes[children].sum()
    assert np.isfinite(features.table).all()


@given(pages(), st.sampled_from(["tuned", "patent", "none"]))
def test_the_text_is_the_runs_that_are_kept(page, rule):
    result = extract(page, format="html", boundary_rule=rule, datasets="documents,nodes")
    kept = " ".join(row["text"] for row in result.nodes if row["text"] and row["kept"])
    assert sorted(words(result.text)) == sorted(words(kept))


def test_text_without_spaces_is_measured_like_other_text():
    def features(text):
        found = featurize(tree_of(f"<p>{text}</p>"))
        return found.column("size")[0], found.column("ends_sentence")[0]

    english = features("The harbour board voted to rebuild the north pier.")
    japanese = features("港湾委員会は北桟橋の再建を決めた。")
    assert abs(english[0] - japanese[0]) < 0.3
    assert english[1] == japanese[1] == 1
