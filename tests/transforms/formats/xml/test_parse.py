import pytest

from schemas.errors import DocumentError
from tests.transforms.formats.reading import outline, texts
from transforms.markup.element_tree import element_tree


def test_undefined_entities_survive():
    xml = """<!DOCTYPE p SYSTEM "absent.dtd" [<!ENTITY own "ours &mdash; all">]>
    <p>&own; &eacute; &product.name; &lt; R&D &#233;&#1;<![CDATA[&nbsp;]]><!-- & --></p>"""
    assert texts(xml, "xml") == ["ours — all é [product.name] < R&D é &nbsp;"]


@pytest.mark.parametrize(
    "doctype",
    [
        '<!DOCTYPE p [<!ENTITY x SYSTEM "{text}">]>',
        '<!DOCTYPE p [<!-- <!ENTITY x "y"> --><!ENTITY x SYSTEM "{text}">]>',
        '<!DOCTYPE p SYSTEM "{dtd}">',
        '<!DOCTYPE p [<!ENTITY % more SYSTEM "{dtd}"> %more;]>',
        """<!DOCTYPE p [<!ENTITY % own "<!ELEMENT p ANY>"> %own; %absent;]>""",
    ],
)
def test_other_files_are_never_read(tmp_path, doctype):
    text, dtd = tmp_path / "other.txt", tmp_path / "other.dtd"
    text.write_text("outside")
    dtd.write_text('<!ENTITY x "outside"><!ATTLIST p lang CDATA "fr">')
    xml = doctype.format(text=text.as_uri(), dtd=dtd.as_uri()) + "<p>a &x; b &amp; c</p>"
    found = outline(xml, "xml")
    assert [block.text for block in found.blocks] == ["a [x] b & c"]
    assert found.metadata.language is None


NESTED = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("xml", "options", "reason"),
    [
        (f'<!DOCTYPE p [<!ENTITY e0 "ha">{NESTED}]><p>&e9;</p>', {}, "entity_expansion"),
        (
            f'<!DOCTYPE p [<!ENTITY e "{"a" * 50000}">]><p>{"&e;" * 9000}</p>',
            {},
            "entity_expansion",
        ),
        ('<!DOCTYPE p [<!ENTITY e "&e;">]><p>&e;</p>', {}, "entity_expansion"),
        ("<a><b>cut", {}, "malformed_xml"),
        ("<a>" + "<x:b/>" * 300 + "<b></a>", {}, "malformed_xml"),
        ("<a/><b>second</b>", {}, "malformed_xml"),
        ("", {}, "malformed_xml"),
        ("<a>" * 5000 + "</a>" * 5000, {}, "too_deep"),
        ("<a><b><c/></b></a>", {"max_depth": 2}, "too_deep"),
        ("<a><b/><b/><b/></a>", {"max_nodes": 3}, "too_many_nodes"),
    ],
    ids=range(10),
)
def test_refusals(xml, options, reason):
    with pytest.raises(DocumentError) as raised:
        outline(xml, "xml", **options)
    assert raised.value.reason == reason


@pytest.mark.parametrize(
    ("declared", "codec", "text"),
    [
        ("Shift_JIS", "cp932", "①日本語"),
        ("EUC-JP", "euc-jp", "日本語"),
        ("ISO-8859-1", "cp1252", "“Grüße”"),
        ("KOI8-R", "koi8-r", "Привет"),
        ("UTF-16", "utf-16", "日本語"),
        ("UTF-16", "utf-16-be", "日本語"),
        ("UTF-8", "utf-8-sig", "日本語"),
    ],
)
def test_declared_encodings(declared, codec, text):
    xml = f'<?xml version="1.0" encoding="{declared}"?>\r\n<p>{text}</p>'
    assert texts(xml.encode(codec), "xml") == [text]


def test_namespaces_and_undeclared_prefixes_resolve():
    xml = """\n<d xmlns="urn:d"><p>One.</p><!-- c --><m:p>Two &amp; a half.</m:p>
    <p xmlns="">Three.</p></d>"""
    found, elements = outline(xml, "xml").blocks, element_tree(xml, "xml")
    assert [elements.xpath(block.place.xpath)[0].text for block in found] == [
        "One.",
        "Two & a half.",
        "Three.",
    ]


def test_deep_xml():
    assert texts("<a>" * 1500 + "<p>Deep.</p>" + "</a>" * 1500, "xml") == ["Deep."]
