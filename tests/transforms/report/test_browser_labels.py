import json
import shlex

import pytest

import transforms
from tests.samples import ROOT
from tests.transforms.report.browser import block, open_page, saved_labels
from tests.transforms.report.firefox import firefox, wait_for
from tests.transforms.report.pages import TIDE_MILL, story

pytestmark = pytest.mark.heavy

STORIES = {"a.html": story("sea wall"), "b.html": story("creek")}


@pytest.fixture
def mill(tab, docbeam, tmp_path):
    docbeam("show", ROOT / "examples" / "tide-mill.html", "--html", tmp_path / "one.html")
    tab.goto((tmp_path / "one.html").as_uri())
    return tab


def sides(line, element):
    return [each["kept"] for each in line["blocks"] if element in each["xpath"]]


def test_ranges_and_groups(mill, tmp_path):
    block(mill, "The sluice gate was rebuilt").click()
    block(mill, "elm paddles").click(modifiers=["Shift"])
    mill.reload()
    assert mill.locator(".flipped").count() == 3
    _, [line] = saved_labels(mill, tmp_path)
    assert sides(line, "/article/ul/li") == [False] * 3
    mill.get_by_role("button", name="Keep all").first.click()
    assert block(mill, "We use cookies").locator("input").is_checked()


def test_selecting_text_flips_nothing(mill):
    text = block(mill, "elm paddles").locator(".text")
    text.hover(position={"x": 1, "y": 8})
    mill.mouse.down()
    text.hover(position={"x": 150, "y": 8})
    mill.mouse.up()
    assert mill.evaluate("getSelection().toString()").startswith("The wheel received")
    assert mill.locator("#tray").is_hidden()
    for clicks, selected in [(2, "wheel"), (3, "The wheel received 32 new elm paddles.")]:
        text.click(click_count=clicks, position={"x": 45, "y": 8})
        assert mill.evaluate("getSelection().toString()").strip() == selected
        assert mill.locator("#tray").is_hidden()
    text.click(position={"x": 45, "y": 8})
    assert mill.locator(".flipped").count() == 1


def test_a_double_click_confirms_and_reset_asks_first(mill):
    mill.get_by_role("button", name="All correct").dblclick()
    assert mill.locator("#block-count").inner_text().endswith("all correct")
    block(mill, "elm paddles").click()
    asked = []
    mill.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    mill.get_by_role("button", name="Reset").click()
    assert asked == ["Undo 1 flip on this page?"] and mill.locator(".flipped").count() == 1
    mill.once("dialog", lambda dialog: dialog.accept())
    mill.get_by_role("button", name="Reset").click()
    assert not mill.locator(".flipped").count() and mill.locator("#tray").is_hidden()


def correct(tab, folder, title, *texts):
    tab.goto((folder / "index.html").as_uri())
    open_page(tab, title)
    tab.get_by_label("Unfold all").check()
    for text in texts:
        block(tab, text).click()


def test_two_rounds_of_training_as_the_page_says_both_hold(
    tab, docbeam, extract, report, tmp_path, monkeypatch
):
    def train():
        """Save, and run the page's command. Return the options that it gives for extracting."""
        saved_labels(tab, tmp_path)
        _, *arguments = shlex.split(tab.locator("#train-command").inner_text())
        outcome = docbeam(*arguments, "--workers", 1)
        assert outcome.status == 0, outcome.err
        return shlex.split(tab.locator("#extract-options").inner_text())

    monkeypatch.chdir(tmp_path)
    unseen = story("old ferry")
    before = transforms.extract(unseen).text
    assert "Readers who liked" in before and "Filed under" not in before
    folder = report(extract(files := STORIES | {"mill.html": TIDE_MILL}))
    for title in ("The sea wall", "The creek"):
        correct(tab, folder, title, "Readers who liked", "Filed under")
    options = train()
    # The first round must hold through the model, and not because its labels are saved again.
    tab.once("dialog", lambda dialog: dialog.accept())
    tab.get_by_role("button", name="Discard all labels").click()
    assert tab.locator("#tray").is_hidden()

    correct(tab, report(extract(files, *options)), "The tide mill", "We use cookies")
    _, model, _ = train()
    assert model != options[1]
    after = transforms.extract(unseen, model=model).text
    assert "Readers who liked" not in after and "Filed under old ferry" in after
    assert after.count("was surveyed again") == 5 and "Privacy" not in after
    assert "We use cookies" in transforms.extract(TIDE_MILL, model=model).text


