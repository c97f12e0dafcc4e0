import json

import pytest

from schemas.errors import UsageError
from schemas.outline import Block, Outline
from schemas.place import Place
from transforms.linearize.rows import check_files
from transforms.linearize.settings import PassageSettings
from transforms.linearize.tags import tag_tokens
from transforms.text.words import count_words, sentence_ends

PAGE = "<h1>Plans</h1><h2>Basic</h2><p>One seat.</p><p>No support.</p><h2>Pro</h2><p>Ten seats.</p>"
SHORT = "<h1>Plans</h1><p>One seat.</p>"


def test_text_before_the_first_heading_and_skipped_levels(convert):
    html = (
        "<title>Guide</title><p>Read me first.</p><div><h1>Setup</h1></div>"
        "<section><div><h4>Linux</h4></div><p>Use apt.</p></section><h2>Use</h2><p>Run it.</p>"
    )
    passages = convert(html).passages
    assert [(p["path"], p["content"]) for p in passages] == [
        (["Guide"], "Read me first."),
        (["Guide", "Setup", "Linux"], "Use apt."),
        (["Guide", "Setup", "Use"], "Run it."),
    ]
    assert passages[1]["text"] == "Guide > Setup > Linux\nUse apt."
    assert passages[2]["spans"] == [{"xpath": "/html/body/p[2]", "page": None, "bbox": None}]
    assert [p["passage_id"] for p in passages] == ["d#p1", "d#p2", "d#p3"]


def test_bold_and_styled_headings(convert):
    html = (
        "<p><b>Returns</b></p><p>Send it back within thirty days of delivery.</p>"
        '<div style="font-weight:bold">Refunds</div><p>We pay you back within one week.</p>'
    )
    assert [p["path"][-1] for p in convert(html).passages] == ["Returns", "Refunds"]


def test_terms_head_their_definitions(texts):
    html = "<h1>Words</h1><dl><dt>Beam</dt><dd>A model.</dd><dt>Arrow</dt><dd>A format.</dd></dl>"
    assert texts(html) == ["Words > Beam\nA model.", "Words > Arrow\nA format."]


def test_nested_items_keep_their_parent(texts):
    html = "<ul><li>Fruit<ul><li>Apple</li><li>Pear</li></ul></li><li>Bread</li></ul>"
    assert texts(html) == ["- Fruit\n  - Apple\n  - Pear\n- Bread"]
    assert texts(html, split="leaf") == ["Fruit\n- Apple", "Fruit\n- Pear", "- Bread"]
    kinds = "".join(f"<li>kind {n}</li>" for n in range(20))
    *fruit, bread = texts(f"<ul><li>Fruit<ul>{kinds}</ul></li><li>Bread</li></ul>", max_words=12)
    assert len(fruit) > 3 and all("Fruit" in text for text in fruit)
    assert bread == "- Bread"


def test_a_heading_with_nothing_under_it_is_kept(texts):
    assert texts("<h1>Plans</h1><h2>Soon</h2>") == ["Plans\nSoon"]


def test_deeply_nested_headings(convert):
    blocks = [Block("heading", "Part", "h", Place(), level) for level in range(1, 2001)]
    assert convert(Outline(blocks)).passages[0]["path"] == ["Part"]


def test_title_is_not_repeated(texts):
    assert texts("<title>Plans</title>" + SHORT) == ["Plans\nOne seat."]
    assert texts("<title>page_01.html</title>" + SHORT) == ["Plans\nOne seat."]


def test_splits(texts):
    one, no, ten = (
        "Plans > Basic\nOne seat.",
        "Plans > Basic\nNo support.",
        "Plans > Pro\nTen seats.",
    )
    assert texts(PAGE) == [one + "\nNo support.", ten]
    assert texts(PAGE, split="leaf") == [one, no, ten]
    assert texts(PAGE, split="document") == [f"{one}\n\n{no}\n\n{ten}"]
    mixed = "<h2>A</h2><p>" + "Some words here. " * 80 + "</p><pre>x = 1</pre><h2>B</h2><p>b</p>"
    assert [text[-5:] for text in texts(mixed, split="section")] == ["x = 1", "B\nb"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"tags": "delete"}, "Plans One seat."),
        ({"tags": "keep"}, "<h1>Plans</h1> <p>One seat.</p>"),
        ({"tags": "keep", "tag_ends": "start"}, "<h1>Plans <p>One seat."),
        ({"tags": "keep", "tag_ends": "end"}, "Plans</h1> One seat.</p>"),
        ({"tags": "keep", "tag_ends": "inner-both"}, "Plans</h1> <p>One seat."),
        ({"tags": "keep", "tag_ends": "inner-start"}, "Plans <p>One seat."),
        ({"tags": "keep", "tag_ends": "inner-end"}, "Plans</h1> One seat."),
        ({"tags": "token"}, "<TAG> Plans <TAG> <TAG> One seat. <TAG>"),
        ({"tags": "token", "tag_token": "@@@@", "tag_ends": "inner-end"}, "Plans @@@@ One seat."),
        ({"tags": "words"}, "About Plans:\nOne seat."),
    ],
)
def test_tags(texts, options, expected):
    assert texts(SHORT, **options) == [expected]


