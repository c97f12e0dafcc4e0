import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from transforms.training.align import aligned_shares
from transforms.training.examples import site_of


@given(st.lists(st.tuples(st.integers(1, 12), st.booleans()), min_size=1, max_size=20))
def test_the_runs_that_make_up_the_text_are_found(plan):
    runs = [" ".join(f"r{n}w{w}" for w in range(length)) for n, (length, _) in enumerate(plan)]
    chosen = [is_main for _, is_main in plan]
    text = "\n".join(run.upper() for run, is_main in zip(runs, chosen, strict=True) if is_main)
    assert aligned_shares(runs, text).tolist() == chosen


def test_a_line_that_the_menu_repeats_is_matched_in_the_story():
    runs = ["Tides", "Home", "Shop", "Help", "The sea rises twice in every day", "Tides", "|"]
    shares = aligned_shares(runs, "The sea rises twice in every day. Tides")
    assert shares[:6].tolist() == [0, 0, 0, 0, 1, 1]
    assert np.isnan(shares[6])


def test_text_without_spaces():
    assert aligned_shares(
        ["ホーム", "海は一日に二度満ちる。"], "海は一日に\n二度満ちる"
    ).tolist() == [0, 1]


def test_the_hosts_of_a_site_fall_in_one_fold():
    hosts = ["example.org", "www.example.org", "news.example.co.uk"]
    assert {site_of(f"https://{host}/a") for host in hosts} == {"example"}
