"""What is done to a scan before recognition. None of it needs the engine."""

import numpy as np
import pytest
from PIL import Image

from tests.transforms.formats.pdf.drawing import CROPS, PROSE, Pdf, with_table
from tests.transforms.formats.pdf.ocr.scanner import SCALE, photo, prose, scanned, taken_apart
from transforms.formats.pdf.ocr.skew import measure_skew


def lines_of(scan):
    return [strip for strip in scan.strips(0) if len(strip.letters) > 2]


@pytest.mark.parametrize("degrees", [-9, -1.3, 0, 0.4, 3])
@pytest.mark.parametrize("quarters", [0, 1])
def test_skew_is_measured_whichever_way_the_text_runs(degrees, quarters):
    grey = np.rot90(np.asarray(scanned(prose(*PROSE), degrees)), quarters).copy()
    assert measure_skew(grey) == pytest.approx(degrees, abs=0.07)


def test_a_photo_is_not_askew():
    assert measure_skew(np.asarray(photo())) == 0


def test_rules_are_found_on_the_straightened_page_and_words_make_none():
    drawing = taken_apart(scanned(with_table(), 1.2)).drawing()
    assert [rule.top for rule in drawing.level] == pytest.approx(range(130, 211, 16), abs=1)
    assert [rule.left for rule in drawing.upright] == pytest.approx(range(72, 433, 90), abs=1)
    assert all(rule.drawn for rule in drawing.level)


def test_the_edges_of_shading_are_rules_that_are_not_drawn():
    drawing = taken_apart(scanned(with_table(style="shaded"))).drawing()
    assert [rule.drawn for rule in drawing.level] == [False] * 6


def test_a_rule_of_one_row_is_found_but_not_a_letter_that_nearly_fills_the_row():
    pdf = Pdf()
    pdf.line(72, 100, 300, 100)
    pdf.line(72, 111.5, 300, 111.5)
    pdf.line(200, 100, 200, 111.5)
    pdf.text(80, 110, "Hill Field", "Helvetica-Bold", 12)
    assert [round(rule.left) for rule in taken_apart(scanned(pdf)).drawing().upright] == [200]


def test_the_strokes_of_huge_letters_are_no_rules():
    pdf = Pdf()
    pdf.text(72, 150, "FIELD", "Helvetica", 80)
    drawing = taken_apart(scanned(pdf)).drawing()
    assert drawing.level == drawing.upright == []


def test_each_cell_is_a_strip():
    pdf = Pdf()
    pdf.table(100, CROPS, widths=[40, 27, 27, 36])
    strips = taken_apart(scanned(pdf)).strips(0)
    assert sum(bool(strip.letters) for strip in strips) == 20


def test_white_letters_on_a_band_are_cut_out_as_ink():
    pdf = Pdf()
    pdf.box(72, 100, 300, 116, grey=0.2)
    pdf.canvas.setFillGray(1)
    pdf.text(100, 112, "Harvest", "Helvetica-Bold", 11)
    scan = taken_apart(scanned(pdf))
    [strip] = lines_of(scan)
    shades = scan.ink(strip, 0).shades
    assert shades[0].max() < 0.2 and 0.15 < shades.mean() < 0.5
    assert strip.left / SCALE == pytest.approx(100, abs=2)


@pytest.mark.parametrize("dirt", ["dither", "specks"])
def test_dots_do_not_hide_the_lines(dirt):
    grey = np.asarray(scanned(prose(*PROSE)))
    if dirt == "dither":
        dirty = Image.fromarray((0.85 * grey).astype(np.uint8)).convert("1").convert("L")
    else:
        specks = np.random.default_rng(0).random(grey.shape) < 0.004
        dirty = Image.fromarray(np.where(specks, 0, grey))
    assert len(lines_of(taken_apart(dirty))) == 6


def test_specks_near_a_line_do_not_widen_its_strip():
    grey = np.array(scanned(prose()))
    for step in range(8):
        grey[176 - 4 * step : 179 - 4 * step, 300 + 60 * step : 303 + 60 * step] = 0
    assert lines_of(taken_apart(Image.fromarray(grey)))[0].height < 36
