import re
from itertools import count

from hypothesis import given, settings
from hypothesis import strategies as st

from schemas.nodes import TEXT
from tests.transforms.formats.reading import build_outline, outline, parse_markup
from transforms.formats.html.xpaths import XPaths
from transforms.formats.xml.settings import MarkupSettings
from transforms.markup.element_tree import element_tree, node_indexes

SETTINGS = MarkupSettings()
WORD = re.compile(r"word\d+x")
HTML_TAGS = """div p span b i a code h2 h3 ul ol li dl dt dd blockquote pre table tr td th o:p sup
details summary my-box button figure""".split()
XML_TAGS = "part name para b list item table tr td row entry pre value x:y".split()


def documents(tags, leaves):
    def element(children):
        parts = st.tuples(st.sampled_from(tags), st.lists(children, max_size=4))
        return parts.map(lambda part: f"<{part[0]}>{''.join(part[1])}</{part[0]}>")

    def numbered(parts):
        numbers = count()
        return re.sub("@", lambda _: f"word{next(numbers)}x", "".join(parts))

    nodes = st.recursive(st.sampled_from(["@", " @ ", "\n", *leaves]), element, max_leaves=25)
    return st.lists(nodes, max_size=5).map(numbered)


def words_of(block):
    cells = block.table.cells if block.table else []
    return WORD.findall(" ".join([block.text, *(cell.text for cell in cells)]))


def check(source, format, dropped):
    tree = parse_markup(source, format, SETTINGS)
    keep = [False] * len(tree.tags)
    for node in reversed(range(len(keep))):
        keep[node] |= tree.tags[node] in (TEXT, "img") and node not in dropped
        if node and keep[node]:
            keep[tree.parents[node]] = True
    kept = [
        w for text, flag in zip(tree.texts, keep, strict=True) if flag for w in WORD.findall(text)
    ]
    found = build_outline(tree, keep, SETTINGS).blocks
    assert [word for block in found for word in words_of(block)] == kept
    elements = element_tree(source, format)
    for block in found:
        [element] = elements.xpath(block.place.xpath)
        assert set(words_of(block)) <= set(WORD.findall("".join(element.itertext())))
        for mark in block.marks:
            assert 0 <= mark.start < mark.end <= len(block.text)
            assert not any(mark.start < m.start < mark.end < m.end for m in block.marks)


GRID = "<table><tr><td>@</td><td>@</td></tr><tr><td>@</td><td>@</td></tr></table>"
dropped_nodes = st.sets(st.integers(0, 60))


@settings(max_examples=300)
@given(documents(HTML_TAGS, ["<br>", "<hr>", '<img src="a.png">', GRID]), dropped_nodes)
def test_html_keeps_each_kept_word_once_in_order_at_its_xpath(html, dropped):
    check(html, "html", dropped)


@settings(max_examples=300)
@given(documents(XML_TAGS, ["<br/>", GRID]), dropped_nodes)
def test_xml_keeps_each_kept_word_once_in_order_at_its_xpath(xml, dropped):
    check(f'<root xmlns:x="urn:x">{xml}</root>', "xml", dropped)


def test_every_element_of_an_odd_page_resolves_and_maps_back():
    html = """<o:p @click="x" {a}b=1 class="k">a\x01</o:p><p>b</p><a"b>c</a"b><_o>d<é>e</é>
    <svg><g/></svg><p xmlns="urn:x">f"""
    tree, elements = parse_markup(html, "html", SETTINGS), element_tree(html, "html")
    indexes, xpaths = node_indexes(elements, tree), XPaths(tree)
    for element, node in indexes.items():
        assert elements.xpath(xpaths[node]) == [element]
    assert [tree.tags[indexes[e]] for e in elements.xpath("//*[@class='k']")] == ["o:p"]


def test_very_deep_lists_resolve():
    html = "<ul><li>x" * 2000
    found = outline(html).blocks
    assert len(found) == 2000
    assert [e.text for e in element_tree(html, "html").xpath(found[-1].place.xpath)] == ["x"]
