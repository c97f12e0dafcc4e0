from datetime import date
from pathlib import Path

import pytest

import transforms
from schemas.errors import UsageError
from schemas.outline import Metadata
from tests.transforms.formats.reading import blocks, cells, outline, sketch

EXAMPLES = Path(__file__).parents[4] / "examples"


def test_jats():
    xml = """<article xml:lang="en"><front><journal-meta><issn>1</issn></journal-meta><article-meta>
    <article-id>9</article-id><title-group><article-title>Dry <italic>soil</italic></article-title>
    </title-group><contrib-group><contrib contrib-type="author"><name><surname>Lab</surname>
    <given-names>Soil</given-names></name></contrib><contrib contrib-type="editor"><name>
    <surname>Desk</surname></name></contrib></contrib-group><pub-date pub-type="epub"><day>2</day>
    <month>3</month><year>2021</year></pub-date><abstract><sec><title>Aim</title><p>Short.</p></sec>
    </abstract><kwd-group><kwd>soil</kwd><kwd>rain</kwd></kwd-group></article-meta></front>
    <body><p>Lead<fn><p>A note.</p></fn> text.</p><sec><label>1</label><title>Method</title>
    <p>Let <inline-formula><alternatives><mml:math><mml:mi>y</mml:mi></mml:math>
    <tex-math>\\begin{document}$x$\\end{document}</tex-math></alternatives></inline-formula> be.</p>
    <fig><label>Fig 1</label><caption><title>Plot.</title><p>From above.</p></caption>
    <graphic xlink:href="f1.png"/></fig><table-wrap><label>Table 1</label><table><tr><td>a</td></tr>
    </table><table-wrap-foot><p>Foot.</p></table-wrap-foot></table-wrap></sec></body>
    <back><ref-list>
    <ref><label>1.</label><element-citation><source>Soils</source><year>2001</year>
    </element-citation></ref></ref-list></back></article>"""
    assert sketch(xml, "xml") == [
        *["# Dry soil", "term: Abstract", "  term: Aim", "    Short.", "- Keywords: soil, rain"],
        *["Lead text.", "A note.", "## 1 Method", "Let x be.", "figure: Fig 1 Plot. From above."],
        *["table: Table 1", "Foot.", "## References", "1. Soils 2001"],
    ]
    assert outline(xml, "xml").metadata == Metadata("Dry soil", "Soil Lab", date(2021, 3, 2), "en")


def test_docbook():
    xml = """<book xmlns="http://docbook.org/ns/docbook"><info><title>Pumps</title><author>
    <orgname>Works</orgname></author><pubdate>2020-02-03</pubdate></info><chapter><title>Use</title>
    <para>Run <command>pump</command><indexterm><primary>x</primary></indexterm>:<screen>  a
  b</screen>then wait.</para><warning><para>Hot.</para></warning><variablelist><varlistentry>
    <term>-v</term><listitem><para>Talk.</para></listitem></varlistentry></variablelist>
    <procedure><step><para>Open.</para></step></procedure><figure><title>Valve</title><mediaobject>
    <imageobject><imagedata fileref="v.png"/></imageobject></mediaobject></figure>
    <section>&title.notes;<para>None.</para></section></chapter></book>"""
    assert sketch(xml, "xml") == [
        *["# Pumps", "## Use", "Run pump:", "code:   a\n  b", "then wait.", "term: Warning"],
        *[
            "  Hot.",
            "term: -v",
            "  Talk.",
            "1. Open.",
            "figure: Valve",
            "### [title.notes]",
            "None.",
        ],
    ]
    assert outline(xml, "xml").metadata == Metadata("Pumps", "Works", date(2020, 2, 3))


def test_cals_spans():
    xml = """<sect1><table><title>Sizes</title><tgroup cols="3"><colspec colname="a"/>
    <colspec colname="b"/><colspec colname="c"/><spanspec spanname="bc" namest="b" nameend="c"/>
    <thead><row><entry morerows="1">Part</entry><entry spanname="bc">Size</entry></row>
    <row><entry>W</entry><entry>H</entry></row></thead><tbody><row><entry namest="a" nameend="b">
    <para>Lid</para></entry><entry>2</entry></row><row><entry colname="c">3</entry></row></tbody>
    </tgroup></table></sect1>"""
    assert cells(xml, "xml") == [
        *[(0, 0, "Part", 2, 1), (0, 1, "Size", 1, 2), (1, 1, "W", 1, 1), (1, 2, "H", 1, 1)],
        *[(2, 0, "Lid", 1, 2), (2, 2, "2", 1, 1), (3, 2, "3", 1, 1)],
    ]
    [block] = blocks(xml, "xml")
    assert (block.text, block.place.xpath) == ("Sizes", "/sect1/table")
    assert [cell.text for cell in block.table.cells if cell.is_header] == ["Part", "Size", "W", "H"]


