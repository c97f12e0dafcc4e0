from transforms.formats.pdf.ocr.order import in_drawing_order
from transforms.formats.pdf.page import Font, Word
from transforms.formats.pdf.words import make_line

FONT = Font("Scan", False, False, False, False)


def column(name, left, width, top=0, count=5):
    boxes = [(left, top + 12 * row, left + width, top + 12 * row + 10) for row in range(count)]
    return [make_line([Word(*box, name, 10, FONT, 0)]) for box in boxes]


def order(*columns):
    return "".join(run.text for run in in_drawing_order([r for own in columns for r in own]))


def test_columns_of_prose_follow_one_another_under_their_title():
    title = column("t", 0, 420, top=-20, count=1)
    assert order(column("b", 220, 200), column("a", 0, 200), title) == "taaaaabbbbb"


def test_a_table_goes_by_row_however_long_its_labels():
    assert order(column("a", 0, 200), column("1", 220, 20), column("2", 260, 20)) == "a12" * 5


def test_the_labels_of_a_chart_do_not_interrupt_the_paragraph_beside_it():
    assert order(column("a", 0, 200), column("1", 260, 20, top=3)) == "aaaaa11111"


def test_the_wide_spaces_of_a_justified_line_are_closed():
    first, second = (column("b", left, 40, top=60, count=1)[0] for left in (0, 60))
    assert order(column("a", 0, 100), [first, second]) == "aaaaabb"
    assert second.left - first.words[0].right == 4
