from tests.transforms.content.pages import document
from tests.transforms.training.sites import save


def test_scores_are_by_page_type(docbeam, tmp_path):
    page = document("<p>one two three four</p><p>five six</p>")
    rows = [
        {"html": page, "page_type": "half", "main_text": "one two three"},
        {"html": page, "page_type": "xpath", "main_xpaths": ["//p"]},
        {
            "html": page,
            "page_type": "phrases",
            "must_contain": ["two three", "seven"],
            "must_not_contain": ["eight"],
        },
    ]
    data = save(tmp_path / "pages.jsonl", rows)

    outcome = docbeam("evaluate", data, "--content", "all", "--workers", 1, "--worst", 1)

    assert [line.split() for line in outcome.out.splitlines()[1:5]] == [
        ["half", "1", "0.500", "1.000", "0.667"],
        ["phrases", "1", "1.000", "0.500", "0.667"],
        ["xpath", "1", "1.000", "1.000", "1.000"],
        ["all", "3", "0.833", "0.833", "0.778"],
    ]
    assert outcome.out.splitlines()[5].startswith("F1 0.667")