def test_tei():
    xml = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>Play
    </title><author>Anonymous</author></titleStmt></fileDesc></teiHeader><text xml:lang="en"><body>
    <div><head>Act I</head><sp><speaker>King</speaker><l>Come <choice><sic>hear</sic>
    <corr>here</corr></choice>,</l><l>and sit.</l></sp>
    <p>Af<lb break="no"/>ter<note>Late.</note>.</p>
    <table><head>Cast</head><row role="label"><cell cols="2">Role</cell></row><row><cell>King</cell>
    <cell>old</cell></row></table></div></body></text></TEI>"""
    assert sketch(xml, "xml") == [
        "# Act I",
        "King Come here,\nand sit.",
        "After.",
        "Late.",
        "table: Cast",
    ]
    assert cells(xml, "xml")[0] == (0, 0, "Role", 1, 2)
    assert outline(xml, "xml").metadata == Metadata("Play", "Anonymous", None, "en")


def test_dita():
    xml = """<task id="t"><title>Fit <keyword keyref="product"/></title>
    <prolog><author>Works</author>
    </prolog><taskbody><prereq>Power off.</prereq>
    <steps><step><cmd>Open it.</cmd><info>Gently.</info>
    </step><step><cmd>Press <uicontrol>Go</uicontrol>.</cmd></step></steps></taskbody></task>"""
    assert sketch(xml, "xml") == [
        *["# Fit [product]", "term: Before you begin", "  Power off."],
        *["1. Open it.", "  Gently.", "2. Press Go."],
    ]


def test_rss_with_html_in_its_items():
    xml = """<rss xmlns:c="urn:c"><channel><title>Port</title><language>en-us</language><ttl>5</ttl>
    <item><description>It is &lt;b&gt;open&lt;/b&gt; again to all ships…</description>
    <title>Lock</title>
    <pubDate>4 May 2021</pubDate><c:encoded><![CDATA[<p>It is open again to all ships today.</p>
    <h1>Hours</h1><ul><li>Noon</ul><script>x()</script>]]></c:encoded></item>
    <item><description>Fish &amp;amp; chips.</description></item></channel></rss>"""
    assert sketch(xml, "xml") == [
        *["# Port", "## Lock", "- Published: 4 May 2021", "It is open again to all ships today."],
        *["### Hours", "- Noon", "## Untitled", "Fish & chips."],
    ]
    assert blocks(xml, "xml")[3].place.xpath == "/rss/channel/item[1]/*[4]"
    assert outline(xml, "xml").metadata == Metadata("Port", language="en-US")


def test_rss_1_items_stand_under_their_channel():
    xml = """<RDF><channel><title>Port</title></channel>
    <item><title>R&amp;D &amp;#8211; locks</title>
    <description>Open.</description><guid>7</guid><depth>4 m</depth></item></RDF>"""
    assert sketch(xml, "xml") == ["# Port", "## R&D – locks", "Open.", "- depth: 4 m"]


def test_atom():
    xml = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Port</title><id>1</id><entry>
    <title type="html">A &lt;i>new&lt;/i> lock</title><author><name>Desk</name><uri>u</uri></author>
    <summary>1 &lt; 2</summary><content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">
    <p>One <b>more</b>.</p><p>Two.</p></div></content></entry></feed>"""
    assert sketch(xml, "xml") == [
        "# Port",
        "## A new lock",
        "- Author: Desk",
        "1 < 2",
        "One more.",
        "Two.",
    ]


def test_japanese_law():
    xml = """<Law Era="Reiwa" Year="02" PromulgateMonth="04" PromulgateDay="01" Lang="ja"><LawBody>
    <LawTitle>見本法</LawTitle><TOC><TOCLabel>目次</TOCLabel></TOC><MainProvision><Article>
    <ArticleCaption>（定義）</ArticleCaption><ArticleTitle>第一条</ArticleTitle><Paragraph>
    <ParagraphNum>２</ParagraphNum><ParagraphSentence><Sentence>次のとおり。</Sentence>
    <Sentence>ただし、<Ruby>堰<Rt>せき</Rt></Ruby>を除く。</Sentence></ParagraphSentence><Item>
    <ItemTitle>一</ItemTitle><ItemSentence><Column><Sentence>川</Sentence></Column><Column>
    <Sentence>水の流れ</Sentence></Column></ItemSentence><Subitem1><Subitem1Title>イ</Subitem1Title>
    <Subitem1Sentence><Sentence>支流</Sentence></Subitem1Sentence></Subitem1></Item></Paragraph>
    </Article></MainProvision></LawBody></Law>"""
    assert sketch(xml, "xml") == [
        *["# 見本法", "## （定義） 第一条", "２ 次のとおり。ただし、堰を除く。"],
        *["一 川 水の流れ", "  イ 支流"],
    ]
    assert outline(xml, "xml").metadata == Metadata("見本法", None, date(2020, 4, 1), "ja")


