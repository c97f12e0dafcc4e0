import pytest

import transforms

TEXTS = {
    "iso-8859-1": ("cp1252", "Die Straße führt – wie früher – zum „Gasthaus“ über die Brücke."),
    "windows-1251": ("cp1251", "Дорога ведёт через мост к старой мельнице на берегу реки."),
    "gb2312": ("gbk", "这条路穿过小桥，通向河边的老磨坊。"),
    "shift_jis": ("cp932", "道は橋を渡って川のそばの古い水車小屋へ続く。"),
    "euc-kr": ("cp949", "길은 다리를 건너 강가의 오래된 방앗간으로 이어진다."),
}
FORMS = [
    '<meta charset="{}"><p>{}</p>',
    '<?xml version="1.0" encoding="{}"?><note><p>{}</p></note>',
]


def read(data, **options):
    result = transforms.extract(data, content="all", **options)
    return result.text, [each["message"] for each in result.document["warnings"]]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("label", TEXTS)
def test_a_page_reads_the_same_as_declared_and_saved_again_as_utf8(form, label):
    codec, text = TEXTS[label]
    for saved in (codec, "utf-8", "utf-8-sig", "utf-16"):
        assert read(form.format(label, text).encode(saved)) == (text, [])


@pytest.mark.parametrize("label", TEXTS)
def test_the_header_outranks_the_page_but_not_valid_utf8(label):
    codec, text = TEXTS[label]
    page, header = FORMS[0].format("koi8-r", text), f"text/html; charset={label}"
    for saved in (codec, "utf-8"):
        assert read(page.encode(saved), content_type=header) == (text, [])


@pytest.mark.parametrize("label", ["x-user-defined", "hz-gb-2312", "no-such-thing"])
def test_a_header_that_names_no_encoding_is_passed_over(label):
    assert read("<p>café".encode(), content_type=f"text/html; charset={label}") == ("café", [])


def test_a_replacement_character_that_the_author_wrote_is_no_warning():
    assert read("<p>Bad bytes show as \ufffd.".encode()) == ("Bad bytes show as \ufffd.", [])


def test_a_page_cut_inside_a_character_is_still_utf8():
    assert read("<p>Grüße für dich…".encode()[:-1]) == ("Grüße für dich\ufffd", [])


def test_a_stray_byte_is_named():
    page = "<meta charset=utf-8><p>Grüße für Jürgen".encode() + b" \xe9 x"
    assert "UTF-8 except for 1 stray" in read(page)[1][0]
    served = read(page, content_type="text/html; charset=utf-8")
    assert served[0] == "Grüße für Jürgen \ufffd x"


def test_a_weak_guess_is_named():
    assert "declares no encoding" in read(b"<p>The caf\xe9 is open.")[1][0]
