"""GitHub's own parser must read from the Markdown what the outline holds."""

import cmarkgfm
from cmarkgfm.cmark import Options
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

from schemas.outline import TICKED, UNTICKED, Block, Mark, Outline
from schemas.place import Place
from schemas.table import Cell, Table

BITS = [
    *"\\`*_[]()<>&#!|~-+=:.$ \nabx1é",
    "amp;",
    "~~",
    "<b>",
    "](x)",
    "1. ",
    "]: ",
    "[x] ",
    "[^1]",
]
TEXTS = st.lists(st.sampled_from(BITS), min_size=1, max_size=6).map("".join).map(str.strip)
TAGS = {"strong": "strong", "emphasis": "em", "code": "code", "link": "a"}
TAGS |= {"strikethrough": "del", "subscript": "sub", "superscript": "sup"}
# Emphasis may be given up where Markdown cannot express it; these may not.
MEANINGFUL = ("link", "strikethrough", "superscript")


@st.composite
def marked_texts(draw, kinds=tuple(TAGS)):
    text, marks = "", []
    for _ in range(draw(st.integers(1, 3))):
        stretch = draw(TEXTS.filter(bool))
        text += draw(st.sampled_from(["", " "])) if text else ""
        chosen = draw(st.lists(st.sampled_from(kinds), max_size=2, unique=True))
        for kind in sorted(chosen, key=lambda kind: kind in ("code", "math")):
            if kind != "subscript" or stretch[0] != "_":
                marks.append(Mark(kind, len(text), len(text) + len(stretch), "/to"))
        text += stretch
    return text, tuple(marks)


@st.composite
def outlines(draw):
    blocks, deepest = [], 0
    for _ in range(draw(st.integers(1, 5))):
        kind = draw(st.sampled_from(["paragraph", "heading", "item", "item", "code"]))
        text, marks = draw(marked_texts())
        depth = 0 if kind == "heading" else draw(st.integers(0, deepest))
        block = Block(kind, text, "p", Place(), level=2, depth=depth, marks=marks)
        if kind == "item":
            block.marker = draw(st.sampled_from(["", "1.", "7.", TICKED, UNTICKED]))
        elif kind == "code":
            block.marks, block.language = (), draw(st.sampled_from(["", "c++"]))
        blocks.append(block)
        deepest = depth + (kind == "item")
    return Outline(blocks)


def render(markdown):
    options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
    extensions = ["table", "strikethrough", "tasklist"]
    page = cmarkgfm.markdown_to_html_with_extensions(markdown, options, extensions)
    return html.fragment_fromstring(page, create_parent=True)


def squeezed(text):
    return "".join(text.split())


def check_marks(page, texts, markdown):
    for kind, tag in TAGS.items():
        found = squeezed("".join(page.xpath(f".//{tag}[not(parent::pre)]//text()")))
        wanted = squeezed(
            "".join(t[m.start : m.end] for t, marks in texts for m in marks if m.kind == kind)
        )
        assert found == wanted if kind in MEANINGFUL else len(found) <= len(wanted), markdown
    assert set(page.xpath(".//@href | .//@src")) <= {"/to"}


@settings(max_examples=250, derandomize=True, deadline=None)
@given(outlines())
def test_blocks(convert, outline):
    blocks, markdown = outline.blocks, convert(outline).markdown
    page = render(markdown)
    assert squeezed(page.text_content()) == squeezed("".join(b.text for b in blocks)), markdown
    items = [block for block in blocks if block.kind == "item"]
    assert [len(li.xpath("ancestor::li")) for li in page.iter("li")] == [b.depth for b in items]
    tasks = [item for item in items if item.marker in (TICKED, UNTICKED)]
    for box, task in zip(page.iter("input"), tasks, strict=True):
        # The parser ticks a box for an "[x]" anywhere on its line.
        assert box.checked == (task.marker == TICKED) or "x" in task.text
    assert len(page.findall(".//h2")) == sum(block.kind == "heading" for block in blocks)
    assert [(squeezed(c.text), c.get("class", "")[9:]) for c in page.iterfind(".//pre/code")] == [
        (squeezed(block.text), block.language) for block in blocks if block.kind == "code"
    ]
    check_marks(page, [(block.text, block.marks) for block in blocks], markdown)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(marked_texts(), min_size=2, max_size=2))
def test_cells(convert, texts):
    cells = [Cell(0, col, name, is_header=True) for col, name in enumerate(["Name", "Value"])]
    cells += [Cell(1, col, text, marks=marks) for col, (text, marks) in enumerate(texts)]
    markdown = convert(Outline([Block("table", "", "table", Place(), table=Table(cells))])).markdown
    page = render(markdown)
    found = [squeezed(cell.text_content()) for cell in page.iter("td")]
    assert found == [squeezed(text) for text, _ in texts], markdown
    check_marks(page, texts, markdown)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(marked_texts(["math"]))
def test_tex_never_becomes_a_link_or_a_tag(convert, marked):
    block = Block("paragraph", marked[0], "p", Place(), marks=marked[1])
    markdown = convert(Outline([block])).markdown
    tags = {element.tag for element in render(markdown).iterdescendants()}
    assert tags <= {"p", "br", "em", "strong", "del"}, markdown
