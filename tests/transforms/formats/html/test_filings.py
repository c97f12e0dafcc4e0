import pytest

from tests.transforms.formats.reading import outline, sketch

BREAK = '<hr style="page-break-after:always">'
LONG_TITLE = "Item 5. Market for " + "Registrant’s Common Equity, " * 5 + "and Related Matters."


def paged(page, count=6):
    found = outline("".join(page.format(n=n, word="ab"[n % 2] * n) for n in range(1, count + 1)))
    return [block.text for block in found.blocks if "Body" not in block.text], found.furniture


def test_parts_items_and_notes_rank_above_other_headings():
    html = f"""<p>PART I</p><p><b>Item 1. Business.</b></p><p><b>Overview</b></p><p>We sell.</p>
    <table><tr><td><b>ITEM 1A.</b><td><b>RISK FACTORS</b></table><p>Item 7. Results follow here.</p>
    <p><b>PART II</b></p><p><b>{LONG_TITLE}</b></p><p><b>Note 1 – Debt</b></p><p><b>Loans</b></p>
    <p>None.</p>"""
    assert sketch(html) == [
        *["## PART I", "### Item 1. Business.", "#### Overview", "We sell."],
        *["### ITEM 1A. RISK FACTORS", "Item 7. Results follow here."],
        *["## PART II", f"### {LONG_TITLE}", "#### Note 1 – Debt", "##### Loans", "None."],
    ]


@pytest.mark.parametrize(
    "html",
    [
        "".join(f"<p>Item {n}. Business</p>" for n in range(1, 8)),
        '<p><a href="#i1">Item 1. Business</a></p>',
        "<p>Item 1. Business 14</p>",
        "<p>Item 1</p><p>Tea</p><p>Item 2</p>",
    ],
)
def test_contents_and_shop_items_are_no_headings(html):
    assert not any(line.startswith("#") for line in sketch(html + "<p>We sell.</p>"))


def test_page_numbers_and_running_heads_are_furniture():
    page = '<h5><a href="#toc">Table of Contents</a></h5><p>Notes</p><p>(in millions)</p>'
    page += "<p>Body {word}.</p><p>Tea Inc. | 10-K | {n}</p><p>F-{n}</p>" + BREAK
    kept, furniture = paged(page)
    assert furniture == ["Table of Contents", "Tea Inc. | 10-K | 1", "F-1", "Notes"]
    assert set(kept) == {"Notes", "(in millions)"}
    assert (kept.count("Notes"), kept.count("(in millions)")) == (2, 6)


@pytest.mark.parametrize(
    ("page", "count", "is_furniture"),
    [
        ("<p>Body {word}.</p><p>- {n} -</p><hr>", 6, True),
        ("<p>Body " + "long " * 400 + "</p><p>{n}</p>", 12, True),
        ("<p>Body " + "long " * 400 + "</p><p>{n}</p>", 6, False),
        ("<p>Body {word}.</p><p>{n}</p>", 12, False),
        ("<p>{n}</p><h2>Body {word}</h2><p>Body " + "long " * 400 + "</p>", 12, False),
        (BREAK + "<p>Chapter {n}</p><p>Body {word}.</p>", 8, False),
        ("<p>Body {word}.</p><p>None.</p>" + BREAK, 4, False),
    ],
    ids=range(7),
)
def test_only_lines_that_count_pages_are_taken(page, count, is_furniture):
    kept, furniture = paged(page, count)
    assert (len(kept), len(furniture)) == ((0, 1) if is_furniture else (count, 0))
