"""How structure is written into a passage: as punctuation, tags, tokens or words."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from schemas.errors import UsageError
from schemas.outline import Block, Outline
from transforms.data_files import Sections, shipped_sections, user_sections
from transforms.linearize.excerpts import Pieces
from transforms.linearize.marks import mark_edges
from transforms.linearize.settings import PassageSettings
from transforms.resources import load_resource
from transforms.text.scripts import HAN_AND_KANA, KANA

_MARK_TAGS = {"strong": "strong", "emphasis": "em", "code": "code", "link": "a", "math": "math"}
_MARK_TAGS |= {"strikethrough": "del", "subscript": "sub", "superscript": "sup"}
_MARK_KINDS = {"strong": "emphasis", "emphasis": "emphasis", "link": "link"}
_FIXED_TAGS = ("title", "caption", "th", "td")


class Tag(str):
    """A start or end tag among a passage's pieces."""


class Joints(NamedTuple):
    """What stands before, between and after the steps of a path."""

    before: str
    between: str
    after: str


_SPACES = Joints("", " ", " ")
_HEADINGS = Joints("", " > ", "\n")
_HEADERS = Joints("", " > ", ": ")


@dataclass(frozen=True)
class TagStyle:
    """The strings that stand for structure. The defaults are those of `--tags plain`."""

    path: Joints = _HEADINGS
    row: Joints = _HEADERS
    column: Joints = _HEADERS
    # Around the values that share an upper column header.
    shared: tuple[str, str] = (" (", ")")
    between_values: str = "; "
    row_stop: str = ""
    between_leaves: str = "\n"
    bullets: bool = True
    # Tokens by tag name or kind. None keeps the source's tags; an empty table writes none.
    tokens: Mapping[str, str] | None = field(default_factory=dict)
    ends: str = "both"

    def tags(self, name: str, kind: str = "hierarchy") -> tuple[Pieces, Pieces]:
        """Return what stands before and after the text of an element."""
        if self.tokens is None:
            start, end = f"<{name}>", f"</{name}>"
        elif token := self.tokens.get(name.lower(), self.tokens.get(kind, "")):
            start, end = (f"{token} ", f" {token}") if kind == "hierarchy" else (token, token)
        else:
            return [], []
        return (
            [] if self.ends.endswith("end") else [Tag(start)],
            [] if self.ends.endswith("start") else [Tag(end)],
        )

    def write_path(self, steps: Iterable[tuple[str, str]], joints: Joints) -> Pieces:
        """Join the tag and text of each step."""
        pieces: Pieces = []
        untagged = self.tokens == {}
        for name, text in steps:
            pieces.append(joints.between if pieces else joints.before)
            if untagged:
                pieces.append(text)
            else:
                start, end = self.tags(name)
                pieces += (*start, text, *end)
        return [*pieces, joints.after] if pieces else pieces

    def write_marks(self, block: Block) -> Pieces:
        """Return a block's text with the tags of its emphasis and links."""
        pieces, done = [], 0
        for offset, opens, mark in mark_edges(block.marks):
            tags = self.tags(_MARK_TAGS[mark.kind], _MARK_KINDS.get(mark.kind, mark.kind))
            if tag := tags[0 if opens else 1]:
                pieces += [block.text[done:offset], *tag]
                done = offset
        return [*pieces, block.text[done:]]

    def trim(self, pieces: Pieces) -> Pieces:
        """Drop the first and last tag where only those between two texts are wanted."""
        if not self.ends.startswith("inner"):
            return pieces
        pieces = [piece for piece in pieces if piece]
        return pieces[isinstance(pieces[0], Tag) : len(pieces) - isinstance(pieces[-1], Tag)]


_PLAIN = TagStyle()


def style_for(settings: PassageSettings, outline: Outline) -> TagStyle:
    """Return the style that the settings ask for, in the document's language."""
    if settings.tags == "plain":
        return _PLAIN
    if settings.tags == "words":
        languages = _tag_table(settings)["words"]
        words = languages.get(_language(outline)) or languages["en"]
        path, row, column = (Joints(*words[name]) for name in ("path", "row", "column"))
        return TagStyle(path, row, column, between_values=words["and"], row_stop=words["stop"])
    return TagStyle(
        path=_SPACES,
        row=_SPACES,
        column=_SPACES,
        shared=(" ", ""),
        between_values=" ",
        between_leaves=" ",
        bullets=False,
        tokens=None if settings.tags == "keep" else _tokens(settings),
        ends=settings.tag_ends,
    )


def tag_tokens(settings: PassageSettings, outlines: Iterable[Outline] = ()) -> list[str]:
    """List the tags that passages may hold, for a tokenizer's vocabulary.

    `--tags keep` writes the source's own names, so it needs the outlines.
    """
    if settings.tags != "keep":
        return sorted(set(_tokens(settings).values()) - {""})
    names = {block.tag for outline in outlines for block in outline.blocks}
    names.update(_FIXED_TAGS, _MARK_TAGS.values())
    return [tag for name in sorted(names) for tag in (f"<{name}>", f"</{name}>")]


def _tokens(settings: PassageSettings) -> dict[str, str]:
    if settings.tags == "kind":
        return _tag_table(settings)["tokens"]
    return {"hierarchy": settings.tag_token} if settings.tags == "token" else {}


def _language(outline: Outline) -> str:
    if outline.metadata.language:
        return outline.metadata.language.partition("-")[0].lower()
    blocks = outline.blocks[:50]
    cells = (cell.text for block in blocks if block.table for cell in block.table.cells[:50])
    sample = "".join([*(block.text[:200] for block in blocks), *cells])
    if len(re.findall(f"[{HAN_AND_KANA}]", sample)) * 5 < len(sample):
        return "en"
    return "ja" if re.search(f"[{KANA}]", sample) else "zh"


def _tag_table(settings: PassageSettings) -> Sections:
    return load_resource(settings.tag_table, _extended) if settings.tag_table else _shipped()


@cache
def _shipped() -> Sections:
    return shipped_sections("linearize/tags.toml")


def _extended(data: bytes) -> Sections:
    table = shipped_sections("linearize/tags.toml")
    added = user_sections(data, table)
    for name, token in added.get("tokens", {}).items():
        if not isinstance(token, str) or token.split() not in ([], [token]):
            raise UsageError(f"tokens.{name} must be one word or empty, not {token!r}")
        table["tokens"][name.lower()] = token
    english = table["words"]["en"]
    for language, words in added.get("words", {}).items():
        if not isinstance(words, dict) or not all(_like(words[k], english.get(k)) for k in words):
            raise UsageError(
                f"[words.{language}] takes path, row and column (three strings each), "
                "and `and` and `stop` (one string each)"
            )
        table["words"][language.lower()] = (table["words"].get(language.lower()) or english) | words
    return table


def _like(value: Any, model: Any) -> bool:
    if isinstance(model, list):
        return isinstance(value, list) and [type(entry) for entry in value] == [str] * len(model)
    return isinstance(model, str) and isinstance(value, str)
