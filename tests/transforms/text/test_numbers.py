import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from transforms.text.numbers import decimal_votes, read_amount, winning_mark


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1\u202f234,5", 1234.5),
        ("1’234.5", 1234.5),
        ("12,34,567", 1234567),
        ("$ (12.5)", -12.5),
        ("($12.5)", -12.5),
        ("(3.4)%", -3.4),
        ("(+3.4)", 3.4),
        ("−.5", -0.5),
        ("12.5-", -12.5),
        ("△ １２", -12),
        ("▲12", -12),
        ("※1 250", 250),
        ("97 (1)", 97),
        ("97²", 97),
        ("97^a", 97),
        ("0.04**", 0.04),
        ("4.50E+02", 450),
        ("1,234", None),
        ("1.234", None),
        ("10³", None),
        ("12 (3.4)", None),
        ("3–5", None),
        ("<5", None),
        ("(12", None),
        ("1.2.3", None),
        ("02134", None),
        ("2024-06-30", None),
    ],
)
def test_numbers_with_no_known_decimal_mark(text, number):
    amount = read_amount(text, None)
    assert (amount and amount.number) == number


@settings(derandomize=True, max_examples=100)
@given(st.integers(-(10**12), 10**12), st.integers(0, 4), st.sampled_from([",.", ".,", " ,"]))
def test_what_is_written_is_read(digits, places, marks):
    number = digits / 10**places
    text = f"{number:,.{places}f}".translate(str.maketrans(",.", marks))
    assert read_amount(text, marks[1]).number == number
    assert read_amount(text, None) in (None, read_amount(text, marks[1]))


def test_a_decimal_mark_needs_a_clear_majority():
    assert winning_mark(decimal_votes(["1,5", "1.234", "on 30.06.2024"])) == ","
    assert winning_mark(decimal_votes(["1,5"] + ["2.5"] * 4)) is None
    assert winning_mark(decimal_votes(["1,5"] + ["2.5"] * 5)) == "."
