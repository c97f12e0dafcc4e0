import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from schemas.plan import FileSlice
from transforms import Settings
from transforms.sources import xml_records
from transforms.stages import convert

FILLER = "The tide turned at noon. " * 20
PUBMED = """<PubmedArticle><MedlineCitation><PMID>{0}</PMID><Article><Journal><JournalIssue>
<PubDate><Year>2019</Year><Month>Mar</Month><Day>12</Day></PubDate></JournalIssue></Journal>
<ArticleTitle>Study {0}</ArticleTitle><Abstract><AbstractText>{1}</AbstractText></Abstract>
<AuthorList><Author><LastName>Second</LastName><ForeName>First</ForeName></Author></AuthorList>
</Article></MedlineCitation></PubmedArticle>"""


@pytest.fixture(autouse=True, scope="module")
def small_files_are_large():
    with pytest.MonkeyPatch.context() as patch:
        for name, size in [("LARGE_BYTES", 20_000), ("_CHUNK_BYTES", 777), ("_ROWS_BYTES", 4000)]:
            patch.setattr(xml_records, name, size)
        yield


def documents(xml, **options):
    stream = io.BytesIO(xml.encode())
    assert xml_records.is_record_set(stream, "a.xml")
    return list(xml_records.read_xml_records(stream, FileSlice("/a.xml"), Settings(**options)))


def articles(count):
    body = "".join(PUBMED.format(number, FILLER) for number in range(count))
    return f'<!DOCTYPE PubmedArticleSet SYSTEM "x.dtd"><PubmedArticleSet>{body}</PubmedArticleSet>'


def test_each_article_is_a_document_with_its_own_metadata():
    rows = [result.document for result in convert(documents(articles(40)), Settings())]
    assert [(row["record"], row["title"]) for row in rows] == [
        (str(number), f"Study {number}") for number in range(40)
    ]
    assert (rows[7]["author"], str(rows[7]["published"])) == ("First Second", "2019-03-12")
    assert FILLER.strip() in rows[7]["text"]


def test_a_faulty_record_and_a_cut_end_cost_only_themselves():
    xml = articles(40).replace("Study 3<", "Study <i>3<")[:-100]
    results = convert(documents(xml), Settings())
    assert [number for number, each in enumerate(results) if each.error] == [3, 39]


def test_a_feed_gives_its_head_and_then_its_items():
    item = "<item><title>Item {}</title><description>{}</description></item>"
    items = "".join(item.format(number, FILLER) for number in range(50))
    feed = f"<rss><channel><title>News</title><link>x</link>{items}</channel></rss>"
    titles = [result.title for result in convert(documents(feed), Settings())]
    assert titles == ["News", *(f"Item {number}" for number in range(50))]


def test_small_records_are_the_rows_of_tables():
    rows = "".join(f'<row id="{number}" name="n{number}"/>' for number in range(1000))
    results = convert(documents(f"<rows>{rows}</rows>"), Settings())
    cells = [cell["text"] for each in results for cell in each.tables[0]["cells"] if cell["row"]]
    assert cells[::2] == list(map(str, range(1000))) and 1 < len(results) < 10


@pytest.mark.parametrize(
    "xml",
    [
        "<set_of><a>x</a></set_of>",
        f"<book>{f'<chapter><p>{FILLER}</p></chapter>' * 50}</book>",
        f"<a><b><c>{f'<p>{FILLER}</p>' * 50}</c></b></a>",
    ],
    ids=["small", "book", "deep"],
)
def test_other_files_stay_whole(xml):
    assert not xml_records.is_record_set(io.BytesIO(xml.encode()), "a.xml")


ODD = [
    "<r><r>w{}</r></r>",
    "<r a='>'><![CDATA[</r>w{}]]></r>",
    "<!-- <r> --><other>w{}</other>",
    "</g>w{}<g n='2'>",
    "<r/><?pi <r>?><rr><x/>w{}</rr>",
    "w{}",
]


@given(st.lists(st.sampled_from(ODD), max_size=12))
def test_every_word_is_in_one_well_formed_document(odd):
    parts = [f"<r><p>w{{}} {FILLER}</p></r>"] * 45 + odd
    body = "".join(part.format(number) for number, part in enumerate(parts))
    found = documents(f"<?xml version='1.0'?><all><g>{body}</g></all>")
    text = " ".join(" ".join(etree.fromstring(each.data).itertext()) for each in found)
    assert re.findall(r"w(\d+)", text) == list(map(str, range(len(parts))))