def test_labels_outlast_a_report_with_other_documents(tab, extract, report, tmp_path):
    run, inputs = extract(STORIES), tmp_path / "in"
    folder = report(run, "--sample", 0, "--id", inputs / "a.html")
    correct(tab, folder, "The sea wall", "Privacy")
    correct(tab, report(run, "--sample", 0, "--id", inputs / "b.html"), "The creek", "Filed under")
    _, lines = saved_labels(tab, tmp_path)
    found = {"sea wall" in line["html"]: sides(line, "footer") for line in lines}
    assert found == {True: [False, True], False: [True, False]}
    assert "The sea wall 1 flipped, in an earlier report" in tab.locator("#tray-pages").inner_text()


def test_labels_stay_on_their_side_when_the_model_changes_its_mind(tab, extract, report, tmp_path):
    correct(tab, report(extract(STORIES)), "The creek", "Privacy")
    [first] = saved_labels(tab, tmp_path)[1]
    correct(tab, report(extract(STORIES, "--content", "all", "--overwrite")), "The creek")
    assert block(tab, "Privacy").locator("input").is_checked()
    assert "Filed under" in " ".join(tab.locator(".flipped").all_inner_texts())
    assert saved_labels(tab, tmp_path)[1] == [first]


def test_flips_that_the_first_release_stored_are_still_saved(tab, extract, report, tmp_path):
    key, pages = "0123456789abcdef", tmp_path / "report" / "pages"
    blocks = [{"xpath": f"/html/body/p[{n}]", "run": 0, "kept": True} for n in (1, 2)]
    line = {"format_version": 1, "id": "a", "url": None, "html": "<p>A<p>B", "blocks": blocks}
    listed = {key: {"name": "Old page", "file": "fedcba9876543210.html"}}
    pages.mkdir(parents=True)
    (pages / f"{key}.js").write_text(f"window.labelLine = {json.dumps(line)};\n")
    (pages / "label-pages.js").write_text(f"window.labelPages = {json.dumps(listed)};\n")
    tab.goto((report(extract(STORIES)) / "index.html").as_uri())
    state = json.dumps({"flipped": [1], "confirmed": False})
    tab.evaluate(f"localStorage.setItem('docbeam-labels-1:{key}', '{state}')")
    tab.reload()
    [saved] = saved_labels(tab, tmp_path)[1]
    assert sides(saved, "/p") == [True, False]


def test_firefox_saves_the_labels_of_all_pages(extract, report, tmp_path):
    index = report(extract(STORIES | {"c.html": story("weir")})) / "index.html"

    def open_story(title):
        browser.go(index)
        browser.click(f"//table//a[. = '{title}']")
        browser.find(f"//h1[. = '{title}']/ancestor::body//*[@id='block-count'][text()]")

    with firefox(tmp_path) as browser:
        browser.go(index)
        browser.evaluate("localStorage.setItem('probe', 'index')")
        for count, title in enumerate(("The sea wall", "The creek", "The weir"), 1):
            open_story(title)
            browser.click("//label[contains(., 'Filed under')]")
            browser.find(f"//*[@id='tray-count'][starts-with(., '{count} page')]")
        assert browser.evaluate("localStorage.getItem('probe')") is None, "storage is not apart"
        # Labels that are taken back on one page must not return from another page's copy.
        open_story("The sea wall")
        browser.click("//label[contains(., 'Filed under')]")
        browser.find("//*[@id='tray-count'][. = '2 pages']")
        browser.go(index)
    with firefox(tmp_path) as browser:
        open_story("The creek")
        browser.click("//*[@id='save-labels']")
        saved = tmp_path / "labels.jsonl"
        text = wait_for(lambda: saved.exists() and saved.read_text("utf-8"))
    lines = list(map(json.loads, text.splitlines()))
    assert [sides(line, "footer") for line in lines] == [[True, False]] * 2
    assert "sea wall" not in text
