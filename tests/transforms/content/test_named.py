import pytest

import transforms
from schemas.errors import UsageError

BODY = "The mill was built on the creek, and its wheel turned twice a day with the tide. " * 4
PAGE = f"""<nav><a href="/">Home</a> <a href="/shop" class="ad">Shop</a><a hidden>Never</a></nav>
<article><p>{BODY}</p><p class="ad">{BODY} Visit <b>today</b>.</p><p>{BODY}</p></article>"""


def test_named_elements_overrule_the_model():
    assert "Home" not in transforms.extract(PAGE).text
    assert "Visit" in transforms.extract(PAGE).text
    result = transforms.extract(PAGE, select="nav", drop=".ad", datasets="documents,nodes")
    assert result.text.split("\n\n") == ["Home", BODY.strip(), BODY.strip()]
    assert "/html/body/nav" in result.document["content_xpaths"]
    kept = {row["xpath"]: row["kept"] for row in result.nodes}
    assert kept["/html/body/nav"] and not kept["/html/body/article/p[2]"]


def test_the_inner_element_decides_and_content_all_obeys_too():
    text = transforms.extract(PAGE, content="all", drop=["nav", "article"], select="b").text
    assert text == "today"


def test_a_page_without_the_element_is_left_to_the_model():
    assert transforms.extract(PAGE, select="#none").text == transforms.extract(PAGE).text


def test_a_bad_selector_is_refused_before_any_work():
    with pytest.raises(UsageError, match="--drop must be a CSS selector"):
        transforms.Settings(drop="p >> [")
