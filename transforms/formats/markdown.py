"""Markdown, in GitHub's dialect, with front matter."""

import re
from functools import cache
from typing import TYPE_CHECKING

from schemas.outline import Metadata, Outline
from transforms.document import Document
from transforms.formats.format import Format, decoded

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

    from transforms.settings import Settings

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\n(?=(?:#.*\n|\n)*[\w\"'-]+ *[:=])(.*?\n)(?:\1|\.\.\.)[ \t]*(?:\n|$)", re.S
)
_FIELD = re.compile(r"^(\w+) *[:=] *[\"'\[]*([^|>\s].*?)[\"'\]\s]*$", re.MULTILINE)
# The parser's tokens for a line take about the memory of this many nodes.
_NODES_PER_LINE = 2


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.tasklists import tasklists_plugin

    # The default of 20 levels drops, in silence, what is in a list nested ten deep.
    parser = MarkdownIt("commonmark", {"maxNesting": 200}).enable(["table", "strikethrough"])
    parser.use(tasklists_plugin).use(footnote_plugin)
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, allow_labels=False)
    rules = {
        "footnote_ref": lambda token: f"[{token.meta['id'] + 1}]",
        "footnote_block_open": lambda token: "",
        "footnote_block_close": lambda token: "",
        "footnote_open": lambda token: f"<div>[{token.meta['id'] + 1}] ",
        "footnote_close": lambda token: "</div>",
        "footnote_anchor": lambda token: "",
        "math_inline": lambda token: _math(token.content),
        "math_block": lambda token: f"<p>{_math(token.content)}</p>",
    }
    for name, rule in rules.items():
        parser.add_render_rule(name, lambda _, tokens, at, *rest, rule=rule: rule(tokens[at]))
    return parser


def _math(tex: str) -> str:
    return '<script type="math/tex">' + tex.replace("</", "< /") + "</script>"


def _read(document: Document, settings: "Settings") -> Outline:
    from transforms.formats.draft import Draft, finish
    from transforms.formats.html.parse import parse_html
    from transforms.formats.html.tree_limits import check_weight
    from transforms.formats.properties import declared

    text, warnings = decoded(document)
    check_weight(_NODES_PER_LINE * text.count("\n") + text.count("|"), len(text), settings)
    text, metadata = re.sub(r"\r\n?", "\n", text), Metadata()
    if matter := _FRONT_MATTER.match(text):
        text, field = text[matter.end() :], dict(_FIELD.findall(matter[2])).get
        metadata = declared(
            field("title", ""), [field("author", "")], field("date", ""), field("lang", "")
        )
    # A footnote's number belongs in its first paragraph.
    html = re.sub(r"<div>(\[\d+\] )<p>", r"<div><p>\1", _parser().render(text))
    draft = Draft([(parse_html(html, settings), None)], metadata, warnings=warnings)
    return finish(draft, settings, document.origin.url)


FORMATS = [
    Format(
        "md",
        (".md", ".markdown"),
        recognise=lambda sample: False,
        suspect=lambda sample: sample.claimed.endswith("markdown") and sample.may_be_text,
        read=_read,
        cost=5,
    )
]
