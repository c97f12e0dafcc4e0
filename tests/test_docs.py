"""The `sh` and `python` blocks of each page run as written, in order, as from a checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.samples import ROOT

BLOCK = re.compile(r"^(<!-- not run -->\n+)?```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# These make the environment that this test runs in, and CI runs them itself.
SET_UP = re.compile(
    r"^(make|git clone|cd docbeam|\S*pip install|\S+ \S*/activate)\b.*", re.MULTILINE
)
MAKE_RUN = re.search(r"^run:.*\n\t\$\(BIN\)/(.*)", (ROOT / "Makefile").read_text(), re.MULTILINE)[1]
HEAVY = {"question-answering.md"}


def blocks(page):
    return [found[1:] for found in BLOCK.findall(page.read_text()) if not found[0]]


PAGES = [
    pytest.param(page, id=page.name, marks=[pytest.mark.heavy] * (page.name in HEAVY))
    for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
    if blocks(page)
]


@pytest.mark.parametrize("page", PAGES)
def test_examples_run(page, tmp_path, monkeypatch):
    for folder in ("examples", "templates", "benchmarks"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / ".venv").symlink_to(sys.prefix)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    names = {"__name__": "__main__"}
    for language, code in blocks(page):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
        else:
            script = SET_UP.sub("", re.sub(r"(?m)^make run\b", MAKE_RUN, code))
            subprocess.run(["bash", "-e", "-o", "pipefail", "-c", script], check=True)


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text())
    for target in re.findall(r"\]\((?!\w+:|#)([^)#]+)", prose):
        assert (page.parent / target).exists(), target
