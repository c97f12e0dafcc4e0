"""Prints real text in many designs as tagged PDFs, whose tags then label each line.

    python -m benchmarks.layout.typeset DATA FOLDER COUNT

It needs Chromium, Playwright and the fonts in `styles.py`. If LibreOffice is installed, the Word
and PowerPoint files of DATA/office are exported too.
"""

import html
import re
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

from playwright.sync_api import sync_playwright

from benchmarks.layout.parts import Parts
from benchmarks.layout.styles import Design
from benchmarks.layout.texts import Phrases, WebPage, load_pages

# For each genre, the parts of its sections. One that is named twice is twice as likely.
GENRES = {
    "web": "table figure citing listing display",
    "report": "paragraph " * 6 + "items items table figure figure figure led_paragraph citing box",
    "article": "paragraph " * 8 + "table table figure figure citing citing references",
    "minutes": "paragraph " * 6 + "items items led_paragraph led_paragraph fields stressed display",
    "contract": "paragraph " * 2 + "clauses " * 3 + "amended amended led_paragraph stressed",
    "form": "blanks answers answers fields paragraph items table display signature address",
    "manual": "paragraph " * 3
    + "items items listing listing led_paragraph box figure table amended",
    "leaflet": "paragraph " * 3 + "items figure box address fields display display entries",
    "slides": "items items items items figure table paragraph",
    "journal": "paragraph " * 14 + "table figure figure citing amended",
}
# Of all but journals, which make up the last fifth of the documents.
GENRE_WEIGHTS = [6, 4, 2, 4, 2, 3, 2, 3, 2, 0]
NUMBERINGS = [
    *[None] * 7,
    *[("{0}", "{0}.{1}", "{0}.{1}.{2}"), ("{0}.", "{0}.{1}.", "{0}.{1}.{2}.")] * 2,
    ("{0}.", "", ""),
    ("{roman}.", "{letter}.", "{2}."),
    ("Section {0}.", "({letter})", ""),
    ("Item {0}:", "", ""),
]
BANNERS = ["DRAFT", "FOR OFFICIAL USE ONLY", "CONFIDENTIAL", "Form {1}-B", "{0} INC.", "No. {1}"]
ROMAN = "I II III IV V VI VII VIII IX X".split()
# Moves what does not fit on a page of fixed height to the next one.
FIT = """() => {
  let rest = [];
  for (const main of document.querySelectorAll('section > main')) {
    if (main.className != 'slide') main.prepend(...rest);
    rest = [];
    const over = () => main.scrollHeight > main.clientHeight + 2
      || main.scrollWidth > main.clientWidth + 40;
    while (main.children.length > 1 && (over() || /^H/.test(main.lastChild.tagName)))
      rest.unshift(main.removeChild(main.lastChild));
    if (!main.children.length) main.parentNode.remove();
  }
}"""


