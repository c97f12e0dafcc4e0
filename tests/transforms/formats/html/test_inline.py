import pytest

from tests.transforms.formats.reading import blocks, convert, sketch, texts


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("On <del>Monday</del> <ins>Friday</ins>", "On ~~Monday~~ Friday"),
        ('<span style="text-decoration: line-through">£18</span> £12', "~~£18~~ £12"),
        ('<span class="line-through">£18</span> £12', "~~£18~~ £12"),
        ('<p style="text-decoration-line:line-through">Sold</p>', "~~Sold~~"),
        ("17<sub>8</sub> and H<sub>2</sub>O", "17<sub>8</sub> and H<sub>2</sub>O"),
        ("The 2<sup>nd</sup> Tea<sup>®</sup>", "The 2nd Tea®"),
        ('Tea<sup><a href="#cite_note-1">[1]</a></sup>.', "Tea[1]."),
        ('Tea<a href="#n1"><sup>1</sup></a>.', "Tea[1]."),
        ('Tea<sup><a href="#n1">1</a>,<a href="#n2">2</a></sup>.', "Tea[1],[2]."),
        ('Tea [<a href="#r1">1</a>, <a href="#r2">2</a>].', "Tea [1, 2]."),
        ('A note. <a href="#ref1">↩︎</a>', "A note."),
        ('<h2>Tea <a href="#tea">#</a></h2>', "## Tea"),
        ('See step <a href="#step2">2</a>', "See step [2](#step2)"),
        ('The <a href="#hash">#</a> sign', "The [#](#hash) sign"),
        ("<b>Hot</b><b> te</b><b>a</b>", "**Hot** **tea**"),
        ('Press <img src="gear.png" width=16 alt="Settings"> to go on', "Press Settings to go on"),
    ],
)
def test_markdown(html, markdown):
    assert convert(f"<div>{html}</div>").markdown == markdown


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("17<sub>8</sub> CO<sub>2</sub> V<sub>max</sub> log<sub>2</sub>8", "17_8 CO2 V_max log2 8"),
        ("survey<sup>12</sup> in 2020.<sup>3</sup>", "survey^12 in 2020.^3"),
        ('10<span style="vertical-align: super">-4</span>', "10^-4"),
        ("M<sup>me</sup> XIX<sup>e</sup> 5 km<sup>2</sup>", "Mme XIXe 5 km2"),
        ("Tea<sub>" + "small print " * 3 + "</sub>", "Teasmall print small print small print"),
    ],
)
def test_raised_and_lowered_text_changes_no_word_or_number(html, text):
    assert texts(html) == [text]


def test_task_lists():
    page = """<ul><li><input type=checkbox checked disabled> Scrub
    <li><p><label><input type=checkbox>Level</label><li data-checked="true">Paint
    <li><input type=checkbox class="menu-toggle">More</ul><p><input type=checkbox checked>Agreed"""
    assert convert(page).markdown == "- [x] Scrub\n- [ ] Level\n- [x] Paint\n- More\n\n[x] Agreed"


def test_a_picture_gives_its_address_to_its_placeholder():
    [block] = blocks("""<picture><source srcset="/a.webp 1x, /big.webp 2x">
    <img src="data:image/gif;base64,R0lG" alt="A gauge"></picture>""")
    assert block.figure.src == "/big.webp"


@pytest.mark.parametrize(
    ("attributes", "is_figure"),
    [
        ('src="/a.gif" width=1 height=1', False),
        ('src="/a.gif" width=0 height=0', False),
        ('src="/a.gif" style="width:1px;height:1px"', False),
        ('src="https://e.test/tr?id=7&ev=PageView"', False),
        ('src="https://pixel.e.test/a/7"', False),
        ('src="/a.jpg" width=0 height=0 style="width:100%;height:auto"', True),
        ('src="/a.jpg" style="border-width:1px;max-width:40px"', True),
        ('data-src="/a.jpg" width=1 height=1', True),
        ('src="/photos/track?id=7" alt="The track"', True),
    ],
)
def test_tracking_pixels_are_no_figures(attributes, is_figure):
    assert bool(blocks(f"<img {attributes}>")) == is_figure


@pytest.mark.parametrize("line", ["<b>Getting started{}</b>", "{}<b>Getting started</b>"])
@pytest.mark.parametrize("emoji", ["🚀", "⚠️", "1️⃣"])
def test_an_emoji_does_not_unmake_a_heading(line, emoji):
    assert blocks(f"<p>{line.format(f' {emoji} ')}<br>Boil it.</p>")[0].kind == "heading"


@pytest.mark.parametrize("line", ["1. Boil the water 🚀", "<b>It is done. 🚀</b>", "<b>🚀</b>"])
def test_an_emoji_does_not_make_a_heading(line):
    assert blocks(f"<p>{line}</p><p>Then pour.</p>")[0].kind == "paragraph"


def test_typed_bullets_and_labels_join_their_text():
    html = """<table><tr><td>•<td>Rain</table><p>●Snow</p><table><tr><td>(1)<td>Melted.</table>
    <p>(2)</p><p>Alone.</p><aside><span>[3]</span><p>Frozen.</p></aside>"""
    assert sketch(html) == ["- Rain", "- Snow", "(1) Melted.", "(2)", "Alone.", "[3] Frozen."]
