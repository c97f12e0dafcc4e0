"""Documents to report, and a reader of the pages that come out."""

import base64
import csv
import html
import io
import json

import lxml.html

from tests.samples import ROOT, json_lines

SURVEY = (ROOT / "examples" / "oyster-survey.pdf").read_bytes()
TIDE_MILL = (ROOT / "examples" / "tide-mill.html").read_bytes()
ACCOUNTS = b"""<title>Accounts</title><h1>Accounts</h1><table><caption>Ferry (in millions)</caption>
<tr><th></th><th>2024</th><th>2023</th></tr><tr><th>Fares</th><td>$1.1</td><td>$0.9</td></tr>
<tr><th>Fuel</th><td>($0.4)</td><td>($0.3)</td></tr></table>"""

# Were any of it to become markup, it would mark the window or ask for an address on loopback.
TRAP = (
    "\"'></title></script></style></pre><!--<script>window.taken=1</script>"
    "<img src=http://127.0.0.1:9/a onerror=window.taken=1><style>*{display:none}</style>{{ 7*7 }}"
)


def hostile_inputs():
    text = html.escape(TRAP)
    page = f"""<html lang="{text}"><head><title>{text}</title><meta name="author" content="{text}">
    <link rel="stylesheet" href="http://127.0.0.1:9/s.css"><script>window.taken=1</script></head>
    <body onload="window.taken=1"><article class="{text}"><h1>{text}</h1>
    <p>Table 1 shows that {text} is all there is to say about this, and it is said at length.</p>
    <table><caption>Table 1. {text}</caption><tr><th>Name</th><th>Sum</th></tr>
    <tr><td>=HYPERLINK("x")</td><td>-4.5</td></tr><tr><td>{text}</td><td>−7</td></tr></table>
    <figure><img src="http://127.0.0.1:9/f.png"><figcaption>{text}</figcaption></figure>
    <iframe src="http://127.0.0.1:9/i"></iframe></article></body></html>"""
    rows = [
        {"id": TRAP, "url": f"javascript:window.taken=1//{TRAP}", "html": page},
        {"id": TRAP + "2", "url": f"http://127.0.0.1:9/{TRAP}", "html": ""},
    ]
    return {"<img src=x onerror=window.taken=1>.jsonl": json_lines(rows)}


def story(topic):
    """A page of one site: a plug that reads like the article, and credits that do not."""
    prose = "".join(
        f"<p>The {topic} was surveyed again in {year}, when the volunteers walked its whole "
        "length, wrote down what they saw, and compared it with the notes of the year before.</p>"
        for year in range(2019, 2024)
    )
    return f"""<html><head><title>The {topic}</title></head><body>
    <nav><a href="/">Home</a> <a href="/news">News</a></nav><article><h1>The {topic}</h1>{prose}
    <p class="aside-x">Readers who liked the story of the {topic} may enjoy a walk with our guides,
    who know the marsh well, and who set out from the harbour on every morning of the summer.</p>
    </article><footer><div class="filed"><a href="/t">Filed under {topic}</a></div>
    <div><a href="/privacy">Privacy</a></div></footer></body></html>""".encode()


def read(path):
    return lxml.html.fromstring(path.read_text("utf-8"))


def shown_pages(folder):
    return [path for path in folder.rglob("*.html") if path.name != "store.html"]


def texts(page, xpath):
    return [" ".join(element.text_content().split()) for element in page.xpath(xpath)]


def listed(folder):
    """The name and the page of each document, in the order of the list."""
    links = read(folder / "index.html").xpath("//table[@id='list']//a")
    return [(link.text, read(folder / link.get("href"))) for link in links]


def alerts(page):
    return " ".join(texts(page, "//header/*[contains(@class, 'alert')]"))


def blocks(page):
    """Whether each block is kept, by its text."""
    return {
        block.findtext("span"): block.find("input").checked for block in page.xpath("//label[@id]")
    }


def csv_rows(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def downloads(page):
    links = page.xpath("//a[@download]/@href")
    return [csv_rows(base64.b64decode(link.partition(",")[2])) for link in links]


def own_labels(page):
    return json.loads(page.get_element_by_id("own-labels").text)
