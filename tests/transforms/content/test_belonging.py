"""What belongs with the content stays with it, whatever its own score."""

from dataclasses import replace

import numpy as np
import pytest

from tests.transforms.content.pages import (
    BOILERPLATE,
    PROSE,
    TITLE,
    article,
    document,
    framed,
    links,
    paragraphs,
)
from tests.transforms.formats.reading import parse_markup
from transforms import Settings, extract
from transforms.content.decide import Thresholds, decide
from transforms.content.features import featurize
from transforms.content.manuals import MANUAL_THRESHOLDS
from transforms.content.run_texts import run_texts

NOTES = ["Measured at low water.", "The old survey is lost."]
CITING = "".join(
    f'<p>{PROSE[n]}<a id="r{n}" href="#n{n}"><sup>[{n + 1}]</sup></a></p>' for n in range(2)
)
NOTE_SHAPES = {
    "list": "<ol>"
    + "".join(f'<li id="n{n}">{NOTES[n]} <a href="#r{n}">↩</a></li>' for n in (0, 1))
    + "</ol>",
    "numbers as headings": "".join(
        f'<h5><a id="n{n}" href="#r{n}">({n + 1})</a></h5><p>{NOTES[n]}</p>' for n in (0, 1)
    ),
    "asides": "".join(
        f'<aside id="n{n}"><span>[<a href="#r{n}">{n + 1}</a>]</span><p>{NOTES[n]}</p></aside>'
        for n in (0, 1)
    ),
    "empty anchors": "".join(
        f'<a name="n{n}"></a><p><small>{NOTES[n]}</small></p>' for n in (0, 1)
    ),
    "terms": "<dl>"
    + "".join(f'<dt id="n{n}">{n + 1}</dt><dd>{NOTES[n]}</dd>' for n in (0, 1))
    + "</dl>",
}


def kept_texts(page, odds_of, limits=None):
    """Decide with made-up odds: the prose is content, and all else is as `odds_of` says."""
    tree = parse_markup(page, "html", Settings())
    features = featurize(tree)
    texts, layout = run_texts(tree, features), features.layout
    odds = np.zeros(len(layout))
    odds[layout.leaves] = [6 if text.startswith(tuple(PROSE)) else odds_of(text) for text in texts]
    decision = decide(features, odds, "tuned", replace(limits or Thresholds(), pooling=0))
    return [text for text, kept in zip(texts, decision.kept[layout.leaves], strict=True) if kept]


@pytest.mark.parametrize("shape", NOTE_SHAPES)
def test_cited_footnotes_stay_wherever_they_stand(shape):
    notes = f'<div class="footer-notes">{NOTE_SHAPES[shape]}</div>'
    page = framed(f"<div><h1>{TITLE}</h1>{CITING}{paragraphs(PROSE[2:])}</div>{notes}")
    for text in ("\n".join(kept_texts(page, lambda _: -9)), extract(page).text):
        assert all(note in text for note in NOTES)
        assert not any(each in text for each in BOILERPLATE)


def test_a_note_that_only_boilerplate_cites_and_a_long_target_are_not_attached():
    offer = '<p>Win a boat<a href="#terms">*</a></p>'
    story = paragraphs() + f'<p>{PROSE[0]} See <a href="#appendix">2</a>.</p>'
    rest = f'<p id="terms">Terms apply.</p><div id="appendix">{"<p>Far below.</p>" * 500}</div>'
    kept = kept_texts(framed(f"<div>{story}</div>{offer}{rest}"), lambda _: -9)
    assert not {"Terms apply.", "Far below."} & set(kept)


@pytest.mark.parametrize(
    "part",
    [
        '<h2><a href="https://example.org/piles">Lead</a></h2><p>{}</p>',
        '<dl><dt><a href="/api">Lead</a></dt><dd>{}</dd></dl>',
        "<div>Lead</div><ul><li>{}</li></ul>",
        "<div><p><b>Lead</b></p><p>{}</p></div>",
        "<details><summary>Lead</summary><p>{}</p></details>",
    ],
)
def test_a_heading_term_or_label_goes_with_what_it_introduces(part):
    page = article(paragraphs(PROSE[:3]) + part.format(PROSE[3]) + paragraphs(PROSE[4:]))
    assert "Lead" in kept_texts(page, lambda text: -3 if text == "Lead" else -9)
    assert "Lead" not in kept_texts(page, lambda _: -9)
    assert "Lead" in extract(page).text


def test_a_heading_of_a_dropped_box_and_a_long_plain_line_are_not_leads():
    long = "Sign up to hear from us about every other story that we write"
    inner = f"<div><h3>More</h3><p>Teaser</p></div><div>{long}</div><ul><li>{PROSE[3]}</li></ul>"
    kept = kept_texts(article(paragraphs(PROSE[:3]) + inner), lambda _: -3)
    assert kept == PROSE[:4]


def test_a_sortable_table_keeps_its_header_row():
    head = "".join(
        f'<th><div><button>{name}</button></div><div><a href="?sort">Sort</a></div></th>'
        for name in ("Finding", "Remedy")
    )
    rows = "".join(f"<tr><td>{PROSE[n]}</td><td>{PROSE[n + 1]}</td></tr>" for n in (2, 4))
    page = article(f"{paragraphs(PROSE[:2])}<table><thead><tr>{head}</tr></thead>{rows}</table>")
    assert {"Finding", "Remedy"} <= set(kept_texts(page, lambda _: -9))


