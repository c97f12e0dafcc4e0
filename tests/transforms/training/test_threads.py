from dataclasses import replace

import pytest

from tests.transforms.content.pages import PROSE, framed, paragraphs
from tests.transforms.training.sites import notes, save
from transforms import Settings, extract
from transforms.content.features import featurize
from transforms.content.judge import judge
from transforms.content.model import default_model, read_model
from transforms.content.settings import ContentSettings
from transforms.formats.html.parse import parse_html


def with_replies(number, name):
    replies = "".join(
        f'<div class="reply"><a href="/u/{n}">member{n}</a><p>{note}</p></div>'
        for n, note in enumerate(notes(number))
    )
    return framed(
        f'<div class="{name}"><div id="text">{paragraphs(PROSE[:3])}</div>{replies}</div>'
    )


def thread(number):
    return with_replies(number, "forum topic board")


def story(number):
    return with_replies(number, "news story report")


def features_of(page):
    return featurize(parse_html(page.encode(), Settings()))


def trained(docbeam, folder, forums):
    text = "//div[@id='text']"
    rows = [{"html": story(n), "main_xpaths": [text]} for n in range(10)] + [
        {"html": thread(n), "main_xpaths": [text, "//div[@class='reply']/p"], "page_type": "Forum"}
        for n in range(forums)
    ]
    rows = [{**each, "url": f"https://site{n}.example"} for n, each in enumerate(rows)]
    data, path = save(folder / "pages.jsonl", rows), folder / "m.npz"
    assert docbeam("train", data, "--output", path, "--workers", 1).status == 0
    return path


def test_pages_of_the_type_forum_get_a_classifier_of_their_own(docbeam, tmp_path):
    path = trained(docbeam, tmp_path, forums=10)
    model = read_model(path.read_bytes())
    of_thread, of_story = (
        model.threads.likeness(features, model.score(features))
        for features in map(features_of, (thread(99), story(99)))
    )
    assert (of_thread, of_story) == (1, pytest.approx(0, abs=0.5))
    text = extract(thread(99), model=path).text
    assert all(note in text for note in notes(99))
    assert "member" not in text
    assert notes(99)[0] not in extract(story(99), model=path).text


def test_too_few_forums_get_none(docbeam, tmp_path):
    assert not read_model(trained(docbeam, tmp_path, forums=9).read_bytes()).threads


def test_the_shipped_model_reviews_a_thread_and_leaves_a_story_alone():
    def is_reviewed(page):
        model, features = default_model(), features_of(page)
        odds, without = (
            judge(each, "html", features, model.score(features), ContentSettings())[0]
            for each in (model, replace(model, threads=None))
        )
        return (odds != without).any()

    assert is_reviewed(thread(1))
    assert not is_reviewed(framed(f"<article>{paragraphs()}</article>"))
