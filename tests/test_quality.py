"""Floors under the accuracy of the shipped models, on pages and tables of the project's own."""

from random import Random
from textwrap import fill

import transforms
from benchmarks.pdf.made_up_tables import phrase, prose, value_maker
from tests.transforms.content.pages import ADVERT, BOILERPLATE, framed, paragraphs
from tests.transforms.formats.pdf.drawing import grid, with_table

FRAMES = [
    "<article>{}</article>",
    '<div class="c1"><div class="c2">{}</div></div>',
    '<main><section class="post">{}</section></main>',
    "<table><tr><td>{}</td></tr></table>",
    "{}",
]


def test_main_content():
    chance, exact, count = Random(0), 0, 60
    for _ in range(count):
        texts = [prose(chance, False).strip() for _ in range(chance.randint(2, 9))]
        title, cut = phrase(chance, 6), chance.randrange(len(texts))
        body = f"<h1>{title}</h1>{paragraphs(texts[:cut])}{ADVERT}{paragraphs(texts[cut:])}"
        found = transforms.extract(framed(chance.choice(FRAMES).format(body), title)).text
        clean = not any(text in found for text in (*BOILERPLATE, "Advertisement"))
        exact += clean and all(text in found for text in texts)
    assert exact >= 0.85 * count


def test_tables_with_wrapped_cells_and_few_rules():
    chance, exact, count = Random(0), 0, 40
    for _ in range(count):
        value = value_maker(chance, False)
        rows = [["Item", "Remarks", "Amount"]]
        for _ in range(chance.randint(3, 8)):
            rows.append([phrase(chance, 1), phrase(chance, chance.randint(2, 9)), value()])
        rows = [[text.replace("−", "-") for text in row] for row in rows]
        wrapped = [[fill(text, 28, break_on_hyphens=False) for text in row] for row in rows]
        style = chance.choice(["level", "none", "shaded"])
        tables = with_table(wrapped, style=style, widths=[90, 150, 130]).extract().tables
        exact += [grid(table) for table in tables] == [rows]
    assert exact >= 0.9 * count
