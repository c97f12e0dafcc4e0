import json

import pytest

import transforms
from tests.samples import ROOT, page
from tests.transforms.report.browser import chromium
from tests.transforms.report.pages import SURVEY, TIDE_MILL, TRAP, csv_rows, hostile_inputs

pytestmark = pytest.mark.heavy

PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def tab(browser):
    """A page that fails the test if it logs anything or asks for anything but a local file."""
    context = browser.new_context(viewport={"width": 1280, "height": 800}, offline=True)
    faults = []
    context.on("console", lambda message: faults.append(message.text))
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda r: r.url.startswith(("file:", "blob:")) or faults.append(r.url))
    yield context.new_page()
    context.close()
    assert faults == []


@pytest.fixture
def index(extract, report):
    files = {"mill.html": TIDE_MILL, "survey.pdf": SURVEY, "café.html": page("Café"), "x.html": b""}
    return (report(extract(files)) / "index.html").as_uri()


def names(tab):
    return [name.split()[0] for name in tab.locator("#list a:visible").all_inner_texts()]


def open_page(tab, title):
    """Follow a link of the list, and wait until the page's scripts have run."""
    tab.locator("#list").get_by_role("link", name=title).click()
    tab.wait_for_url("**/pages/*")


def block(tab, text):
    return tab.locator(".block", has_text=text)


def downloaded(tab, control, folder):
    with tab.expect_download() as waiting:
        control.click()
    waiting.value.save_as(path := folder / waiting.value.suggested_filename)
    return path


