import os

import pytest

from schemas.errors import UsageError
from tests.samples import gzipped, page, rows, write
from transforms.sources.inputs import expand_inputs

NAMES = ["a.html", "sub/b.html", "sub/deep/c[1].html"]


@pytest.fixture
def site(tmp_path, monkeypatch):
    hidden = [".DS_Store", "sub/.git/HEAD", "_SUCCESS"]
    monkeypatch.chdir(write(tmp_path / "site [old]", dict.fromkeys(NAMES + hidden, b"<p>")))
    return tmp_path / "site [old]"


def found(site, *arguments, **options):
    files = expand_inputs(map(str, arguments), **options).files
    return [os.path.relpath(file.path, site) for file in files]


def test_a_folder_is_read_to_any_depth_and_hidden_files_are_counted(site):
    assert found(site, site) == NAMES
    assert expand_inputs(["."]).hidden == 3


def test_globs_and_names_that_look_like_them(site):
    assert found(site, "**/*.html") == NAMES
    assert found(site, "s*") == NAMES[1:]
    assert found(site, NAMES[2]) == NAMES[2:]
    assert found(site, ".DS_Store") == [".DS_Store"]


def test_a_file_named_twice_is_read_once(site):
    assert found(site, ".", "sub/../a.html", (site / "a.html").as_uri(), "**") == NAMES


def test_links_are_followed_but_no_folder_is_read_twice(site, tmp_path):
    (site / "sub/loop").symlink_to(site)
    (site / "latest").symlink_to("sub")
    (site / "more").symlink_to(write(tmp_path / "other", {"d.html": b"<p>"}))
    (site / "broken").symlink_to("nowhere")
    assert found(site, ".") == sorted([*NAMES, "more/d.html", "broken"])


def test_an_excluded_folder_is_known_under_any_name(site, tmp_path):
    (tmp_path / "alias").symlink_to(site / "sub")
    for argument in (".", "**/*.html"):
        assert found(site, argument, exclude=[str(tmp_path / "alias")]) == ["a.html"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_lists(site, encoding):
    text = f"b.html\r\n\r\n# a comment, déjà vu\r\n {site / 'a.html'} \r\n"
    write(site, {"sub/list.gz": gzipped(text.encode(encoding))})
    assert found(site, "@sub/list.gz") == NAMES[:2]


def test_a_list_starts_from_the_current_folder_or_a_given_one(site, tmp_path):
    write(tmp_path, {"one.txt": b"sub/b.html", "two.txt": b"b.html"})
    assert found(site, f"@{tmp_path}/one.txt") == ["sub/b.html"]
    assert found(site, f"@{tmp_path}/two.txt", list_base="sub") == ["sub/b.html"]


@pytest.mark.parametrize("argument", ["missing.html", "*.pdf", "", "@missing.txt", "odd://a/b"])
def test_an_input_that_matches_nothing_is_an_error(site, argument):
    with pytest.raises(UsageError):
        expand_inputs(["a.html", argument])


def test_a_glob_goes_round_no_loop(site):
    for name in ("loop", "again", "sub/up"):
        (site / name).symlink_to(site)
    assert found(site, "**/*.html") == found(site, "**/**/*.html") == NAMES


def test_a_glob_may_need_a_link(site):
    (site / "latest").symlink_to("sub")
    assert found(site, "**/latest/*.html") == ["latest/b.html"]


def test_a_file_that_several_paths_lead_to_is_read_by_its_own(site):
    (site / "0.html").symlink_to("a.html")
    (site / "alias").symlink_to("sub")
    assert found(site, "alias", "alias/b.html", ".", "*.html") == NAMES


def test_a_glob_in_a_folder_with_brackets(site):
    assert found(site, site / "sub/*.html") == ["sub/b.html"]


def test_a_glob_reads_hidden_files_only_by_their_dot(site):
    assert found(site, "*/.git/*") == ["sub/.git/HEAD"]
    assert found(site, "sub/*") == NAMES[1:]


@pytest.mark.parametrize("argument", [".", "**/*.html"])
@pytest.mark.parametrize(
    ("globs", "left"),
    [
        (["deep"], [0, 1]),
        (["sub/"], [0]),
        (["./sub/deep"], [0, 1]),
        (["b.*"], [0, 2]),
        (["sub/*.html"], [0, 2]),
        (["**/deep/**"], [0, 1]),
        (["*/sub/*"], [0]),
        (["c[1].html", "a.html"], [1]),
        (["ub", "*.htm", ""], [0, 1, 2]),
    ],
)
def test_exclude(site, argument, globs, left):
    assert found(site, argument, exclude=globs) == [NAMES[n] for n in left]


def test_exclude_takes_named_files_too_but_not_the_folders_above(site):
    assert found(site, *NAMES, exclude=["deep", "a.*"]) == ["sub/b.html"]
    assert found(site, site, exclude=[site.parent.name]) == NAMES
    with pytest.raises(UsageError, match="check --exclude"):
        found(site, ".", exclude=["*.html"])


def test_the_output_is_entered_only_by_name(site):
    assert found(site, ".", output=str(site / "sub")) == ["a.html"]
    assert found(site, "sub/deep", "sub/b.html", output=str(site / "sub")) == NAMES[1:]


def test_what_docbeam_wrote_in_an_input_is_not_read(docbeam, tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"in/a.html": page("a"), "in/old/mine.html": page("b")}))
    for command in (
        "extract in/a.html -o in/old",
        "report in/old -o in/report",
        "show in/a.html --html in/single.html",
        "extract in -o out",
        "extract in/**/*.html -o again",
    ):
        assert docbeam(*command.split()).status == 0
    for output in (tmp_path / "out", tmp_path / "again"):
        assert sorted(row["title"] for row in rows(output, "documents")) == ["Page a", "Page b"]
        assert rows(output, "errors") == []
    for named in ("in/old/documents", "in/*/documents/*.parquet"):
        assert len(expand_inputs([named]).files) == 2
