"""The text of a formula: its TeX where the page has it, else its MathML written on one line."""

import re

from schemas.nodes import TEXT, NodeTree
from transforms.formats.html.line import collapse

_DISPLAY_STYLE = re.compile(r"\{\\(?:display|text)style (.*)\}", re.DOTALL)
_INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))
_UNSHOWN = frozenset(["annotation", "annotation-xml", "mphantom"])
# What goes before each operand of a layout element.
_OPERATORS = {
    "msup": ("", "^"),
    "mover": ("", "^"),
    "msub": ("", "_"),
    "munder": ("", "_"),
    "msubsup": ("", "_", "^"),
    "munderover": ("", "_", "^"),
    "mfrac": ("", "/"),
    "mroot": ("", "^1/"),
}
_SEPARATORS = {"mtable": "; ", "mtr": ", ", "mfenced": ", "}
# Deeper formulas are written without their layout, which would take quadratic time.
_MOST_NODES = 5000


def clean_tex(tex: str) -> str:
    """Return TeX on one line, without the wrapper that renderers add."""
    tex = collapse(tex)
    match = _DISPLAY_STYLE.fullmatch(tex)
    return match[1].strip() if match else tex


def formula_text(tree: NodeTree, node: int) -> str | None:
    """Return the formula at or under an element, or None if it holds no MathML."""
    tags, ends = tree.tags, tree.ends
    try:
        math = tags.index("math", node, min(ends[node], node + _MOST_NODES))
    except ValueError:
        return None
    for inner in range(math, ends[math]):
        if tags[inner] == "annotation":
            encoding = (tree.attributes[inner].get("encoding") or "").lower()
            if encoding.endswith("tex") and (tex := "".join(tree.texts[inner : ends[inner]])):
                return clean_tex(tex)
    return clean_tex(tree.attributes[math].get("alttext") or "") or _written_out(tree, math)


def _written_out(tree: NodeTree, math: int) -> str:
    if tree.ends[math] - math > _MOST_NODES:
        return collapse(" ".join(tree.texts[math : tree.ends[math]]))
    written: dict[int, str] = {}
    for node in reversed(range(math, tree.ends[math])):
        tag = tree.tags[node]
        operands = [text for child in tree.children(node) if (text := written.pop(child))]
        if tag == TEXT:
            text = tree.texts[node].translate(_INVISIBLE_OPERATORS)
            if tree.tags[tree.parents[node]] != "mtext":
                text = text.strip()
        elif tag in _UNSHOWN:
            text = ""
        elif len(operands) == len(_OPERATORS.get(tag, ())) > 0:
            text = "".join(map(str.__add__, _OPERATORS[tag], map(_grouped, operands)))
        else:
            text = _SEPARATORS.get(tag, "").join(operands)
            if tag == "msqrt":
                text = "√" + _grouped(text)
            elif tag == "mfenced":
                text = f"({text})"
        written[node] = text
    return collapse(written[math])


def _grouped(operand: str) -> str:
    is_closed = operand[:1] == "(" and operand.find(")") == len(operand) - 1
    return operand if len(operand) == 1 or operand.isalnum() or is_closed else f"({operand})"
