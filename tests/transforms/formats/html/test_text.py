import pytest

from tests.transforms.formats.reading import (
    blocks,
    build_outline,
    marked,
    parse_markup,
    sketch,
    texts,
)
from transforms.formats.xml.settings import MarkupSettings


def test_a_paragraph_that_is_one_link_is_kept_with_its_address():
    [block] = blocks('<p><a href="../b?x=1">Read the report</a></p>', url="https://e.test/a/p/")
    assert block.text == "Read the report"
    assert block.marks == (("link", 0, 15, "https://e.test/a/b?x=1"),)


def test_script_links_are_plain_text():
    [block] = blocks('<p><a href=" java\nscript:go()">Go</a> <a href="http://[">on</a></p>')
    assert [mark.href for mark in block.marks] == ["http://["]


def test_marks_keep_their_place_and_spaces():
    [block] = blocks("<p>Call <code>f(x)</code>, then<b> stop <i>now</i> </b>and un<b>do</b>.</p>")
    assert block.text == "Call f(x), then stop now and undo."
    assert marked(block) == [
        ("code", "f(x)"),
        ("strong", "stop now"),
        ("emphasis", "now"),
        ("strong", "do"),
    ]


def test_a_mark_around_blocks_covers_each():
    first, second = blocks("<i><p>One.</p><p>Two.</p></i>")
    assert marked(first) + marked(second) == [("emphasis", "One."), ("emphasis", "Two.")]


def test_styles_make_and_unmake_bold():
    [block] = blocks('<b style="font-weight:normal">a <span style="font-weight:700">b</span>.</b>')
    assert marked(block) == [("strong", "b")]


@pytest.mark.parametrize(
    "html",
    [
        "<pre>\n  if x:\n      <b>go</b>()\n\n  end\n</pre>",
        "<pre><code>  if x:<br>      go()<br><br>  end</code></pre>",
        "<pre><div>  if x:</div><div>      go()</div><div><br></div><div>  end</div></pre>",
    ],
)
def test_code_keeps_its_indentation(html):
    assert sketch(html) == ["code:   if x:\n      go()\n\n  end"]


def test_a_dropped_noscript_does_not_end_the_line():
    tree = parse_markup("<div>One <noscript>x</noscript> line</div>", "html", MarkupSettings())
    keep = [
        tag != "noscript" and text != "x" for tag, text in zip(tree.tags, tree.texts, strict=True)
    ]
    assert [b.text for b in build_outline(tree, keep, MarkupSettings()).blocks] == ["One line"]


def test_one_break_ends_a_line_and_two_end_a_paragraph():
    assert texts("<div><br>a<br>\n b <br> <br>c<br></div>") == ["a\nb", "c"]


MATHML = "<math><msup><mi>x</mi><mn>2</mn></msup></math>"
ANNOTATED = (
    "<math><semantics><msup><mi>x</mi><mn>2</mn></msup>"
    '<annotation encoding="application/x-tex">x^2</annotation></semantics></math>'
)


@pytest.mark.parametrize(
    "formula",
    [
        MATHML,
        ANNOTATED,
        '<math alttext="{\\displaystyle x^2}"><mi>y</mi></math>',
        f'<span class="katex"><span class="katex-mathml">{ANNOTATED}</span>'
        '<span class="katex-html" aria-hidden="true">x2</span></span>',
        f'<span class="MathJax_Preview">x2</span><span class="MathJax">x2{MATHML}</span>'
        '<script type="math/tex">x^2</script>',
        f"<mjx-container><mjx-math>x2</mjx-math><mjx-assistive-mml>{MATHML}</mjx-assistive-mml>"
        "</mjx-container>",
        f'<span class="mwe-math-element"><span style="display:none">{ANNOTATED}</span>'
        '<img class="mwe-math-fallback-image-inline" alt="x^2" src="f.svg"></span>',
        '<img class="latex" alt="x^2" src="f.png">',
    ],
)
def test_a_formula_appears_once(formula):
    [block] = blocks(f"<p>So {formula} grows.</p>")
    assert (block.text, marked(block)) == ("So x^2 grows.", [("math", "x^2")])


def test_mathml_without_tex_keeps_its_layout():
    fraction = "<mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><msqrt><mn>2</mn></msqrt></mfrac>"
    assert texts(f"<math>{fraction}</math>") == [r"\frac{a+b}{\sqrt{2}}"]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<ruby>漢<rp>(</rp><rt>かん</rt><rp>)</rp>字<rt>じ</rt></ruby>を読む", "漢字を読む"),
        ("日本語の\n   文章は<b>続き</b>\n<span>ます</span>。", "日本語の文章は続きます。"),
        ("第一章\u3000総則 と Beam\nの話", "第一章\u3000総則 と Beam の話"),
        ("한국어\n문장", "한국어 문장"),
        ("注１\n２件", "注１ ２件"),
        ("Silben\xadtren<wbr>nung&nbsp; hier\u200b", "Silbentrennung hier"),
        ("10<sup>3</sup> m<sup>2</sup>, 1<sup>st</sup>, cost<sup>a</sup>", "10^3 m2, 1st, cost^a"),
        ('<a href="/a">Sign in</a><a href="/b">Sign up</a>', "Sign in Sign up"),
        ("<span>Java</span><span>Script</span>", "JavaScript"),
        ("un<span hidden>seen</span>done", "undone"),
        ('Fine <img class="emoji" alt="🙂" src="s.png">', "Fine 🙂"),
    ],
)
def test_spacing(html, text):
    assert texts(f"<p>{html}</p>") == [text]


JAPANESE, CHINESE = "①髙橋さんの～", "朱镕基喆"


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (f'<meta charset="Shift_JIS"><p>{JAPANESE}'.encode("cp932"), JAPANESE),
        (f'<meta charset="gb2312"><p>{CHINESE}'.encode("gbk"), CHINESE),
        ("<p>Grüße, 世界".encode(), "Grüße, 世界"),
        ("<p>Grüße, 世界".encode("utf-16"), "Grüße, 世界"),
        (
            '<?xml version="1.0" encoding="iso-8859-1"?>\n'
            '<html xmlns="http://www.w3.org/1999/xhtml"><body><p>Grüße</p></body></html>'.encode(
                "latin-1"
            ),
            "Grüße",
        ),
    ],
)
def test_encodings(data, text):
    assert texts(data) == [text]


@pytest.mark.parametrize(
    "html",
    [
        "<font>" * 3000 + "<p>one<p>two",
        "<div>" * 9000 + "<p>one<p>two",
        "<p>one</p><script>" + "x" * 11_000_000 + "</script><p>two",
        '<p>one</p><p title="' + "x" * 11_000_000 + '">two',
        "<body><p>one</p></body></html><p>two",
        "<head><main>one</main><my-box>two</my-box></head>",
        "<p>o<wbr>ne</p><source><embed><p>two",
        "<h2>one</h3><p>two",
    ],
    ids=["font", "div", "script", "attribute", "after-end", "in-head", "void", "wrong-end"],
)
def test_broken_or_huge_markup_loses_no_text(html):
    assert texts(html) == ["one", "two"]
