"""Real text to typeset: the main content of web pages, as HTML blocks."""

import html
import json
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random

import lxml.html
import pyarrow.parquet as pq
from markdown_it import MarkdownIt

import transforms
from schemas.errors import DocumentError

# The files of pages, and how many are taken from each.
SOURCES = {"wcxb-train": 700, "trafilatura-a": 90, "magic-article": 90}
MARKDOWN = MarkdownIt("commonmark").enable("table")
SENTENCE_BREAK = re.compile(r"(?<=[.?!]) (?=[A-Z])|(?<=。)")


@dataclass
class WebPage:
    title: str
    # Each top-level element's name, its HTML and its text.
    blocks: list[tuple[str, str, str]]
    is_chinese: bool


def load_pages(data: Path, cache: Path) -> list[WebPage]:
    """Return the pages that have a title and some prose."""
    if not cache.exists():
        cache.write_text(json.dumps(list(_extracted(data))), "utf-8")
    pages = []
    for title, markdown in json.loads(cache.read_text("utf-8")):
        root = lxml.html.fromstring(f"<div>{MARKDOWN.render(markdown[:20_000])}</div>")
        for unwanted in root.xpath(".//img | .//h1 | .//script | .//style"):
            unwanted.drop_tree()
        for wrapper in root.xpath(".//blockquote | .//li/p | .//pre/code | .//td//p"):
            wrapper.drop_tag()
        blocks = [
            (child.tag, lxml.html.tostring(child, encoding="unicode", with_tail=False), text)
            for child in root
            if (text := child.text_content().strip()) and not _is_unmarked(child, text)
        ]
        if sum(tag == "p" and len(text) > 100 for tag, _, text in blocks) > 2:
            pages.append(WebPage(title, blocks, "。" in markdown))
    return pages


def _is_unmarked(element, text):
    """Tell a heading or an item that its author wrote as a paragraph: its label would be wrong."""
    all_bold = len(element) == 1 and element[0].tag == "strong" and not element.text
    listed = re.match(r"[-•*·–]|\d+[.)、]", text)
    return element.tag == "p" and bool(listed or (all_bold and len(text) < 90))


def _extracted(data):
    for name, count in SOURCES.items():
        pages = pq.read_table(data / "html" / f"{name}.parquet", columns=["html"])["html"]
        for index in Random(0).sample(range(len(pages)), count):
            with suppress(DocumentError):
                result = transforms.extract(pages[index].as_py(), format="html")
                if result.document["title"]:
                    yield result.document["title"], result.markdown


class Phrases:
    """Draws pieces of text from pages. All are escaped."""

    def __init__(self, pages: list[WebPage], rng: Random) -> None:
        self.rng = rng
        blocks = [block for page in pages for block in page.blocks]
        self.headings = [text for tag, _, text in blocks if tag[0] == "h" and len(text) < 70]
        self.listings = [markup for tag, markup, text in blocks if tag == "pre" and len(text) < 900]
        self.sentences = [
            sentence
            for tag, _, text in blocks
            if tag == "p"
            for sentence in SENTENCE_BREAK.split(text)
            if 25 < len(sentence) < 260 and sentence[-1] in ".。"
        ]

    def heading(self) -> str:
        return html.escape(self.rng.choice(self.headings))

    def prose(self, least: int = 1, most: int = 1) -> str:
        count = self.rng.randint(least, most)
        return html.escape(" ".join(self.rng.choices(self.sentences, k=count)))

    def words(self, least: int, most: int) -> str:
        """Return the first few words of a sentence or a heading."""
        text = self.rng.choice(self.rng.choice([self.sentences, self.headings]))
        count = self.rng.randint(least, most)
        start = text[: 2 * count] if "。" in text else " ".join(text.split()[:count])
        return html.escape(start.rstrip(".,:;?!"))

    def name(self) -> str:
        """Return capitalised words, which look like the name of a person or a place."""
        words = [w for w in self.rng.choice(self.sentences).split() if w.isalpha() and len(w) > 3]
        return " ".join(words[:2]).title()[:24] or "Alder Lane"

    def date(self) -> str:
        day, year = self.rng.randint(1, 28), self.rng.randint(1995, 2025)
        month = self.rng.choice("January March April June August October December".split())
        forms = [f"{month} {day}, {year}", f"{day} {month} {year}", f"{day}/{day % 9 + 1}/{year}"]
        return self.rng.choice([*forms, f"{month} {year}"])

    def number(self) -> str:
        value = self.rng.lognormvariate(3, 2)
        return self.rng.choice([f"{value:,.0f}", f"{value:.2f}", f"{value % 100:.0f}%"])
