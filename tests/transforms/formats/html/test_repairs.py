import pytest

import transforms

XHTML = '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml">{}</html>'


def text(page, **options):
    return transforms.extract(page, content="all", **options).text.split()


@pytest.mark.parametrize("frame", [XHTML, "<!doctype html><html>{}</html>"])
@pytest.mark.parametrize(
    "empty",
    [
        '<script src="a/b.js"/>',
        "<title/>",
        '<iframe src="x" />',
        "<textarea/>",
        "<style/>",
        "<SCRIPT/>",
    ],
)
def test_an_element_that_closes_itself_does_not_end_the_page(frame, empty):
    page = f"<head>{empty}</head><body><p>one</p>{empty}<p>two</p></body>"
    assert text(frame.format(page)) == ["one", "two"]


def test_xhtml_keeps_what_follows_any_empty_element_and_its_cdata():
    body = '<p>one<br/>two</p><div hidden="hidden"/><video/><p><![CDATA[a<b]]></p>'
    assert text(XHTML.format(f"<body>{body}</body>")) == ["one", "two", "a<b"]


def test_tags_inside_a_script_stay_there():
    script = "<script>write('<script src=\"x\"/>'); secret()</script>"
    assert text(XHTML.format(f"<body>{script}<p>one</p></body>")) == ["one"]


def test_only_visibility_itself_hides():
    page = '<p style="backface-visibility:hidden">one</p><p style="visibility:hidden">two</p>'
    assert text(page + "<p>three and more words</p>") == ["one", "three", "and", "more", "words"]


def test_a_declarative_shadow_root_is_shown_and_other_templates_are_not():
    inner = "<style>p{}</style><p>one</p><template><p>never</p></template><p>two</p>"
    page = f'<body><my-card><template shadowrootmode="open">{inner}</template></my-card><p>three'
    assert text(page) == ["one", "two", "three"]


@pytest.mark.parametrize("closed_late", [False, True])
@pytest.mark.parametrize("tag", ["font", "B"])
def test_unclosed_formatting_is_not_copied_into_every_paragraph(tag, closed_late):
    page = "".join(f"<p><{tag} color='#{n:06x}'>word{n}" for n in range(1000))
    page += f"</{tag}>" * 1000 * closed_late
    assert text(page, max_nodes=25_000) == [f"word{n}" for n in range(1000)]


def test_formatting_that_is_closed_late_or_at_once_keeps_its_attributes():
    struck = '<p><font style="text-decoration:line-through">old{}</font></p>'
    page = "".join(struck.format(inner) for inner in ("", "<br>") for _ in range(600))
    assert transforms.extract(page, content="all").markdown.count("~~old~~") == 1200