def test_in_a_manual_a_gap_needs_evidence_and_the_headline_stays():
    def kept(count):
        gap = links([f"Entry {n}" for n in range(count)])
        page = article(f"<p>Since 2.1</p>{paragraphs(PROSE[:3])}{gap}{paragraphs(PROSE[3:])}")
        doubtful = ("Entry", "Since", TITLE)
        return kept_texts(
            page, lambda text: -3 if text.startswith(doubtful) else -9, MANUAL_THRESHOLDS
        )

    assert kept(2) == [TITLE, "Since 2.1", *PROSE[:3], "Entry 0", "Entry 1", *PROSE[3:]]
    assert kept(8) == [TITLE, "Since 2.1", *PROSE]


@pytest.mark.parametrize(
    "box",
    [
        '<div class="admonition warning"><p class="admonition-title">Warning</p><p>{}</p></div>',
        '<aside class="callout danger" role="note"><strong>Warning</strong><p>{}</p></aside>',
        '<div class="alert alert-warning" role="alert"><h4>Warning</h4>{}</div>',
        '<div class="caution"><table><tr><th>Warning</th></tr><tr><td>{}</td></tr></table></div>',
    ],
)
def test_a_warning_box_stays(box):
    warning = "Never moor to the old piles."
    text = extract(
        article(paragraphs(PROSE[:3]) + box.format(warning) + paragraphs(PROSE[3:]))
    ).text
    assert "Warning" in text
    assert warning in text


def test_pros_and_cons_keep_their_labels():
    sides = "".join(
        f'<div class="{label.lower()}"><span class="label">{label}</span><ul><li>{first}</li>'
        f"<li>{second}</li></ul></div>"
        for label, first, second in [
            ("Pros", "Stands clear of spring tides", "Needs little upkeep"),
            ("Cons", "Leaves fewer moorings", "Takes over a year to build"),
        ]
    )
    inner = f'{paragraphs(PROSE[:3])}<div class="verdict">{sides}</div>{paragraphs(PROSE[3:])}'
    assert "Pros\n\nStands clear" in (text := extract(article(inner)).text)
    assert "Cons\n\nLeaves fewer" in text


def test_a_chapter_keeps_its_list_of_sections_and_drops_its_pager():
    sections = [
        f"4.{n}. {name}" for n, name in enumerate(["Piles", "Decks", "Fenders", "Lights"], 1)
    ]
    entries = "".join(f'<li><a href="s{n}.html">{each}</a></li>' for n, each in enumerate(sections))
    pager = (
        '<div class="nav"><a href="c3.html" rel="prev">Previous</a> '
        '<a href="index.html" rel="up">Up</a> <a href="c5.html" rel="next">Next</a></div>'
    )
    chapter = f"<div><h1>Chapter 4. Piers</h1><p>{PROSE[3]}</p><ul>{entries}</ul></div>"
    text = extract(document(pager + chapter + pager, "Chapter 4. Piers")).text
    assert all(each in text for each in ["Chapter 4. Piers", *sections])
    assert "Previous" not in text


@pytest.mark.parametrize(
    ("attributes", "stays"),
    [
        ('style="visibility: hidden"', False),
        ('class="old" style="display:none"', False),
        ("hidden", False),
        ('hidden role="tabpanel"', True),
        ('id="rest" style="display:none"', True),
        ('class="accordion-body" hidden', True),
        ('hidden="until-found"', True),
    ],
)
def test_a_hidden_block_stays_only_if_something_can_show_it(attributes, stays):
    inner = (
        f"{paragraphs(PROSE[:3])}<div {attributes}><p>{PROSE[3]}</p></div>{paragraphs(PROSE[4:])}"
    )
    assert (PROSE[3] in kept_texts(article(inner), lambda _: -9)) == stays


def test_a_hidden_wrapper_of_the_whole_story_stays():
    page = article(f"<div hidden>{paragraphs()}</div>")
    assert kept_texts(page, lambda _: -9) == PROSE


@pytest.mark.parametrize(
    ("gap", "odds", "stays"),
    [
        ('<ul><li><input type="checkbox"> Gap</li></ul>', -1, True),
        ("<p>Gap</p>", -3, False),
        ('<p><a href="/more">Gap</a></p>', -1, False),
        ("<div>Gap</div>", -1, False),
    ],
)
def test_plain_text_amid_the_content_needs_evidence_against_it(gap, odds, stays):
    page = article(paragraphs(PROSE * 2) + gap + paragraphs(PROSE * 2))
    assert ("Gap" in kept_texts(page, lambda text: odds if text == "Gap" else -9)) == stays


@pytest.mark.parametrize(
    ("name", "text", "stays"),
    [
        ("ad-slot", "Advertisement", False),
        ("lead id-3ad4", "Advertisement", True),
        ("ad-text", "A line that is much too long to be a label", True),
    ],
)
def test_the_label_of_an_advert_goes_however_it_scores(name, text, stays):
    page = article(f'{paragraphs()}<div class="{name}">{text}</div>')
    assert (text in kept_texts(page, lambda each: 5 if each == text else -9)) == stays


def test_a_doubtful_run_is_kept_only_inside_the_declared_content():
    story = f"{paragraphs(PROSE[:1])}<div>Inside</div>"
    doubtful = "".join(f"<div>Aside {n}: {PROSE[n]}</div>" for n in range(6))

    def kept(tag):
        return kept_texts(document(f"<{tag}>{story}</{tag}>{doubtful}"), lambda _: -0.1)

    assert kept("main") == [PROSE[0], "Inside"]
    assert len(kept("div")) == 8
