import pytest

from tests.samples import ROOT
from tests.transforms.report.browser import PHONE, downloaded, open_page, saved_labels
from tests.transforms.report.pages import ACCOUNTS, TRAP, csv_rows, hostile_inputs, shown_pages

pytestmark = pytest.mark.heavy


def test_the_keyboard_alone_finds_a_page_and_flips_a_block(tab, index):
    tab.goto(index)
    tab.keyboard.type("/tide\n\n")
    tab.wait_for_url("**/pages/*")
    while not tab.evaluate("Boolean(document.activeElement.closest('#blocks'))"):
        tab.keyboard.press("Tab")
    for _ in range(60):
        if tab.evaluate("document.activeElement.labels?.[0]?.textContent.includes('elm paddles')"):
            break
        tab.keyboard.press("ArrowDown")
    tab.keyboard.press("Space")
    assert "elm paddles" in tab.locator(".flipped").inner_text()
    tab.get_by_role("tab", name="Markdown").press("ArrowRight")
    assert tab.locator("#passages-pane").is_visible()
    tab.keyboard.press("l")
    tab.wait_for_url("**/index.html#*")
    assert tab.locator("#tray-count").inner_text() == "1 page"
    assert tab.locator(":focus").inner_text() == "The tide mill turns again"


def test_a_pdf_pairs_cells_with_boxes_and_downloads_csv(tab, index, tmp_path):
    tab.goto(index)
    open_page(tab, "Oyster survey")
    tab.locator("#t1").get_by_text("47", exact=True).hover()
    assert tab.locator("rect.lit").get_attribute("data-twin") == "t1-3-3"
    tab.locator("rect.lit").click()
    assert facts(tab)["Column"] == "Autumn > Oysters per m²"
    tab.get_by_label("Cells").uncheck()
    assert not tab.locator("rect.cell:visible").count()
    path = downloaded(tab, tab.get_by_role("link", name="Download CSV").first, tmp_path)
    assert path.name == "survey-t1.csv"
    assert csv_rows(path.read_bytes())[3] == ["Heron Spit", "31", "54", "47", "63"]


def facts(tab):
    names, values = (
        tab.locator(f"#t1 .cell-facts {tag}").all_inner_texts() for tag in ("dt", "dd")
    )
    return dict(zip(names, values, strict=True))


def test_a_cell_tells_its_headers_and_value(tab, extract, report):
    tab.goto((report(extract({"a.html": ACCOUNTS}, "--content", "all")) / "index.html").as_uri())
    open_page(tab, "Accounts")
    tab.get_by_role("tab", name="Tables").click()
    tab.get_by_role("cell", name="$1.1").click()
    expected = {"Row": "Fares", "Column": "2024", "Scale": "millions", "Value": "1,100,000 $"}
    assert facts(tab) == expected
    tab.keyboard.press("ArrowDown")
    assert facts(tab) == expected | {"Row": "Fuel", "Value": "-400,000 $"}
    tab.keyboard.press("ArrowRight")
    assert facts(tab)["Column"] == "2023"


@pytest.mark.parametrize("size", [{"width": 1280, "height": 800}, PHONE])
def test_a_picture_zooms_and_turns_with_its_outlines(tab, docbeam, tmp_path, size):
    docbeam("show", ROOT / "examples" / "oyster-survey.pdf", "--html", tmp_path / "one.html")
    tab.set_viewport_size(size)
    tab.goto((tmp_path / "one.html").as_uri())
    viewer = tab.locator(".viewer").first

    def measure():
        """The picture's size, and the table's left and top as shares of it."""
        picture, table = (viewer.locator(each).bounding_box() for each in ("img", "rect.table"))
        left, top = (table["x"] - picture["x"]), (table["y"] - picture["y"])
        right = (left + table["width"]) / picture["width"]
        bottom = (top + table["height"]) / picture["height"]
        shares = [left / picture["width"], top / picture["height"], right, bottom]
        return [picture["width"], picture["height"]], pytest.approx(shares, abs=0.01)

    (width, height), upright = measure()
    left, top, right, bottom = upright.expected
    viewer.get_by_role("button", name="Zoom in").dblclick()
    assert measure() == (pytest.approx([2 * width, 2 * height], abs=2), upright.expected)
    port = viewer.locator(".port")
    port.hover()
    before, box = port.evaluate("port => port.scrollLeft"), port.bounding_box()
    tab.mouse.down()
    tab.mouse.move(box["x"] + box["width"] / 2 - 50, box["y"] + box["height"] / 2)
    tab.mouse.up()
    assert port.evaluate("port => port.scrollLeft") == pytest.approx(before + 50, abs=2)
    assert tab.evaluate("document.documentElement.scrollWidth") == size["width"]
    viewer.get_by_role("button", name="Zoom out").dblclick()
    viewer.get_by_role("button", name="Rotate right").click()
    turned = pytest.approx([width, width * width / height], abs=2)
    assert measure() == (turned, [1 - bottom, left, 1 - top, right])
    assert viewer.locator("img").bounding_box() == pytest.approx(port.bounding_box(), abs=2)
    viewer.get_by_role("button", name="Rotate left").click()
    assert measure()[1] == upright.expected


def test_the_marks_are_explained_on_the_page(tab, index):
    tab.goto(index)
    open_page(tab, "The tide mill")
    tab.get_by_text("What the marks mean").click()
    assert tab.get_by_text("A part of the page that is mostly content").is_visible()
    explained = tab.locator("#legend dt").all_inner_texts()
    assert tab.locator(".group > header .chip").first.inner_text() in explained


def test_nothing_of_a_hostile_document_runs_or_loads(tab, docbeam, extract, report, tmp_path):
    folder = report(extract(inputs := hostile_inputs(), "--content", "all"))
    docbeam("show", tmp_path / "in" / next(iter(inputs)), "--html", folder / "one.html")
    labelled = 0
    for path in sorted(shown_pages(folder), reverse=True):
        tab.goto(path.as_uri())
        for each in tab.get_by_role("tab").all():
            each.click()
            for cell in tab.locator("[data-facts]:visible").all():
                cell.click()
        if tab.locator("#confirm").is_visible():
            tab.locator("#confirm").click()
            assert saved_labels(tab, tmp_path)[1][0]["id"] == TRAP
            tab.locator("#reset").click()
            labelled += 1
        assert tab.evaluate("window.taken") is None
        assert TRAP in tab.locator("main").inner_text()
    assert labelled == 2


def test_on_a_phone_no_page_is_too_wide_and_the_way_back_stays_in_sight(tab, index, tmp_path):
    tab.set_viewport_size(PHONE)
    for path in sorted(shown_pages(tmp_path / "report")):
        tab.goto(path.as_uri())
        if tab.locator("#confirm").is_visible():
            tab.locator("#confirm").click()
        for each in [tab.locator("h1"), *tab.get_by_role("tab").all()]:
            each.click()
            assert tab.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        if path.name != "index.html":
            tab.keyboard.press("End")
            back = tab.locator("#back")
            assert back.inner_text() in ("← All documents", "← List")
            assert 0 <= back.bounding_box()["y"] < 20 and back.bounding_box()["height"] >= 32