class Composer:
    """Writes one document. Its title is the only h1, and its footnotes the only blockquotes."""

    def __init__(self, rng: Random, page: WebPage, text: Phrases, genre: str) -> None:
        self.rng, self.page, self.text, self.genre = rng, page, text, genre
        self.look, self.parts = (
            Design(rng, genre, page.is_chinese),
            Parts(rng, text, page.is_chinese),
        )
        self.numbering, self.counters = rng.choice(NUMBERINGS), [0, 0, 0]
        self.number_gap = rng.choice([" ", " ", "&emsp;", "&emsp;&emsp;"])
        self.colon = ":" * (rng.random() < 0.2)
        self.page_count = rng.choice([1, 1, 2, 2, 3, 3, 4, 5])
        self.title = html.escape(re.split(r" [-|–] ", page.title)[0])
        if genre in ("minutes", "form", "leaflet") and rng.random() < 0.7:
            self.title = text.words(2, 6)
        if genre == "journal":
            self.title = text.prose()[:-1]

    def document(self) -> str:
        look = self.look
        if look.slides or self.rng.random() < 0.5:
            css, body = self._fixed_pages()
        else:
            css, body = self._margin_boxes(), f"{self._front()}<main>{self._body()}</main>"
        paper = f"@page {{size: {look.width}pt {look.height}pt}}"
        return f"<!doctype html><meta charset=utf-8><style>{paper}{look.css()}{css}</style>{body}"

    def _heading(self, level, words):
        depth = min(level - 2, 2)
        self.counters[depth:] = [self.counters[depth] + 1, 0, 0][: 3 - depth]
        if self.numbering and self.numbering[depth] and not words[0].isdigit():
            roman, letter = ROMAN[self.counters[0] % 10 - 1], chr(64 + self.counters[1] % 26 or 1)
            number = self.numbering[depth].format(*self.counters, roman=roman, letter=letter)
            words = number + self.number_gap + words
        return f"<h{level}>{words.rstrip(':')}{self.colon}</h{level}>"

    def _part(self):
        return getattr(self.parts, self.rng.choice(GENRES[self.genre].split()))()

    def _front(self):
        rng, parts = self.rng, self.parts
        before = [parts.address(), f"<p class=line>{self.text.date()}</p>", "", "", "", "", ""]
        banner = rng.choice(BANNERS).format(self.text.name().upper(), rng.randint(10, 999))
        look = f"font: bold {rng.choice([1, 1.2, 1.6])}em sans-serif; text-indent: 0; text-align: "
        before.append(f'<p style="{look}{rng.choice(["center", "right", "left"])}">{banner}</p>')
        after = [parts.byline(), parts.byline(), parts.fields(), "", ""]
        title = f"<h1>{self.title}</h1>" * (rng.random() < 0.9)
        if rng.random() < 0.25:
            small = f"font-size: {rng.choice([0.9, 1.1, 1.25])}em; margin: 0; text-indent: 0"
            tight = title.replace("<h1>", "<h1 style='margin-block: 0; text-align: left'>")
            line = f"<p style='{small}'>{self.text.words(2, 10)}</p>"
            title = rng.choice([tight + line, tight + line, line + tight]) + "<br>"
        front = rng.choice(before) + title + rng.choice(after)
        if self.page_count > 2 and not self.look.slides and rng.random() < 0.3:
            front = f'<div style="padding-top: {rng.choice([0, 120])}pt">{front}</div>'
        return front

    def _sections(self):
        rng, level = self.rng, 2
        if self.page_count > 2 and rng.random() < 0.25:
            yield "<h2>Contents</h2>" + self.parts.contents()
        has_headings, length = rng.random() < 0.9, rng.choice([2, 3, 5])
        yield self.parts.paragraph() * (rng.random() < 0.5)
        while True:
            words = self.text.heading() if rng.random() < 0.6 else self.text.words(1, 4)
            yield self._heading(level, words) * has_headings
            following = rng.choice([2, 2, level, min(level + 1, 4)])
            for _ in range(rng.randint(following <= level, length)):
                yield self._part()
            level = following

    def _web_page(self):
        for tag, markup, text in self.page.blocks:
            if tag[0] == "h":
                yield self._heading(min(int(tag[1]), 5), html.escape(text))
            else:
                yield markup + (self._part() if self.rng.random() < 0.06 else "")

    def _body(self):
        look, blocks = self.look, []
        area = (look.width - 2 * look.margin) * (look.height - 2 * look.margin)
        room = self.page_count * area / (look.size**2 * look.leading) * 0.9
        for block in self._web_page() if self.genre == "web" else self._sections():
            blocks.append(block)
            room -= len(re.sub("<.*?>", "", block)) / (1 - self.page.is_chinese / 2)
            room -= 500 * ("<figure" in block)
            if room < 0 and not block.startswith("<h"):
                break
        closing = self.parts.signature() if self.genre in ("minutes", "form") else ""
        if self.genre == "journal":
            closing = f"{self.parts.statements()}<h2>References</h2>"
            closing += self.parts.numbered_references()
        return "".join(blocks).replace("<pre>", "<pre role=code>") + closing

    def _running_texts(self):
        """Return up to three texts for a margin, in which # stands for the page's number."""
        text = self.text
        folio = self.rng.choice(["#", "#", "Page #", "Page # of 9", "- # -", "# | Page", "A-#"])
        choices = [self.title[:50], text.name(), text.date(), f"© 2020 {text.name()}", folio, folio]
        choices += [f"{text.words(2, 5)} | #", "www.example.org", *[""] * 12]
        return self.rng.sample(choices, 3)

    def _margin_boxes(self):
        css, size = "", self.rng.choice([7, 8, 9, self.look.size])
        for side in ("top", "bottom"):
            for place, text in zip(("left", "center", "right"), self._running_texts(), strict=True):
                content = re.sub(r'["\\]', "", html.unescape(text)).replace("#", '"counter(page)"')
                css += f'@{side}-{place} {{content: "{content}"; font-size: {size}pt}}'
        return f"@page {{margin: {self.look.margin}pt; font-family: '{self.look.font}'; {css}}}"

    def _fixed_pages(self):
        rng, look = self.rng, self.look
        margins = {side: [self._running_texts()] for side in ("top", "bottom")}
        margins[rng.choice(list(margins))] += [self._running_texts()] * (rng.random() < 0.3)
        has_notes, first_is_bare, pages = rng.random() < 0.5, rng.random() < 0.4, []
        # Text that opens several pages is not always a running head.
        clause = rng.choice(["", self._heading(3, self.text.heading())]) + self.parts.paragraph()
        clause *= rng.random() < 0.25
        for number in range(1, self.page_count + 1 + 3 * look.slides):
            running = [
                self._margin(side, rows, number) * (number > 1 or not first_is_bare)
                for side, rows in margins.items()
            ]
            if look.slides:
                slide = f"<h2>{self.text.heading()}</h2>{self._part()}" * (number > 1)
                inner = f"<main class=slide>{slide or self._front()}</main>"
            else:
                inner = (
                    f"{self._front()}<main>{self._body()}</main>"
                    if number == 1
                    else f"<div>{clause}</div><main></main>"
                )
                inner += self._notes(number) * (has_notes and rng.random() < 0.7)
            pages.append(f"<section>{running[0]}{inner}{running[1]}</section>")
        inset = rng.choice([0.25, 0.4, 0.5, 0.65]) * look.margin
        css = f"""@page {{margin: 0}}
        section {{box-sizing: border-box; width: {look.width}pt; height: {look.height - 1}pt;
            padding: {look.margin + 8}pt {look.margin}pt; position: relative; overflow: hidden;
            display: flex; flex-direction: column; break-after: page; contain: strict}}
        section > main {{flex: 1; min-height: 0; column-fill: auto}}
        .margin {{position: absolute; inset-inline: {look.margin}pt; line-height: 1.15;
            font-size: {rng.choice([7, 8, 9, 10, 11])}pt;
            {rng.choice(["", "", "font-weight: bold", "font-style: italic"])}}}
        .top {{top: {inset}pt; border-bottom: {rng.choice([0, 0, 0.5])}pt solid}}
        .bottom {{bottom: {inset}pt}}
        hr {{width: {rng.choice([0, 25, 30, 100])}%; margin: 4pt 0}}"""
        return css, "".join(pages)

    def _margin(self, side, rows, number):
        lines = (
            "".join(f"<span>{text.replace('#', str(number))}</span>" for text in row)
            for row in rows
        )
        inner = "".join(f"<div class=spread>{line}</div>" for line in lines)
        return f'<div aria-hidden=true class="margin {side}">{inner}</div>'

    def _notes(self, page):
        form = Random(self.title).choice(["<sup>{}</sup> ", "<sup>{}</sup>", "{} ", "{}. ", "* "])
        notes = (
            f"<blockquote>{form.format(2 * page + step)}{self.text.prose(1, 2)}</blockquote>"
            for step in range(self.rng.randint(1, 3))
        )
        return f"<div><hr>{''.join(notes)}</div>"


