import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html
from markdown_it import MarkdownIt

from schemas.outline import Block, Mark, Outline
from schemas.place import Place
from schemas.table import Cell, Table

RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
BITS = [*"\\`*_[]()<>&#!|~-+=:. \nab1", "amp;", "~~~", "<b>", "](x)", "1. ", "]: "]
TEXTS = (
    st.lists(st.sampled_from(BITS), min_size=1, max_size=10)
    .map("".join)
    .map(str.strip)
    .filter(bool)
)


def test_a_page(convert):
    result = convert("""<h1>Tea</h1><p>Use <b>hot</b> water, <code>t &lt; 100</code>;
    <a href="https://example.org/a (b)">more</a>.</p>
    <ol start=3><li>Boil<ul><li>gently</li></ul></li><li>Pour</li></ol>
    <blockquote><p>Enjoy</p></blockquote><pre>if a:\n    ```</pre>""")
    assert result.markdown == (
        "# Tea\n\nUse **hot** water, `t < 100`; [more](https://example.org/a%20%28b%29).\n\n"
        "3. Boil\n   - gently\n4. Pour\n\n> Enjoy\n\n````\nif a:\n    ```\n````"
    )
    assert result.text == (
        "Tea\n\nUse hot water, t < 100; more.\n\n"
        "3. Boil\ngently\n4. Pour\n\nEnjoy\n\nif a:\n    ```"
    )
    assert result.word_count == 17


@pytest.mark.parametrize(
    "text", ["2 * 3 < 7 & snake_case [1] (p<0.05) at #1", r"C:\Users\me", "3.5 kg", "-5 C"]
)
def test_ordinary_prose_has_no_backslashes(convert, text):
    assert convert(Outline([Block("paragraph", text, "p", Place())])).markdown == text


@pytest.mark.parametrize(
    "href", ["javascript:alert(1)", " JaVa\tScript:x", "data:text/html,x", "web+run:x"]
)
def test_links_that_could_run_a_script_are_text(convert, href):
    block = Block("paragraph", "go", "p", Place(), marks=(Mark("link", 0, 2, href),))
    assert convert(Outline([block])).markdown == "go"


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(TEXTS, st.sampled_from(["", "", "strong", "emphasis", "code", "link"])),
        min_size=1,
        max_size=3,
    ),
    st.sampled_from(["paragraph", "heading", "item", "table"]),
)
def test_source_text_stays_text(convert, stretches, kind):
    text, marks = "", []
    for stretch, mark in stretches:
        if mark:
            marks.append(Mark(mark, len(text), len(text) + len(stretch), "/to"))
        text += stretch
    block = Block(kind, text, "p", Place(), level=2, marks=tuple(marks))
    if kind == "table":
        block = Block(kind, "", "table", Place(), table=Table([Cell(0, 0, text)]))
    markdown = convert(Outline([block])).markdown
    page = html.fragment_fromstring(RENDERER.render(markdown), create_parent=True)
    assert "".join(page.text_content().split()) == "".join(text.split()), markdown
    assert {link.get("href") for link in page.iter("a")} <= {"/to"}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<h2>Water</h2><p>Boil it.</p>", "# Tea \\*time\\*\n\n## Water\n\nBoil it."),
        ("<p>Drinks</p><h1>On tea</h1><p>Boil it.</p>", "Drinks\n\n# On tea\n\nBoil it."),
        ("<h2>Tea *time*</h2><p>Boil it.</p>", "## Tea \\*time\\*\n\nBoil it."),
        ("<p>A</p>" * 9 + "<h1>Tea *time*</h1>", "A\n\n" * 9 + "# Tea \\*time\\*"),
        ("", ""),
    ],
)
def test_the_title_heads_the_markdown_once(convert, body, expected):
    assert convert(f"<title>Tea *time*</title>{body}").markdown == expected


@pytest.mark.parametrize(
    ("text", "marks", "expected"),
    [
        ("10^3 H2O", [("superscript", 2, 4), ("subscript", 6, 7)], "10<sup>3</sup> H<sub>2</sub>O"),
        ("was £18 £12", [("strikethrough", 4, 7)], "was ~~£18~~ £12"),
        ("was£18", [("strikethrough", 3, 6)], "was<del>£18</del>"),
        (r"So \min_{w} a<b", [("math", 3, 15)], r"So $\min_{w} a< b$"),
        (r"x_1 * y_2", [("math", 0, 9)], "$$x_1 * y_2$$"),
        ("5~10 or 20~30", [], r"5\~10 or 20\~30"),
    ],
)
def test_marks(convert, text, marks, expected):
    block = Block("paragraph", text, "p", Place(), marks=tuple(Mark(*mark) for mark in marks))
    assert convert(Outline([block])).markdown == expected


def test_struck_text_is_not_live_in_plain_text(convert):
    block = Block("paragraph", "was 18 12", "p", Place(), marks=(Mark("strikethrough", 4, 6),))
    assert convert(Outline([block])).text == "was ~~18~~ 12"


@pytest.mark.parametrize(("language", "fence"), [("c++", "```c++"), ("a`\nb", "```")])
def test_a_fence_names_its_language(convert, language, fence):
    block = Block("code", "x", "pre", Place(), language=language)
    assert convert(Outline([block])).markdown == f"{fence}\nx\n```"


def test_links_and_images_can_be_dropped(convert):
    page = """<p>See <a href=/tea><b>tea</b></a>.</p>
    <figure><img src=pot.jpg alt=Pot><figcaption>A pot</figcaption></figure>"""
    assert convert(page, links="drop").markdown == "See **tea**.\n\n![Pot](pot.jpg)\n\nA pot"
    assert convert(page, images="drop").markdown == "See [**tea**](/tea).\n\nA pot"