def test_a_container_with_a_title_like_first_child_is_a_section():
    xml = """<Manual><Title>Kiln</Title><unit><name>Firing</name><text>Heat <k>slowly</k>.</text>
    <step><StepHeading>Cooling</StepHeading><hours>12</hours></step></unit>
    <unit title="Glaze"><text>Dip it.</text></unit></Manual>"""
    assert sketch(xml, "xml") == [
        *[
            "# Kiln",
            "## Firing",
            "Heat slowly.",
            "### Cooling",
            "- hours: 12",
            "## Glaze",
            "Dip it.",
        ]
    ]


def test_unknown_neighbours_in_a_line_stay_apart():
    xml = "<p>See <who><first>Ash</first><last>Tree</last></who>, H<low>2</low>O.</p>"
    assert sketch(xml, "xml") == ["See Ash Tree, H2O."]


def test_flat_records_are_a_table():
    xml = """<stock><part id="1"><price unit="EUR">5</price></part>
    <part id="2"><price unit="USD">7</price></part></stock>"""
    assert [cell[2] for cell in cells(xml, "xml")] == "id,price,price unit,1,5,EUR,2,7,USD".split(
        ","
    )


def test_nested_records_keep_their_names():
    xml = """<orders><order no="7"><total currency="EUR">9</total>
    <address><city>Ulm</city></address>
    <gift wrap="red"/></order></orders>"""
    assert sketch(xml, "xml") == [
        *["term: order", "  - no: 7", "  - total: 9 (currency: EUR)", "  term: address"],
        *["    - city: Ulm", "  - gift: wrap: red"],
    ]


def mappings(tmp_path, toml):
    path = tmp_path / "mappings.toml"
    path.write_text(toml, encoding="utf-8-sig")
    return {"xml_mappings": str(path)}


def test_a_user_adds_a_vocabulary_and_extends_a_shipped_one(tmp_path):
    options = mappings(
        tmp_path,
        """
        [memo]
        match = "memo"
        elements = { title = "re", skip = ["x[@kind=draft]"], item = "todo/x" }
        metadata = { author = "/memo/@from" }
        [docbook.elements]
        skip = "para[@role=internal]"
        block = "remark"
        """,
    )
    memo = '<memo from="Desk"><re>Keys</re><todo><x>Cut</x><x kind="draft">No</x></todo></memo>'
    assert sketch(memo, "xml", **options) == ["# Keys", "- Cut"]
    assert outline(memo, "xml", **options).metadata.author == "Desk"
    docbook = '<sect1><para role="internal">No.</para><remark>Yes.</remark></sect1>'
    assert (sketch(docbook, "xml"), sketch(docbook, "xml", **options)) == (["No."], ["Yes."])


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("[memo", "TOML"),
        ("memo = 1", "must be a table"),
        ("[memo]", "needs match"),
        ("[jats.elements]\nheadings = 'a'", "jats.elements.headings is not one of"),
        ("[jats.elements]\nskip = 'a//b'", "not a selector"),
        ("[jats.elements]\nskip = 3", "list of strings"),
    ],
)
def test_a_wrong_mapping_names_its_fault(tmp_path, toml, message):
    with pytest.raises(UsageError, match=message):
        outline("<a/>", "xml", **mappings(tmp_path, toml))


def test_the_examples():
    manual = outline((EXAMPLES / "gauge-service.xml").read_bytes(), "xml")
    assert manual.metadata.title == "Servicing a rain gauge"
    assert [block.text for block in manual.blocks if block.table] == ["Table 1. Service intervals"]
    assert "## Gauge 4 is back in service" in sketch(
        (EXAMPLES / "station-feed.xml").read_bytes(), "xml"
    )


def test_subscripts_struck_text_and_the_language_of_code_reach_markdown():
    struck = '<emphasis role="strikethrough">old</emphasis>'
    code = '<programlisting language="python">go()</programlisting>'
    xml = f"<sect1><title>T</title><para>17<subscript>8</subscript> {struck}</para>{code}</sect1>"
    result = transforms.extract(xml)
    assert "178" not in result.text
    assert "~~old~~" in result.markdown and "```python\ngo()" in result.markdown
