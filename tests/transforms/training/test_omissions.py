import numpy as np

from tests.transforms.content.pages import PROSE, article, paragraphs
from transforms.training.examples import make_examples
from transforms.training.labels import Labels
from transforms.training.pages import LabelledPage

STORY = [f"Part {number}. {PROSE[number % 6]}" for number in range(20)]


def unknown_runs(html, main_text, **options):
    page = LabelledPage("page", "set", None, None, html, "html", Labels(main_text=main_text))
    return np.isnan(make_examples(page, **options)[0].shares).sum()


def test_the_rest_of_a_text_that_was_cut_short_is_not_learnt_as_boilerplate():
    html = article(paragraphs(STORY))
    assert unknown_runs(html, " ".join(STORY[:4])) == 16
    assert unknown_runs(html, " ".join(STORY[:4]), as_labelled=True) == 0
    assert unknown_runs(html, " ".join(STORY[:19])) == 0


def test_nor_is_code_inside_the_content():
    html = article(f"<p>{PROSE[0]}</p><pre>x = 1</pre><p>{PROSE[1]}</p><pre>y = 2</pre>")
    assert unknown_runs(html, " ".join(PROSE[:2])) == 1
