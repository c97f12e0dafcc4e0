import pytest
from hypothesis import given
from hypothesis import strategies as st

from transforms.formats.sheets.number_formats import number_writer

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'


@pytest.mark.parametrize(
    ("code", "value", "shown"),
    [
        ("General", 0.1 + 0.2, "0.3"),
        ("General", 4e-7, "0.0000004"),
        ("General", 123456789012, "123456789012"),
        ("@", 12.5, "12.5"),
        ("0.00", 2.675, "2.68"),
        ("0", 2.5, "3"),
        ("0.0", -0.04, "0.0"),
        ("#,##0", -1234567.5, "-1,234,568"),
        ("#.##", 0.5, ".5"),
        ("0.0%", 0.0725, "7.3%"),
        ('0.0"%"', 7.25, "7.3%"),
        ('#,##0.0,," m"', 1_250_000, "1.3 m"),
        ("#,##0,", 1_250_400, "1,250"),
        (ACCOUNTING, -1234.5, "$(1,234.50)"),
        (ACCOUNTING, 0, "$-"),
        ("#,##0.00\\ [$€-407]", 1200, "1,200.00 €"),
        ('"$"#,##0', -5, "-$5"),
        ("[Red]+0;[Blue]▲0", -3, "▲3"),
        ("0;-0;;@", 0, ""),
        (";;;", 7, ""),
        ('[>=1000]0.0,"k";0', 2500, "2.5k"),
        ('[>=1000]0.0,"k";0', -25, "-25"),
        ("00000", 123, "00123"),
        ("(000) 000-0000", 5550100123, "(555) 010-0123"),
        ("0.00E+00", 12345, "1.23E+04"),
        ("0.00E+00", 0.09999, "1.00E-01"),
        ("##0.0E+0", 12345, "12.3E+3"),
        ("# ?/?", 1.75, "1 3/4"),
        ("# ?/8", 0.5, "4/8"),
        ('General" kg"', 2.5, "2.5 kg"),
        ("d-mmm-yy", 45366, "15-Mar-24"),
        ("dddd, mmmm d, yyyy", 45366, "Friday, March 15, 2024"),
        ("dd/mm/yyyy hh:mm;@", 45366.75, "15/03/2024 18:00"),
        ('yyyy"年"m"月"d"日"', 45366, "2024年3月15日"),
        ("[$-409]h:mm AM/PM", 0.5, "12:00 PM"),
        ("[h]:mm", 1.5, "36:00"),
        ("mm:ss.0", 61.5 / 86400, "01:01.5"),
        ("yyyy-mm-dd", 1, "1900-01-01"),
        ("yyyy-mm-dd", -1, "-1"),
        ("[$-407]d. mmmm yyyy", 45366, "2024-03-15"),
        ("[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", 45366, "2024-03-15"),
        ('[$-411]ggge"年"m"月"d"日"', 45366, "2024-03-15"),
    ],
)
def test_a_number_is_shown_as_its_format_says(code, value, shown):
    assert number_writer(code)(value) == shown


def test_dates_from_1904():
    assert number_writer("yyyy-mm-dd", True)(0) == "1904-01-01"


PARTS = [*'0#?.,%/;"\\_*@ []-ymdhs1', "E+", "General", "[>1]", "[$€-2]", "AM/PM", "[h]"]


@given(st.lists(st.sampled_from(PARTS), max_size=8).map("".join), st.floats())
def test_no_format_fails_a_workbook(code, value):
    assert isinstance(number_writer(code)(value), str)
