import json
from datetime import date

import pytest

from schemas.outline import Metadata
from tests.transforms.formats.reading import outline
from transforms.formats.html.metadata_values import parse_date, parse_language


def metadata(html):
    return outline(html).metadata


def linked(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


@pytest.mark.parametrize(
    ("html", "title"),
    [
        ("<title>Tides explained | Sea Notes</title>", "Tides explained"),
        ("<title>Tides explained - Sea Notes</title><h1>Sea Notes</h1>", "Tides explained"),
        ("<title>Sea Notes: Tides explained well</title><h1>Tides explained well</h1>", None),
        ("<title>Tides - a guide - Notes</title><h1>Tides - a guide</h1>", "Tides - a guide"),
        ('<meta property="og:site_name" content="Sea"><title>Sea » Tides</title>', "Tides"),
        ("<title>潮汐的成因和规律_科学_海洋网</title>", "潮汐的成因和规律"),
        ("<title>Well-known tides</title>", "Well-known tides"),
        ("<h1>Tides</h1>", "Tides"),
        ("<title>Best guide to tides 2024</title><h1>A guide to tides</h1>", "A guide to tides"),
        ("<title>Spring tides</title><h1>3 May: Spring tides</h1>", "Spring tides"),
        ("<title>Tides explained</title><h1>Tides shop</h1>", "Tides explained"),
        (
            "<title>Tides of the sea</title><h1>Sign up for news of the shop</h1>",
            "Tides of the sea",
        ),
    ],
)
def test_title(html, title):
    assert metadata(html).title == (title or "Tides explained well")


@pytest.mark.parametrize(
    ("headline", "shown", "title"),
    [
        ("Coast: Tide floods quay", "Tide floods quay", "Coast: Tide floods quay"),
        ("Tide floods quay - example.org", "Wet feet", None),
        ("Tide floods quay - Local news", "Tide floods quay", "Tide floods quay"),
        ("Tide floods the", "Tide floods the old quay", "Tide floods the old quay"),
    ],
)
def test_a_news_story_has_its_declared_headline(headline, shown, title):
    story = linked({"@type": "NewsArticle", "headline": headline})
    assert metadata(f"{story}<h1>{shown}</h1>").title == (title or "Tide floods quay")


@pytest.mark.parametrize(
    ("html", "author"),
    [
        (
            '<a href="/author/desk">News Desk</a> <a href="/author/desk">Reporter</a>, '
            '<a href="/author/port">Port Office</a>',
            "News Desk; Port Office",
        ),
        ("<p>By <b>News Desk</b> and <b>Port Office</b> | 3 May</p>", "News Desk; Port Office"),
        (
            '<div class="x_authorBox"><b class="x_authorName">News Desk</b>'
            '<i class="author-role">Reporter</i></div>',
            "News Desk",
        ),
        ("<p>By noon the tide was in.</p>", None),
        ('<a href="https://e.test/licenses/by/4.0">CC BY</a>', None),
        ('<a href="/author/desk">' + "<b></b>" * 130 + '</a><p class="author">Far Off</p>', None),
        (
            '<meta property="og:site_name" content="Sea"><meta name="author" content="Sea">'
            '<meta name="articleAuthor" content="News Desk">',
            "News Desk; Sea",
        ),
    ],
    ids=range(7),
)
def test_authors(html, author):
    assert metadata(f"<h1>Tides</h1>{html}").author == author


def test_a_byline_under_a_lesser_heading():
    html = "<title>Tides</title><h2>Menu</h2><h2>Tides</h2><p>By News Desk</p>"
    assert metadata(html).author == "News Desk"


def test_wrapped_linked_data_and_a_dated_address():
    script = linked({"@type": "Article", "author": {"givenName": "News", "familyName": "Desk"}})
    html = script.replace(">{", ">//<![CDATA[\n{").replace("}<", "};//]]><")
    html += '<meta property="og:url" content="https://e.test/2021/05/03/tides">'
    assert metadata(html) == Metadata(None, "News Desk", date(2021, 5, 3))


def test_linked_data_with_a_graph():
    graph = [
        {"@type": "Person", "@id": "#a", "name": "Desk &amp; Co"},
        {
            "@type": ["NewsArticle"],
            "headline": "Tides",
            "author": [{"@id": "#a"}, "Harbour Office"],
            "datePublished": "2024-03-05T23:30:00-08:00",
        },
    ]
    found = metadata(f'<html lang="en_gb">{linked({"@graph": graph})}')
    assert found == Metadata("Tides", "Desk & Co; Harbour Office", date(2024, 3, 5), "en-GB")


def test_meta_tags():
    html = """<meta name="Author" content="By Harbour Office"><meta property="og:locale"
    content="de_DE"><meta property="article:published_time" content="2020-01-02">"""
    assert metadata(html) == Metadata(None, "Harbour Office", date(2020, 1, 2), "de-DE")


def test_a_byline_near_the_headline_but_not_a_comment_or_an_update():
    html = """<h1>Tides</h1><div class="comment"><b class="author">Visitor</b>
    <time datetime="2022-02-02"></time></div><time class="updated" datetime="2023-01-01"></time>
    <p class="byline">By <a href="/desk">News Desk</a></p><time>3 May 2021</time>"""
    assert metadata(html) == Metadata("Tides", "News Desk", date(2021, 5, 3))


@pytest.mark.parametrize(
    "html",
    [
        "<p>In 2020-01-02 by someone.</p>",
        '<script type="application/ld+json">{broken</script>',
        '<script type="application/ld+json">' + "[" * 50_000 + "</script>",
        linked({"@type": "Article", "author": [[1], {"name": 2}], "datePublished": {}}),
        '<html lang="{{lang}}"><meta name="author" content="https://e.test/me">',
    ],
    ids=range(5),
)
def test_nothing_is_guessed(html):
    assert metadata(html) == Metadata()


@pytest.mark.parametrize(
    "text",
    [
        *["2019-05-13T01:00:00Z", "2019/5/13", "20190513", "Mon, 13 May 2019 08:00:00 GMT"],
        *["May 13th, 2019", "13. Mai 2019", "13.05.2019", "13 de mayo de 2019", "5/13/2019"],
        *["2019年5月13日", "令和元年５月13日"],
    ],
)
def test_dates(text):
    assert parse_date(text) == date(2019, 5, 13)


@pytest.mark.parametrize("text", ["03/04/2020", "2020", "May 2020", "2020-13-45", "1970-01-01"])
def test_doubtful_dates(text):
    assert parse_date(text) is None


def test_languages():
    written = ["ZH_hant_tw", "eng", "es-419", "de, en", "und", "x-default", ""]
    assert list(map(parse_language, written)) == [
        "zh-Hant-TW",
        "en",
        "es-419",
        "de",
        None,
        None,
        None,
    ]
