"""The default model on pages that it was not trained on, in shapes that break extractors."""

import pytest

from tests.transforms.content.pages import (
    ADVERT,
    BOILERPLATE,
    FOOTER,
    MENU,
    PROSE,
    SIDEBAR,
    TITLE,
    article,
    document,
    framed,
    paragraphs,
)
from transforms import extract

STORY = f"<h1>{TITLE}</h1>{paragraphs()}"
COOKIES = (
    '<div role="dialog" aria-modal="true" class="consent"><h2>We value your privacy</h2>'
    "<p>We and our partners use cookies to measure visits and to show you adverts. You can accept "
    "them all or change your preferences at any time.</p><button>Accept all</button></div>"
)
SHAPES = {
    "plain article": article(),
    "split by adverts, with a lead of its own": framed(
        f'<div><h1>{TITLE}</h1><div class="standfirst">{paragraphs(PROSE[:1])}</div>{ADVERT}'
        f'<div class="text">{paragraphs(PROSE[1:3])}</div>{ADVERT}'
        f'<div class="text">{paragraphs(PROSE[3:])}</div></div>'
    ),
    "aria-hidden behind a cookie dialog": document(
        f'{COOKIES}<div aria-hidden="true">{MENU}<main>{STORY}</main>{SIDEBAR}{FOOTER}</div>'
    ),
    "wrapper named after the sidebar": document(
        f'{MENU}<div class="contentWithSidebar"><div>{STORY}</div>{SIDEBAR}</div>{FOOTER}'
    ),
    "all in a form": document(f"<form>{MENU}<div>{STORY}</div>{SIDEBAR}{FOOTER}</form>"),
    "layout table": document(
        f"<table><tr><td colspan=2>{MENU}</td></tr><tr><td>{SIDEBAR}</td><td>{STORY}</td></tr>"
        f"<tr><td colspan=2>{FOOTER}</td></tr></table>"
    ),
    "no container": framed(STORY),
    "line breaks for paragraphs": framed(f"<div><h1>{TITLE}</h1>{'<br><br>'.join(PROSE)}</div>"),
    "unclosed font tags": article("<font>" * 400 + paragraphs()),
    "after a huge script": article(f"<script>{'x' * 11_000_000}</script>{paragraphs()}"),
    "after the end of the page": document(MENU + SIDEBAR + FOOTER) + f"<div>{STORY}</div>",
    "main left in the head": f"<head><title>{TITLE}</title><main>{STORY}</main></head>{FOOTER}",
    "upper-case tags": article().replace("<p>", "<P>").replace("article>", "ARTICLE>"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_story_is_kept_once_and_nothing_else(shape):
    text = extract(SHAPES[shape]).text
    assert [line for line in text.splitlines() if line and line != TITLE] == PROSE


@pytest.mark.parametrize("tag", ["article", "main"])
def test_a_short_body_appears_once(tag):
    note = "The ferry will not sail today."
    text = extract(framed(f"<{tag}><h1>No ferry</h1><p>{note}</p></{tag}>", "No ferry")).text
    assert text.removeprefix("No ferry").strip() == note


def test_every_post_of_a_thread_is_kept():
    posts = [*PROSE[:3], "Thanks, that settles it.", *PROSE[3:], "Same here."]
    thread = "".join(
        f'<div class="post"><div class="user"><a href="/u/{n}">member{n}</a>'
        f'<span>Posts: {n * 37}</span></div><div class="message"><p>{post}</p></div>'
        '<div class="actions"><a href="/reply">Reply</a> <a href="/quote">Quote</a></div></div>'
        for n, post in enumerate(posts)
    )
    title = "When does the north pier open?"
    text = extract(framed(f'<div class="thread"><h1>{title}</h1>{thread}</div>', title)).text
    assert [line for line in text.splitlines() if line in posts] == posts
    assert not [each for each in [*BOILERPLATE, "Quote"] if each in text]


def test_every_answer_to_a_question_is_kept():
    answers = "".join(
        f'<div class="answer"><div class="votes">{9 - n}</div><div class="body"><p>{answer}</p>'
        '</div><a href="/share">Share</a></div>'
        for n, answer in enumerate(PROSE[1:])
    )
    page = framed(
        f'<div><h1>{TITLE}</h1><div class="question"><div class="body"><p>{PROSE[0]}</p></div>'
        f'</div><div id="answers"><h2>5 answers</h2>{answers}</div></div>'
    )
    assert [line for line in extract(page).text.splitlines() if line in PROSE] == PROSE


def test_a_paragraph_that_is_all_link_stays_in_the_story():
    cited = "The engineers' survey lists every pile that they tested, with its depth and condition."
    link = f'<p><a href="https://example.org/survey">{cited}</a></p>'
    result = extract(article(paragraphs(PROSE[:3]) + link + paragraphs(PROSE[3:])))
    assert f"[{cited}](https://example.org/survey)" in result.markdown


def test_inner_headings_are_kept_without_a_container():
    body = (
        f"<h1>{TITLE}</h1>{paragraphs(PROSE[:2])}<h2>The damage</h2>{paragraphs(PROSE[2:4])}"
        f"<h2>The cost</h2>{paragraphs(PROSE[4:])}"
    )
    markdown = extract(framed(body)).markdown
    assert f"## The damage\n\n{PROSE[2]}" in markdown
    assert f"## The cost\n\n{PROSE[4]}" in markdown


def test_code_and_formulas_come_through_whole():
    listing = "for pile in piles:\n    if pile.rotten:\n\n        replace(pile)"
    formula = '<math alttext="F = ma"><mi>F</mi><mo>=</mo><mi>m</mi><mi>a</mi></math>'
    inner = f"<p>Call <code>survey()</code> <b>first</b>, since {formula} holds for piles too.</p>"
    result = extract(article(f"{paragraphs()}{inner}<pre>{listing}</pre>{paragraphs(PROSE[:1])}"))
    assert listing in result.text
    assert "Call survey() first, since $F = ma$ holds" in result.text
    assert "Call `survey()` **first**, since" in result.markdown


def test_a_table_in_the_story_is_kept_whole():
    rows = "".join(f"<tr><td>Pile {n}</td><td><a href='/p'>{n}0%</a></td></tr>" for n in range(9))
    table = f"<table><tr><th>Pile</th><th>Sound timber</th></tr>{rows}</table>"
    [found] = extract(article(paragraphs(PROSE[:3]) + table + paragraphs(PROSE[3:]))).tables
    assert len(found["cells"]) == 20


def test_a_very_long_manual_has_no_holes():
    def entry(n):
        return (
            f"<section><h2>Pile {n}</h2><dl><dt><code>survey_{n}(depth)</code></dt><dd><p>{n}. "
            f'{PROSE[n % 6]} See <a href="#p{n}">pile {n + 1}</a>.</p><p>New in version {n}.</p>'
            f"<pre>&gt;&gt;&gt; survey_{n}(4)</pre></dd></dl></section>"
        )

    manual = "".join(map(entry, range(1500)))
    text = extract(framed(f'<div role="main"><h1>{TITLE}</h1>{manual}</div>')).text
    assert [text.count(each) for each in ("See pile", "New in version", ">>> survey")] == [1500] * 3
    assert not any(each in text for each in BOILERPLATE)


def test_a_figure_in_the_story_has_its_caption():
    figure = '<figure><img src="/pier.jpg"><figcaption>The pier. Photo: staff</figcaption></figure>'
    page = article(paragraphs(PROSE[:3]) + figure + paragraphs(PROSE[3:]))
    [found] = extract(page, url="https://example.org/a").figures
    assert found["caption"] == "The pier. Photo: staff"
    assert found["src"] == "https://example.org/pier.jpg"


def test_pictures_go_with_their_block():
    page = article(f'<img src="lead.jpg"><div>{paragraphs(PROSE * 3)}</div>')
    page = page.replace("<body>", '<body><img src="banner.jpg">')
    page = page.replace("</h3>", '</h3><img src="teaser.jpg">')
    assert [figure["src"] for figure in extract(page).figures] == ["lead.jpg"]


JAPANESE = [
    "港湾委員会は火曜日、二年前の嵐で先端が壊れたままの北桟橋を建て直すことを決めた。",
    "工事は四月に始まり、十四か月かかる見込みだ。その間、フェリーは魚市場の岸壁から発着する。",
    "調査では、床を支える木の杭がほとんど虫に食われていることが分かった。①鋼鉄の杭に替える。",
]
CHINESE = [
    "港务局星期二决定重建北码头。两年前的一场风暴冲毁了码头的外端，此后一直没有开放。",
    "工程将于四月开工，预计需要十四个月。施工期间，渡轮改在渔港停靠，旅客需要在露天排队。",
    "工程师发现，支撑桥面的木桩几乎都被蛀空，因此建议全部改用镕铸的钢桩。",
]
RUSSIAN = [
    "Во вторник совет порта решил заново построить северный причал, закрытый после шторма.",
    "Работы начнутся в апреле и займут четырнадцать месяцев, а паром пока пойдёт от рыбного мола.",
    "Инженеры обнаружили, что деревянные сваи почти насквозь проедены, и чинить их не советуют.",
]


@pytest.mark.parametrize(
    ("title", "prose", "declared", "encoding"),
    [
        ("北桟橋を再建へ", JAPANESE, "Shift_JIS", "cp932"),
        ("北桟橋を再建へ", JAPANESE, None, "utf-8"),
        ("北桟橋を再建へ", JAPANESE, None, "utf-16"),
        ("北码头将重建", CHINESE, "gb2312", "gbk"),
        ("Северный причал построят заново", RUSSIAN, "windows-1251", "cp1251"),
    ],
)
def test_other_scripts_and_encodings(title, prose, declared, encoding):
    page = framed(f"<div><h1>{title}</h1>{paragraphs(prose)}</div>", title)
    if declared:
        page = page.replace("<head>", f'<head><meta charset="{declared}">')
    text = extract(page.encode(encoding)).text
    assert text.removeprefix(title).split() == " ".join(prose).split()


def test_ruby_readings_stay_out_of_the_text():
    ruby = "<ruby>桟橋<rp>(</rp><rt>さんばし</rt><rp>)</rp></ruby>"
    page = article(paragraphs(JAPANESE).replace("桟橋", ruby), "再建へ")
    assert JAPANESE[0] in extract(page).text


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        ("<p>Hello.</p>", ["Hello."]),
        ("Only bare text", ["Only bare text"]),
        ("<h1>Oats</h1><p>Sow in March.</p>", ["Oats", "Sow in March."]),
        (
            "<h1>Kit</h1><ul><li>Rope</li><li>Chart</li><li>Lamp</li></ul>",
            ["Kit", "Rope", "Chart", "Lamp"],
        ),
        (
            "<h2>Sowing</h2><p>In March.</p><h2>Harvest</h2><p>In August.</p>",
            ["Sowing", "In March.", "Harvest", "In August."],
        ),
        (STORY, [TITLE, *PROSE]),
    ],
)
def test_a_page_with_no_boilerplate_is_kept_whole(body, lines):
    result = extract(f"<html><body>{body}</body></html>")
    assert [line for line in result.text.splitlines() if line] == lines
    assert result.document["kept_share"] == 1


def test_a_page_that_is_one_table_keeps_it():
    page = "<table><tr><th>Crop</th><th>Yield</th></tr><tr><td>Oats</td><td>5</td></tr></table>"
    [table] = extract(page).tables
    assert [cell["text"] for cell in table["cells"]] == ["Crop", "Yield", "Oats", "5"]


def test_a_page_with_no_text_is_a_document_with_a_warning():
    result = extract(document('<div id="app"></div><script>start()</script>'))
    assert result.text == ""
    codes = [warning["code"] for warning in result.document["warnings"]]
    assert codes == ["needs_javascript", "no_content"]
