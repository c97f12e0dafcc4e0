import pytest

import transforms

SHELL = '<!doctype html><title>React App</title><script src="/main.js"></script><body>{}</body>'


def read(body):
    row = transforms.extract(SHELL.format(body)).document
    return row["text"], row["confidence"], {each["code"] for each in row["warnings"]}


@pytest.mark.parametrize(
    "body",
    [
        '<noscript>You need to enable JavaScript to run this app.</noscript><div id="root"></div>',
        "<noscript><strong>Bitte aktivieren Sie JavaScript, um fortzufahren.</strong></noscript>",
        '<div id="app"><p>Loading…</p></div>',
        "<div>Loading your dashboard...</div>",
        "<app-root></app-root>",
    ],
)
def test_a_shell_has_no_text_and_says_why(body):
    text, confidence, codes = read(body)
    assert (text, confidence or 0, codes) == ("", 0, {"needs_javascript", "no_content"})


def test_a_visible_request_for_scripts_is_kept_with_the_warning():
    notice = "This site requires JavaScript. Please turn it on and load the page again."
    assert read(f"<p>{notice}</p>") == (notice, 0, {"needs_javascript"})


@pytest.mark.parametrize(
    "text",
    [
        "Loading the kiln takes two people and most of a morning.",
        "JavaScript was first shipped in a browser in 1995.",
        "To enable JavaScript, open the settings of your browser and look under privacy. " * 5,
    ],
)
def test_a_page_with_text_of_its_own_is_no_shell(text):
    found, _, codes = read(f"<article><p>{text}</p></article>")
    assert (found, codes) == (text.strip(), set())
