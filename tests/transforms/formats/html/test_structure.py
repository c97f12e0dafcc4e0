import pytest

from tests.transforms.formats.reading import blocks, sketch

BODY = "<p>Body text.</p>"


def test_text_before_the_first_heading_and_headings_in_wrappers():
    html = """Lead.<div><section><h1>Guide</h1></section></div><div><div><h4>Deep</h4>Text.</div>
    </div><h2></h2><div role="heading" aria-level="2">Next</div>"""
    assert sketch(html) == ["Lead.", "# Guide", "#### Deep", "Text.", "## Next"]


def test_a_heading_is_one_line_without_its_permalink():
    html = '<h2><div>Part</div>one<br>two<a class="headerlink" href="#x">¶</a></h2>'
    assert sketch(html) == ["## Part one two"]


def test_a_heading_that_is_never_closed_takes_only_its_first_line():
    long = "word " * 200
    assert sketch(f"<h2>Title<div>{long}</div>") == ["## Title", long.strip()]


@pytest.mark.parametrize(
    "heading",
    [
        "<p><b>Fees</b></p>",
        "<p><strong>Fe</strong><strong>es</strong></p>",
        '<div style="font-weight: bold">Fees</div>',
        '<div style="font-size:1.5em">Fees</div>',
        '<p><font size="5">Fees</font></p>',
        '<div class="section-title">Fees</div>',
    ],
)
def test_styled_lines_are_headings_below_the_real_one(heading):
    html = f"<h2>Plans</h2>{heading}{BODY}{heading}{BODY}<h3>Terms</h3>{BODY}"
    assert sketch(html)[:6] == ["## Plans", *["### Fees", "Body text."] * 2, "### Terms"]


def test_a_bold_line_before_a_break_is_a_heading():
    assert sketch("<p><b>Fees</b><br>They are low.</p>") == ["## Fees", "They are low."]


def test_larger_type_ranks_higher():
    large, small = (f'<p style="font-size:{size}px">{{}}</p>{BODY}' for size in (28, 20))
    found = sketch(large.format("Aa") + small.format("Bb") + large.format("Cc"))
    assert found[::2] == ["## Aa", "### Bb", "## Cc"]


@pytest.mark.parametrize(
    "html",
    [
        f"<p><b>Never do this.</b></p>{BODY}",
        f"<p><b>Note:</b> it is late</p>{BODY}",
        f'<p><b><a href="/x">Buy now</a></b></p>{BODY}',
        f"<p><b>$ 40</b></p>{BODY}",
        f"{BODY}<p><b>The editors</b></p>",
        f"<p>1. Boil the water</p>{BODY}",
        f"<p>(1) 東京</p><p>(2) 大阪</p><p>(3) 京都</p>{BODY}",
        f"<p>（単位：百万円）</p>{BODY}",
        f"<p>3.5 million people came</p>{BODY}",
    ],
)
def test_lines_that_are_not_headings(html):
    assert {block.kind for block in blocks(html)} == {"paragraph"}


def test_a_titled_box_governs_only_itself():
    html = f'{BODY}<div><p class="admonition-title">Tip</p><p>Save.</p></div>{BODY}'
    assert sketch(html) == ["Body text.", "term: Tip", "  Save.", "Body text."]


def test_numbered_sections_nest_by_their_numbers_whatever_their_tags():
    text = "<p>本文です。</p>"
    html = f"""<h3>１【株式の状況】</h3><h4>(1)【総数】</h4><h4>①【普通株式】</h4>{text}
    <p>②【優先株式】</p>{text}<p>(2)【配当】</p><p>イ　基本方針</p>{text}<p>ロ　回数</p>{text}"""
    headings = [(block.level, block.text[:2]) for block in blocks(html) if block.level]
    assert headings == [
        (3, "１【"),
        (4, "(1"),
        (5, "①【"),
        (5, "②【"),
        (4, "(2"),
        (5, "イ　"),
        (5, "ロ　"),
    ]


def test_numbered_real_headings_keep_their_levels():
    html = "<h2>1. Aa</h2><h3>1. Bb</h3><h2>2. Cc</h2><h2>Dd</h2><h3>1. Ee</h3><h3>2. Ff</h3>"
    assert [block.level for block in blocks(html)] == [2, 3, 2, 2, 3, 3]


def test_nested_lists_keep_their_parent_item():
    html = """<ol start="3"><li><p>Fruit</p><ul><li>Apple</li></ul><p>More.</p></li>
    <li value="9">Nuts</li><ol type="a"><li>Pecan</li></ol></ol><p>End.</p>"""
    assert sketch(html) == ["3. Fruit", "  - Apple", "  More.", "9. Nuts", "  a. Pecan", "End."]


def test_an_item_without_text_governs_nothing():
    assert sketch("<ul><li>a</li><li><ul><li>b</li></ul></li><li></li></ul>c") == [
        "- a",
        "- b",
        "c",
    ]


def test_terms_govern_their_definitions():
    html = """<dl><dt>Tea</dt><dd>Hot.</dd><dd>Green.</dd><div><dt>Ice</dt><dd>Cold.</dd></div></dl>
    <details><summary>Why?</summary><p>Because.</p></details>End."""
    assert sketch(html) == [
        *["term: Tea", "  Hot.", "  Green.", "term: Ice", "  Cold."],
        *["term: Why?", "  Because.", "End."],
    ]


def test_quotes():
    html = "<blockquote><p>A.</p><blockquote>B.</blockquote>C.</blockquote>D."
    assert sketch(html) == ["> A.", "> B.", "> C.", "D."]


def figures(html, url="https://e.test/news/a.html"):
    return [(b.figure.src, b.text) for b in blocks(html, url=url) if b.figure]


@pytest.mark.parametrize(
    "html",
    [
        '<figure><a href=b><img src="x.jpg"></a><figcaption>Fig. 1: A dam</figcaption></figure>',
        '<figure><figcaption>Fig. 1: A dam</figcaption><img src="x.jpg"></figure>',
        '<figure><img src="x.jpg"><p>Photo</p><figcaption>Fig. 1: A dam</figcaption></figure>',
        '<div class=wp-caption><img src=x.jpg><p class="wp-caption-text">Fig. 1: A dam</p></div>',
        '<p><img src="data:image/gif;base64,R0" data-src="x.jpg"></p><p>Fig. 1: A dam</p>',
        '<img data-srcset="s.jpg 1x, x.jpg 2x"><noscript><img src="x.jpg"></noscript>Fig. 1: A dam',
    ],
)
def test_a_figure_has_its_address_and_caption_once(html):
    assert figures(html) == [("https://e.test/news/x.jpg", "Fig. 1: A dam")]
    assert sum("A dam" in block.text for block in blocks(html)) == 1


def test_base_outranks_the_url():
    assert figures('<base href="/media/"><img src="x.jpg">') == [("https://e.test/media/x.jpg", "")]


def test_decorations_are_not_figures():
    html = """<img src="a.png" width="16" height="16"><img src="/i/spacer.gif"><img>
    <img src="b.png" width="600" height="1"><img class="avatar" src="c.png">"""
    assert figures(html) == []


def test_an_embedded_picture_has_no_address():
    assert figures(f'<img src="data:image/png;base64,{"A" * 9000}">') == [(None, "")]


def test_a_picture_does_not_split_a_sentence():
    assert sketch('<p>See <img src="x.jpg"> here.</p>') == ["See here.", "figure: "]
