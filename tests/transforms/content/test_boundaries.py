from hypothesis import given
from hypothesis import strategies as st

from tests.transforms.content.literal_search import LiteralSearch
from transforms.content.boundaries import find_boundaries


@st.composite
def judged_trees(draw):
    """Parents in preorder, and a verdict for each node."""
    parents, open_nodes = [0], [0]
    for node in range(1, draw(st.integers(1, 30))):
        del open_nodes[draw(st.integers(1, len(open_nodes))) :]
        parents.append(open_nodes[-1])
        open_nodes.append(node)
    return parents, draw(st.lists(st.booleans(), min_size=len(parents), max_size=len(parents)))


def test_the_example_of_figure_7():
    # BODY, then four DIVs of four Ps each.
    subtrees = ["+++++", "-++++", "++---", "-----"]
    verdicts = [sign == "+" for sign in "-" + "".join(subtrees)]
    parents = [0] + [div if p else 0 for div in (1, 6, 11, 16) for p in range(5)]

    search = find_boundaries(parents, verdicts, 0.7, 0.7)

    assert [search.verdicts[node] for node in (0, 1, 6, 11, 16)] == [
        False,
        True,
        True,
        False,
        False,
    ]
    # The first two DIVs, and the one P that was judged body in the third.
    assert search.boundaries == [1, 6, 12]


@given(judged_trees(), *[st.sampled_from([0, 0.25, 0.5, 0.7, 1])] * 2, st.randoms())
def test_one_pass_finds_what_the_patents_steps_find(tree, body, other, random):
    parents, verdicts = tree
    literal = LiteralSearch([-1, *parents[1:]], verdicts, body, other)
    leaves = [node for node, is_leaf in enumerate(literal.flags) if is_leaf]
    random.shuffle(leaves)

    search = find_boundaries(parents, verdicts, body, other)

    assert search.boundaries == literal.boundaries(leaves)
    for node, is_final in enumerate(literal.flags):
        assert not is_final or search.verdicts[node] == literal.verdicts[node]


def test_each_verdict_of_the_parent_has_its_own_threshold():
    parents, children = [0, 0, 0], [True, False]
    assert find_boundaries(parents, [True, *children], 0.5, 0.9).boundaries == [0]
    assert find_boundaries(parents, [False, *children], 0.5, 0.9).boundaries == [1]


def test_votes_weigh_the_children():
    parents, verdicts = [0, 0, 0], [False, True, False]
    assert find_boundaries(parents, verdicts, 0.7, 0.7, [10, 9, 1]).boundaries == [0]


def test_a_very_deep_tree_needs_no_recursion():
    count = 100_000
    assert find_boundaries([0, *range(count - 1)], [True] * count, 0.7, 0.7).boundaries == [0]