def test_words_follow_the_language(texts):
    assert texts("<h1>料金</h1><p>無料です。</p>", tags="words") == ["料金について、\n無料です。"]


def test_tags_by_kind_from_a_users_table(texts, tmp_path):
    html = '<h1>Plans</h1><p>See <a href="/x">here</a> <b>now</b>.</p>'
    options = {"tags": "kind", "tag_ends": "start"}
    assert texts(html, **options) == ["<TAG> Plans <TAG> See <LINK>here <EMPH>now."]
    table = tmp_path / "tags.toml"
    table.write_bytes('\ufeff[tokens]\r\nH1 = "[H]"\r\nemphasis = ""\r\n'.encode())
    options["tag_table"] = str(table)
    assert texts(html, **options) == ["[H] Plans <TAG> See <LINK>here now."]
    assert tag_tokens(PassageSettings(**options)) == ["<LINK>", "<TAG>", "[H]"]


@pytest.mark.parametrize(
    ("sentence", "most"),
    [("Dr. Lee paid 3.50 for it, see Fig. 2. ", 25), ("これは短い文です。", 20)],
)
def test_long_leaves_are_cut_at_sentences(convert, sentence, most):
    passages = convert(f"<h1>T</h1><p>{sentence * 6}</p>", max_words=most).passages
    assert [p["content"] for p in passages] == [(sentence * 2).strip()] * 3


def test_a_sentence_over_the_limit_is_cut_at_commas(texts):
    assert texts("<p>雨が降ったので、道がとても滑りやすい。</p>", max_words=12) == [
        "雨が降ったので、",
        "道がとても滑りやすい。",
    ]


def test_code_is_cut_at_lines_and_keeps_its_indentation(convert):
    code = "\n".join(f"    total = total + {n}" for n in range(8))
    passages = convert(f"<pre>{code}</pre>", max_words=10).passages
    assert len(passages) == 4 and {p["kind"] for p in passages} == {"code"}
    assert "\n".join(p["content"] for p in passages) == code


def test_a_long_heading_is_given_once_in_full(texts):
    heading = " ".join(f"w{n}" for n in range(15))
    assert texts(f"<h1>{heading}</h1><p>Body.</p>", max_words=16) == [
        heading,
        "w0 w1 w2 w3 w4 w5 w6 w7\nBody.",
    ]


def test_limit_in_tokens_counts_special_tokens(texts, tmp_path):
    """Each letter is a token, [CLS] is one more, and the file asks for cutting at five."""
    vocabulary = {"?": 0, "[CLS]": 1, "a": 2, "##a": 3}
    text = {"Sequence": {"id": "A", "type_id": 0}}
    tokenizer = {
        "version": "1.0",
        "truncation": {"max_length": 5, "strategy": "LongestFirst", "stride": 0},
        "pre_tokenizer": {"type": "Whitespace"},
        "post_processor": {
            "type": "TemplateProcessing",
            "single": [{"SpecialToken": {"id": "[CLS]", "type_id": 0}}, text],
            "pair": [text, {"Sequence": {"id": "B", "type_id": 1}}],
            "special_tokens": {"[CLS]": {"id": "[CLS]", "ids": [1], "tokens": ["[CLS]"]}},
        },
        "model": {
            "type": "WordPiece",
            "vocab": vocabulary,
            "unk_token": "?",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
        },
    }
    (tmp_path / "tokenizer.json").write_text(json.dumps(tokenizer))
    found = texts(f"<p>{'aaaa ' * 12}{'a' * 40}</p>", tokenizer=str(tmp_path), max_tokens=16)
    assert 10 < max(text.count("a") for text in found) <= 15
    assert "".join(found).count("a") == 88


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_tokens": 64}, "go together"),
        ({"max_words": 50, "max_tokens": 64, "tokenizer": "x"}, "not both"),
        ({"tag_ends": "start"}, "needs --tags"),
        ({"tags": "token", "tag_token": "a b"}, "one word"),
        ({"max_tokens": 64, "tokenizer": "missing.json"}, "cannot read missing.json"),
        ({"tags": "kind", "tag_table": __file__}, "not valid TOML"),
    ],
)
def test_wrong_options(options, message):
    with pytest.raises(UsageError, match=message):
        check_files(PassageSettings(**options))


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("two  words", 2),
        ("東京タワーは333 m。", 8),
        ("我爱你，world", 4),
        ("안녕 하세요", 2),
        ("", 0),
    ],
)
def test_count_words(text, count):
    assert count_words(text) == count


def test_sentence_ends():
    sentences = [
        "Smith et al. (2020) used e.g. U.S. data. ",
        '"Why?" ',
        "「はい。」",
        "３．５です。",
        "End",
    ]
    text = "".join(sentences)
    ends = sentence_ends(text)
    assert [text[a:b] for a, b in zip([0, *ends], ends, strict=False)] == sentences


def test_the_name_of_a_site_is_not_repeated(convert):
    html = "<h1>Tea | Shop</h1><h2>Green</h2><p>Brew it cool.</p><h2>Black</h2><p>Brew it hot.</p>"
    first, second = convert(html).passages
    assert first["text"] == "Tea | Shop > Green\nBrew it cool."
    assert (second["text"], second["path"]) == (
        "Tea > Black\nBrew it hot.",
        ["Tea | Shop", "Black"],
    )
