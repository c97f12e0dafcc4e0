"""Floors under the accuracy of the shipped models, on pages and tables of the project's own."""

from random import Random
from textwrap import fill

import transforms
from benchmarks.pdf.made_up_tables import phrase, prose, value_maker
from tests.transforms.content.pages import ADVERT, BOILERPLATE, document, framed, paragraphs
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


def test_a_short_page_keeps_its_table_list_code_and_figure():
    chance = Random(0)
    parts = [
        "<table><tr><th>Crop</th><th>Yield</th></tr><tr><td>{}</td><td>5</td></tr></table>",
        "<ul><li>{}</li><li>Chart</li></ul>",
        "<ol><li>Rope</li><li>{}</li></ol>",
        "<pre>{} = 1</pre>",
        "<figure><img src='a.png'><figcaption>Figure 1. {}</figcaption></figure>",
    ]
    for _ in range(80):
        title, names = phrase(chance, 3), [f"Oats{n}" for n in range(chance.randint(1, 3))]
        body = f"<h1>{title}</h1>{paragraphs([prose(chance, False).strip()])}"
        body += "".join(chance.choice(parts).format(name) for name in names)
        bare, frame = chance.choice([(False, FRAMES[:3]), (True, [*FRAMES[:3], "{}"])])
        page = (document if bare else framed)(chance.choice(frame).format(body), title)
        found = transforms.extract(page).markdown
        assert all(name in found for name in names), page
        assert not any(text in found for text in BOILERPLATE), page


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
