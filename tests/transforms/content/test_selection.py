"""The options of the content stages, and what they report."""

import pytest

from tests.transforms.content.pages import BOILERPLATE, PROSE, article, paragraphs
from transforms import extract, parse

PAGE = article(
    "<p>By the harbour desk, 14 May</p>"
    + paragraphs()
    + '<div>Tags: <a href="/t">harbour</a></div><div>Write to us if you use the pier.</div>'
    + '<div class="share"><a href="/s">Share</a> <a href="/p">Print</a></div>'
)


def lines(**options):
    return set(extract(PAGE, **options).text.splitlines()) - {""}


def test_content_all_keeps_what_is_visible():
    page = PAGE.replace("</article>", "<p hidden>Not shown</p></article>")
    result = extract(page, content="all")
    assert all(each in result.text for each in [*BOILERPLATE, *PROSE])
    assert "Not shown" not in result.text
    assert result.document["confidence"] is None


def test_favor_moves_only_doubtful_blocks():
    precise, balanced, generous = (lines(favor=f) for f in ("precision", "balance", "recall"))
    assert set(PROSE) <= precise <= balanced <= generous
    assert precise < generous


@pytest.mark.parametrize("rule", ["tuned", "patent", "none"])
def test_every_rule_finds_the_story(rule):
    kept = lines(boundary_rule=rule)
    assert set(PROSE) <= kept
    assert "Weather" not in kept


def test_the_thresholds_decide_how_far_the_search_climbs():
    def boundaries(threshold):
        options = {"body_threshold": threshold, "other_threshold": threshold}
        return extract(PAGE, boundary_rule="patent", **options).document["content_xpaths"]

    assert boundaries(0) == ["/html/body"]
    assert boundaries(0.5) == ["/html/body/article"]
    assert "/html/body/article/p[2]" in boundaries(1)


def test_boundary_xpaths_resolve_to_the_content():
    tree, row = parse(PAGE), extract(PAGE).document
    text = "".join(tree.xpath(f"string({xpath})") for xpath in row["content_xpaths"])
    assert all(paragraph in text for paragraph in PROSE)
    assert not any(each in text for each in BOILERPLATE)
    assert 0.6 < row["kept_share"] < 0.9
    assert row["confidence"] > 0.8


def test_nodes_has_every_element_with_its_features_and_verdicts():
    tree, rows = parse(PAGE), extract(PAGE, datasets="nodes").nodes
    elements = [tree.xpath(row["xpath"])[0] for row in rows if row["run"] is None]
    assert elements == list(tree.find("body").iter())
    assert all(-1 <= row["score"] <= 1 for row in rows)
    by_text = {row["text"]: row for row in rows}
    story, menu = by_text[PROSE[2]], by_text["Weather"]
    assert story["score"] > 0 > menu["score"]
    assert story["verdict_before"] and story["verdict_after"] and story["kept"]
    assert not (menu["verdict_before"] or menu["verdict_after"] or menu["kept"])
    assert dict(story["features"])["in_paragraph"] == dict(menu["features"])["in_link"] == 1