def typeset(data: Path, folder: Path, count: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    pages, rng = load_pages(data, folder / "texts.json"), Random()
    texts = {
        is_chinese: Phrases([page for page in pages if page.is_chinese == is_chinese], rng)
        for is_chinese in (False, True)
    }
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_context(offline=True).new_page()
        for number in range(count):
            rng.seed(number)
            page, [genre] = rng.choice(pages), rng.choices(list(GENRES), GENRE_WEIGHTS)
            genre = "journal" if number >= 0.8 * count else genre
            if not (path := folder / f"{genre}-{number}.pdf").exists():
                tab.set_content(Composer(rng, page, texts[page.is_chinese], genre).document())
                tab.evaluate(FIT)
                tab.pdf(path=path, prefer_css_page_size=True, print_background=True, tagged=True)


def export_office(data: Path, folder: Path) -> None:
    files = [
        path
        for path in sorted((data / "office").iterdir())
        if path.suffix in (".docx", ".odt", ".pptx")
        and path.stat().st_size
        and "872p" not in path.name
    ]
    command = ["soffice", "--headless", f"-env:UserInstallation={(folder / 'profile').as_uri()}"]
    target = 'pdf:writer_pdf_Export:{"UseTaggedPDF":{"type":"boolean","value":"true"}}'
    subprocess.run([*command, "--convert-to", target, "--outdir", folder, *files], check=True)


if __name__ == "__main__":
    data, folder = Path(sys.argv[1]), Path(sys.argv[2]).absolute()
    typeset(data, folder / "chromium", int(sys.argv[3]))
    if shutil.which("soffice") and not (folder / "office").exists():
        export_office(data, folder / "office")
