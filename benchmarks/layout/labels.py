"""The true role and paragraph of each line: from a PDF's tags, or from its article's JATS."""

import json
import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.layout.parts import STATEMENTS
from transforms.formats.pdf.geometry import Box, rows_of
from transforms.formats.pdf.layout.lines import line_tags
from transforms.formats.pdf.layout.roles import TITLE
from transforms.formats.pdf.page import Drawing, Line, Role
from transforms.formats.pdf.raster import cluster
from transforms.formats.pdf.read.tags import ROLES, read_tags
from transforms.formats.pdf.read.text_layer import TextLayer
from transforms.formats.pdf.rules import without_typed_rules
from transforms.formats.pdf.settings import PdfSettings

# Chromium has no tag for a footnote, so the typesetter writes them as quotations.
TYPESET_ROLES = {**ROLES, "BlockQuote": Role.NOTE}


class Truth(NamedTuple):
    # A `Role`, or TITLE.
    role: int
    # Lines of one paragraph, and cells of one row, share a number. It is 0 where unknown.
    block: int = 0
    row: int = 0
    # False for a guess, which the line networks do not learn from.
    is_sure: bool = True


@dataclass
class TruePage:
    number: int
    frame: Box
    drawing: Drawing
    rows: list[list[Line]]
    truths: list[Truth]
    # The letters of the headings, where they may be run in.
    headings: frozenset[str] = frozenset()

    @property
    def lines(self) -> list[Line]:
        return [line for row in self.rows for line in row]


def _pages(path, most):
    layer = TextLayer(path.read_bytes(), "", PdfSettings())
    pdf = layer.open()
    for index in range(min(len(pdf), most)):
        content = layer.read(page := pdf[index], index + 1)
        if rows := without_typed_rules(rows_of(content.lines.get(0, [])))[0]:
            yield page, TruePage(index + 1, content.frame, content.drawing, rows, [])


def from_tags(path: Path, is_typeset: bool, most: int = 30) -> list[TruePage]:
    pages = []
    for source, page in _pages(path, most):
        if tags := read_tags(source, TYPESET_ROLES if is_typeset else ROLES):
            page.truths = [_tag_truth(tag, is_typeset) for tag in line_tags(page.lines, tags)]
            if path.name.startswith("journal"):
                page.headings = frozenset(map(heading_key, STATEMENTS))
            pages.append(page)
    return pages


def _tag_truth(tag, is_typeset):
    is_title = tag.name == "Title" or (is_typeset and tag.name == "H1")
    is_sure = bool(tag.name) or tag.role is Role.FURNITURE
    return Truth(TITLE if is_title else tag.role, tag.block, tag.row, is_sure)


def _key(text):
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text or "").casefold())


def heading_key(text):
    return re.sub(r"^\d+", "", _key(text))