def saved_labels(tab, folder):
    path = downloaded(tab, tab.get_by_role("button", name="Save labels"), folder)
    return path, [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def test_search_filter_sort_and_click_through(tab, index):
    tab.goto(index)
    assert names(tab) == ["Page", "The", "Oyster", "x.html"]
    tab.get_by_role("button", name="Words").click()
    tab.get_by_role("button", name="Words").click()
    assert names(tab) == ["Oyster", "The", "Page", "x.html"]
    tab.get_by_role("button", name="empty 1").click()
    assert names(tab) == ["x.html"]
    tab.get_by_role("button", name="Only empty").click()
    tab.get_by_label("Search").fill("CAFE page")
    assert names(tab) == ["Page"]
    tab.get_by_label("Search").fill("tide")
    open_page(tab, "The tide mill")
    assert tab.locator("h1").inner_text() == "The tide mill turns again"
    assert tab.locator("#blocks").is_visible() and tab.locator(".markdown").is_visible()
    tab.go_back()
    assert names(tab) == ["The"]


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
    tab.keyboard.press("Shift+Tab")
    assert tab.locator(":focus").inner_text() == "Reset"
    tab.get_by_role("tab", name="Markdown").press("ArrowRight")
    assert tab.locator("#passages-pane").is_visible()
    tab.keyboard.press("n")
    tab.get_by_role("heading", name="Oyster survey").wait_for()
    tab.wait_for_load_state()
    assert tab.locator("#tray-count").inner_text() == "1 page"


def test_ranges_groups_and_reset(tab, docbeam, tmp_path):
    docbeam("show", ROOT / "examples" / "tide-mill.html", "--html", tmp_path / "one.html")
    tab.goto((tmp_path / "one.html").as_uri())
    block(tab, "The sluice gate was rebuilt").click()
    block(tab, "elm paddles").click(modifiers=["Shift"])
    tab.reload()
    assert tab.locator(".flipped").count() == 3
    _, [line] = saved_labels(tab, tmp_path)
    items = [each["kept"] for each in line["blocks"] if "/article/ul/li" in each["xpath"]]
    assert items == [False] * 3
    tab.get_by_role("button", name="Keep all").first.click()
    assert block(tab, "We use cookies").locator("input").is_checked()
    tab.get_by_role("button", name="Reset").click()
    assert not tab.locator(".flipped").count() and tab.locator("#tray").is_hidden()


def story(topic):
    """A page of one site: a plug that reads like the article, and credits that do not."""
    prose = "".join(
        f"<p>The {topic} was surveyed again in {year}, when the volunteers walked its whole "
        "length, wrote down what they saw, and compared it with the notes of the year before.</p>"
        for year in range(2019, 2024)
    )
    return f"""<html><head><title>The {topic}</title></head><body>
    <nav><a href="/">Home</a> <a href="/news">News</a></nav><article><h1>The {topic}</h1>{prose}
    <p class="aside-x">Readers who liked the story of the {topic} may enjoy a walk with our guides,
    who know the marsh well, and who set out from the harbour on every morning of the summer.</p>
    </article><footer><div class="filed"><a href="/t">Filed under {topic}</a></div>
    <div><a href="/privacy">Privacy</a></div></footer></body></html>""".encode()


def test_labels_of_several_pages_teach_the_model_a_site(tab, docbeam, extract, report, tmp_path):
    unseen = story("old ferry")
    before = transforms.extract(unseen).text
    assert "Readers who liked" in before and "Filed under" not in before

    folder = report(extract({"a.html": story("sea wall"), "b.html": story("creek")}))
    tab.goto((folder / "index.html").as_uri())
    for title in ("The sea wall", "The creek"):
        open_page(tab, title)
        block(tab, "Readers who liked").click()
        block(tab, "Filed under").click()
        tab.go_back()
    labels, lines = saved_labels(tab, tmp_path)
    assert len(lines) == 2

    model = tmp_path / "site.model"
    outcome = docbeam("train", labels, "--base", "default", "--output", model, "--workers", 1)
    assert outcome.status == 0, outcome.err
    after = transforms.extract(unseen, model=model).text
    assert "Readers who liked" not in after and "Filed under old ferry" in after
    assert after.count("was surveyed again") == 5 and "Privacy" not in after
    assert transforms.extract(TIDE_MILL, model=model).text == transforms.extract(TIDE_MILL).text

    tab.once("dialog", lambda dialog: dialog.accept())
    tab.locator("#tray-count").click()
    tab.get_by_role("button", name="Discard all labels").click()
    assert tab.locator("#tray").is_hidden()


def test_a_pdf_pairs_cells_with_boxes_and_downloads_csv(tab, index, tmp_path):
    tab.goto(index)
    open_page(tab, "Oyster survey")
    tab.locator("#t1").get_by_text("47", exact=True).hover()
    assert tab.locator("rect.lit").get_attribute("data-twin") == "t1-3-3"
    assert tab.locator(".sheet img").first.evaluate("image => image.naturalHeight") == 1400
    tab.get_by_label("Cells").uncheck()
    assert not tab.locator("rect.cell:visible").count()
    path = downloaded(tab, tab.get_by_role("link", name="Download CSV").first, tmp_path)
    assert path.name == "survey-t1.csv"
    assert csv_rows(path.read_bytes())[3] == ["Heron Spit", "31", "54", "47", "63"]


def test_nothing_of_a_hostile_document_runs_or_loads(tab, docbeam, extract, report, tmp_path):
    folder = report(extract(inputs := hostile_inputs(), "--content", "all"))
    docbeam("show", tmp_path / "in" / next(iter(inputs)), "--html", folder / "one.html")
    labelled = 0
    for path in sorted(folder.rglob("*.html"), reverse=True):
        tab.goto(path.as_uri())
        for each in tab.get_by_role("tab").all():
            each.click()
        if tab.locator("#confirm").is_visible():
            tab.locator("#confirm").click()
            assert saved_labels(tab, tmp_path)[1][0]["id"] == TRAP
            tab.locator("#reset").click()
            labelled += 1
        assert tab.evaluate("window.taken") is None
        assert TRAP in tab.locator("main").inner_text()
    assert labelled == 2


def test_no_page_is_wider_than_a_phone(tab, index, tmp_path):
    tab.set_viewport_size(PHONE)
    for path in (tmp_path / "report").rglob("*.html"):
        tab.goto(path.as_uri())
        if tab.locator("#confirm").is_visible():
            tab.locator("#confirm").click()
        for each in [tab.locator("h1"), *tab.get_by_role("tab").all()]:
            each.click()
            assert tab.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
