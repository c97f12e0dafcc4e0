import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from transforms.text.language import detect_language

ENGLISH = "The gauge behind the shed is read every morning before the gates open. "
GERMAN = "Der Regenmesser hinter dem Schuppen wird jeden Morgen abgelesen. "


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (ENGLISH, "en"),
        (GERMAN, "de"),
        ("雨量計は毎朝、門が開く前に読み取ります。", "ja"),
        ("מד הגשם נמצא מאחורי המחסן ואנחנו קוראים אותו בכל בוקר לפני שהשער נפתח", "he"),
        (ENGLISH * 8 + GERMAN * 200, "de"),
        ("\x00\x85\ud800\uffff" + GERMAN, "de"),
        ("12.5 13.1 14.0", None),
        ("", None),
    ],
    ids=range(8),
)
def test_languages(text, language):
    assert detect_language(text) == language


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=())))
def test_any_text_gives_a_tag_or_none(text):
    language = detect_language(text)
    assert language is None or 2 <= len(language.partition("-")[0]) <= 3
