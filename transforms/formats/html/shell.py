"""Knows a page that is only the shell of a script, which would build its text in a browser."""

import re

from schemas.nodes import NodeTree
from schemas.outline import Notice, Outline

NEEDS_SCRIPTS = Notice(
    "needs_javascript",
    "the page builds its text with JavaScript, which is not run; save it from a browser instead",
)
# A notice is a sentence or two. Some forums put whole threads in `noscript`.
_LONGEST_NOTICE = 300
_ASKS_FOR_SCRIPTS = re.compile(
    r"^(?=.*(?:javascript|\bjs\b))(?=.*(?:abl|requir|turn|without|support|a[ck]tiv|attiv|habilit"
    r"|включ|有効|無効|启用|啟用|开启|활성))",
    re.IGNORECASE | re.DOTALL,
)
_WAITS = re.compile(
    r"\W*(?:loading|please wait|just a moment|one moment|wird geladen|l[aä]d(?:t|en)|chargement"
    r"|cargando|carregando|caricamento|загрузка|読み込み中|加载中|正在加载|로딩)"
    r"(?:\W*|[^.!?]{0,40}(?:\.\.\.|…)\W*)",
    re.IGNORECASE,
)


def note_shell(tree: NodeTree, outline: Outline) -> Outline:
    """Give a shell its warning, and take out the notice that stands in for its text."""
    blocks = outline.blocks
    if (
        sum(len(block.text) + _LONGEST_NOTICE * bool(block.table) for block in blocks)
        > _LONGEST_NOTICE
    ):
        return outline
    if "script" not in tree.tags and "noscript" not in tree.tags:
        return outline
    stand_ins = [
        "/noscript" in (block.place.xpath or "") or bool(_WAITS.fullmatch(block.text))
        for block in blocks
    ]
    asks = any(_ASKS_FOR_SCRIPTS.match(block.text) for block in blocks)
    if all(stand_ins):
        outline.blocks = []
    if asks or all(stand_ins) or any(_WAITS.fullmatch(block.text) for block in blocks):
        outline.warnings.append(NEEDS_SCRIPTS)
    return outline