class JatsArticle:
    """Finds lines in an article's title, headings, paragraphs, captions and cells."""

    def __init__(self, truth: dict) -> None:
        units = [
            (Role.CAPTION, _key(item["caption"])) for item in truth["tables"] + truth["figures"]
        ]
        self.headings = set()
        for text in filter(None, truth["markdown"].split("\n")):
            if text.startswith("##"):
                self.headings.add(heading_key(text))
            else:
                units.append((TITLE if text.startswith("# ") else Role.TEXT, _key(text)))
        self.headings.discard("")
        self.roles = [role for role, _ in units]
        self.text = "|".join(text for _, text in units)
        self.starts = [0, *accumulate(len(text) + 1 for _, text in units)]
        self.tables = [
            (table["page"] or 0, "|".join(_key(cell["text"]) for cell in table["cells"]))
            for table in truth["tables"]
        ]
        self.figure_pages = {figure["page"] for figure in truth["figures"]}

    def label(self, page: TruePage, repeated: set[str], body) -> None:
        found, self.at, self.rest = {}, 0, ""
        ink = np.vstack([page.drawing.images, page.drawing.paths])
        blots = cluster(ink, page.frame, 12) if page.number in self.figure_pages else []
        blots = [blot.padded(14) for blot in blots if min(blot.width, blot.height) > 50]
        last = Truth(Role.TEXT)
        for line in sorted(page.lines, key=lambda line: line.order):
            if _margin_key(line, page) in repeated:
                truth = Truth(Role.FURNITURE)
            else:
                truth = self._heading(line, last, body) or self._in_text(line)
            last = found[line] = truth or self._guess(line, page, blots)
        for row in page.rows:
            # A section's number may stand apart from its heading.
            for line, after in pairwise(row):
                is_number = re.fullmatch(r"[\d.| ]+", line.text) and after.left - line.right < 30
                if is_number and found[after].role == Role.HEADING:
                    found[line] = found[after]
        page.truths = [found[line] for line in page.lines]
        page.headings = frozenset(self.headings)

    def _heading(self, line, last, body):
        key, rest, self.rest = heading_key(line.text), self.rest, ""
        if key and rest.startswith(_key(line.text)):
            self.rest = rest[len(_key(line.text)) :]
            return last
        is_plain = (line.font, line.size) == body and not re.match(r"\d\.|[A-Z ]+$", line.text)
        if is_plain or line.text[0].islower() or line.size < 0.75 * body[1]:
            return None
        is_run_in = len(line.text) > 45 and line.text[0].isdigit() and line.font.italic
        for heading in self.headings:
            if is_run_in and key != heading:
                continue
            if key == heading or (len(key) > 22 and heading.startswith(key)):
                self.rest = heading[len(key) :]
                return Truth(Role.HEADING, id(line))
        return None

    def _in_text(self, line):
        key = _key(line.text)
        at = self.text.find(key[:14], self.at, self.at + 22) if key and self.at else -1
        if at < 0 and re.match(r"(table|fig\w*?|scheme)s?\d", key):
            at = f"|{self.text}".find(f"|{key[:30]}")
            at = at if at >= 0 and self.roles[self._unit(at)] == Role.CAPTION else -1
        for start in (0, len(key) - 24, len(key) // 3) if len(key) > 24 else ():
            if at < 0 and (found := self.text.find(key[start : start + 24])) >= 0:
                at = max(found - start, self.starts[self._unit(found)])
        if at < 0:
            return None
        end = self.text.find(key[-8:], at + max(0, len(key) - 25), at + len(key) + 25)
        self.at = end + len(key[-8:]) if end >= 0 else at + len(key)
        unit = self._unit(at)
        return Truth(self.roles[unit], unit + 1)

    def _unit(self, at):
        return bisect_right(self.starts, at) - 1

    def _guess(self, line, page, blots):
        key = _key(line.text)
        for first, cells in self.tables:
            if page.number == first and (key or "?") in cells.replace("|", ""):
                return Truth(Role.TABLE)
            if 0 < page.number - first < 3 and len(key) > 3 and f"|{key}" in cells:
                return Truth(Role.TABLE)
        if len(key) < 40 and any(blot.holds(line) for blot in blots):
            return Truth(Role.FIGURE)
        return Truth(Role.TEXT, is_sure=len(key) > 45 or line.font.math)


def _margin_key(line, page):
    edge = min(line.top, page.frame.bottom - line.bottom) / page.frame.height
    return f"{re.sub(r'[0-9]+', '#', line.text)} {line.top // 12}" if edge < 0.1 else None


def from_jats(path: Path) -> list[TruePage]:
    """Label an article by the text in the JSON file beside it."""
    article = JatsArticle(json.loads(path.with_suffix(".json").read_text("utf-8")))
    pages = [page for _, page in _pages(path, 30)]
    keys = Counter(key for page in pages for key in {_margin_key(n, page) for n in page.lines})
    repeated = {key for key, count in keys.items() if key and count > max(1, len(pages) / 4)}
    styles = Counter((n.font, n.size) for page in pages for n in page.lines if len(n.text) > 40)
    for page in pages:
        article.label(page, repeated, styles.most_common(1)[0][0])
    return pages
