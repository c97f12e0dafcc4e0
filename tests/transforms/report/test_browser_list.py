import pytest

from tests.samples import json_lines, page
from tests.transforms.report.browser import names, open_page

pytestmark = pytest.mark.heavy


def test_search_filter_sort_and_click_through(tab, index):
    tab.goto(index)
    tab.get_by_role("button", name="Words").click()
    tab.get_by_role("button", name="Words").click()
    assert names(tab) == ["Oyster", "The", "Page", "x.html"]
    tab.get_by_role("button", name="empty 1").click()
    assert names(tab) == ["x.html"]
    tab.get_by_role("button", name="Only empty").click()
    tab.get_by_label("Search").fill("tide")
    open_page(tab, "The tide mill")
    assert tab.locator("h1").inner_text() == "The tide mill turns again"
    assert tab.locator("#blocks").is_visible() and tab.locator(".markdown").is_visible()
    tab.go_back()
    assert names(tab) == ["The"]


def test_failed_rows_are_the_most_doubtful(tab, index):
    tab.goto(index)
    assert names(tab)[:2] == ["x.html", "Page"]
    tab.get_by_role("button", name="Words").click()
    tab.get_by_role("button", name="Doubts").click()
    assert names(tab)[:2] == ["x.html", "Page"]
    tab.get_by_role("button", name="Doubts").click()
    assert names(tab)[-2:] == ["Page", "x.html"]


def test_pages_step_through_the_list_that_they_came_from(tab, extract, report):
    files = {f"{name}.html": page(name) for name in ("oak-a", "elm-b", "oak-c", "oak-d")}
    tab.goto((report(extract(files)) / "index.html").as_uri())
    tab.get_by_label("Search").fill("oak")
    tab.get_by_role("button", name="HTML 4").click()
    tab.get_by_role("button", name="Document", exact=True).dblclick()
    open_page(tab, "Page oak-d")
    assert tab.locator("#previous").get_attribute("href") is None
    for name, place in [("oak-c", "2 of 3"), ("oak-a", "3 of 3")]:
        with tab.expect_navigation():
            tab.get_by_role("link", name="Next").click()
        assert tab.locator("h1, #place").all_inner_texts() == [place, f"Page {name}"]
    assert tab.locator("#next").get_attribute("href") is None
    with tab.expect_navigation():
        tab.get_by_role("link", name="All documents").click()
    assert tab.get_by_label("Search").input_value() == "oak"
    assert tab.get_by_role("button", name="Only html").is_visible()
    assert tab.locator("#list a:visible").all_inner_texts() == [f"Page oak-{n}" for n in "dca"]


def test_search_finds_what_the_list_shows_as_it_is_typed(tab, extract, report):
    tokyo = "https://example.org/wiki/%E6%9D%B1%E4%BA%AC"
    rows = [
        {"id": "face", "url": "https://example.org/a", "html": "<title>It doesn’t</title><p>A"},
        {"id": "b", "url": tokyo, "html": "<title>Capital</title><p>B"},
    ]
    files = {"crawl.jsonl": json_lines(rows), "shop/c.html": page("Café 1–2"), "old/x.html": b""}
    tab.goto((report(extract(files)) / "index.html").as_uri())
    for query, found in {
        "doesn't": ["It"],
        "東京": ["Capital"],
        "wiki/%E6%9D%B1": ["Capital"],
        tokyo: ["Capital"],
        "CAFE 1-2": ["Page"],
        "shop/": ["Page"],
        "old/": ["x.html"],
        "face": ["It"],
        # Part of an id, a source that a URL stands for, and the folder that all sources share.
        "fac": [],
        "crawl": [],
        "/in/": [],
    }.items():
        tab.get_by_label("Search").fill(query)
        assert names(tab) == found, query
