"""Finds the TeX of a formula: in its element, in its picture's attributes, or within a text."""

import re
from bisect import bisect_right
from itertools import accumulate
from urllib.parse import unquote, unquote_plus

from schemas.mark import Mark
from schemas.nodes import NodeTree
from transforms.formats.html.line import collapse
from transforms.formats.html.mathml import MOST_NODES, mathml_to_tex
from transforms.formats.html.styles import class_role

_WRAPPER = re.compile(r"\{\\(?:display|text)style (.*)\}|\$\$?([^$]*)\$?\$|\\[(\[](.*)\\[)\]]")
_COMMENT = re.compile(r"(?<!\\)%[^\n]*\n")
_TEX_ATTRIBUTES = ("data-tex", "data-latex", "data-formula", "data-math", "data-value")

_TEX_ALT = re.compile(r"\$.+\$$|\\[(\[].+\\[)\]]$|.*\\[a-zA-Z]{2,}[{_^]")
_RENDERER = re.compile(
    r"(?:[/.](?:(?:la|mime|math)?tex|math|equation|formula)(?:\.cgi|\.php)?|/chart)\?(?P<query>.+)"
    r"|/(?:equation_images|(?:la)?tex|math|svg|png)/(?P<path>[^?]*%(?:25)?5[CcEe][^?]*)"
)
_TEX_PARAMETER = re.compile(r"&(?:latex|tex|math|formula|eq|chl)=([^&]*)")
_RENDERING_OPTIONS = re.compile(r"\\(?:inline|dpi\{\d+\}|bg[_{]\w+\}?|fn_\w+|large|LARGE|huge)\s*")
_DEEPEST_PICTURE = 2

# A formula holds no second opening sign, so that a search takes linear time.
_DELIMITED = re.compile(
    r"\\(?<!\\\\)\((?P<round>(?:[^\\]|\\[^()])++)\\\)"
    r"|\\(?<!\\\\)\[(?P<square>(?:[^\\]|\\[^\[\]])++)\\\]"
    r"|\$\$(?P<double>(?:[^$\\]|\\.)++)\$\$"
    r"|\$(?<![\\$0-9A-Za-z]\$)(?!\s)(?P<single>(?:[^$\\\n]|\\.)++)(?<!\s)\$(?![0-9A-Za-z$])"
    r"|(?P<environment>\\begin\{(?P<name>(?:equation|align|gather|multline|eqnarray)\*?)\}"
    r"(?:[^\\]|\\(?!(?:end|begin)\{(?:equation|align\*?\}|gather\*?\}|multline|eqnarray)))*+"
    r"\\end\{(?P=name)\})",
    re.DOTALL,
)
_COMMAND = re.compile(r"\\[A-Za-z]{2}|[_^]\{")
_REGEX = re.compile(r"\.[*+]|\[\^|\[\w-\w|\w\w\\\|")
_WORD = re.compile(r"[^\W\d_]{4}|[^\W\d_]{2} [^\W\d_]{2}")
_OPERATOR = re.compile(r"[=<>+^_]")


def clean_tex(tex: str) -> str:
    """Return TeX on one line, without delimiters or the wrapper that renderers add."""
    tex = collapse(_COMMENT.sub(" ", tex) if "%" in tex else tex)
    match = _WRAPPER.fullmatch(tex)
    return match[match.lastindex or 0].strip() if match else tex


def formula_text(tree: NodeTree, node: int) -> str | None:
    """Return the formula at or under an element, or None if it has neither TeX nor MathML."""
    tags, ends = tree.tags, tree.ends
    if tex := next(filter(None, map(tree.attributes[node].get, _TEX_ATTRIBUTES)), None):
        return clean_tex(tex)
    try:
        end = min(ends[node], node + MOST_NODES)
        math = node if tags[node].endswith(":math") else tags.index("math", node, end)
    except ValueError:
        return None
    for inner in range(math, min(ends[math], math + 10 * MOST_NODES)):
        if tags[inner].endswith("annotation"):
            encoding = (tree.attributes[inner].get("encoding") or "").lower()
            if encoding.endswith("tex") and (tex := "".join(tree.texts[inner : ends[inner]])):
                return clean_tex(tex)
    return clean_tex(tree.attributes[math].get("alttext") or "") or mathml_to_tex(tree, math)


def written_tex(tree: NodeTree, node: int) -> str | None:
    """Return the TeX of an element whose class is only "math", if it is one formula."""
    get = tree.attributes[node].get
    if tex := get("data-tex") or get("data-latex"):
        return clean_tex(tex)
    if tree.ends[node] != node + 2:
        return None
    match = _DELIMITED.fullmatch(tree.texts[node + 1].strip())
    return clean_tex(match[match.lastgroup or 0]) if match else None


def picture_tex(tree: NodeTree, image: int) -> str:
    """Return the TeX that an `img` was drawn from, or "" if it shows no formula."""
    get = tree.attributes[image].get
    if drawn := _address_tex(get("data-src") or get("src") or ""):
        return drawn
    if declared := get("data-latex") or get("data-formula"):
        return clean_tex(declared)
    alt = get("alt") or ""
    if not alt or (("\\" in alt or "$" in alt) and _TEX_ALT.match(collapse(alt))):
        return alt and clean_tex(alt)
    node = image
    for _ in range(_DEEPEST_PICTURE + 1):
        if class_role(tree.attributes[node].get("class") or "") in ("math", "formula"):
            is_formula = node == image or _COMMAND.search(alt) or not _WORD.search(alt)
            return clean_tex(alt) if is_formula else ""
        node = max(tree.parents[node], 0)
    return ""


def _address_tex(address: str) -> str:
    """Return the TeX that an address asks a rendering service to draw."""
    could_be = "?" in address or "%" in address
    if not (could_be and (match := _RENDERER.search(address[:4000]))):
        return ""
    if match["path"]:
        tex = unquote(unquote(match["path"]))
    elif "/chart?" in address and "cht=tx" not in address:
        return ""
    elif parameter := _TEX_PARAMETER.search("&" + match["query"]):
        tex = unquote_plus(parameter[1])
    elif re.match(r"\w\w+=\w*(?:&|$)", match["query"]):
        return ""
    else:
        tex = unquote(match["query"]).replace("&space;", " ").replace("&plus;", "+")
    return clean_tex(_RENDERING_OPTIONS.sub("", tex))


def mark_delimited_tex(text: str, marks: tuple[Mark, ...]) -> tuple[str, tuple[Mark, ...]]:
    """Mark the TeX that a page leaves for MathJax or KaTeX to find, and drop its delimiters."""
    searched = list(text)
    for mark in marks:
        if mark.kind in ("code", "math"):
            searched[mark.start : mark.end] = "\0" * (mark.end - mark.start)
    found = [match for match in _DELIMITED.finditer("".join(searched)) if _is_tex(match)]
    if not found:
        return text, marks
    parts: list[str] = []
    formulas, done, length = [], 0, 0
    for match in found:
        tex = clean_tex(match[match.lastgroup or 0])
        length += match.start() - done
        formulas.append(Mark("math", length, length + len(tex)))
        parts += (text[done : match.start()], tex)
        done, length = match.end(), length + len(tex)
    ends = [match.end() for match in found]
    lost = [
        0,
        *accumulate(len(m[0]) - f.end + f.start for m, f in zip(found, formulas, strict=True)),
    ]

    def moved(offset: int) -> int | None:
        index = bisect_right(ends, offset)
        return (
            None if index < len(found) and found[index].start() < offset else offset - lost[index]
        )

    # A mark with an edge inside a formula is an accident, such as italics made of two underscores.
    kept = [
        mark._replace(start=start, end=end)
        for mark in marks
        if (start := moved(mark.start)) is not None and (end := moved(mark.end)) is not None
    ]
    ordered = sorted(kept + formulas, key=lambda mark: (mark.start, -mark.end))
    return "".join(parts) + text[done:], tuple(ordered)


def _is_tex(match: re.Match[str]) -> bool:
    """Tell a formula from prices, shell variables, regular expressions and escaped brackets."""
    kind = match.lastgroup
    inner = match[kind or 0]
    if "\0" in inner or not clean_tex(inner):
        return False
    if _COMMAND.search(inner):
        return True
    if kind == "round":
        return not _REGEX.search(inner)
    if _WORD.search(inner):
        return False
    has_operator = bool(_OPERATOR.search(inner))
    is_name = inner[0].isalpha() or (len(inner.strip()) == 1 and kind == "double")
    return has_operator or (is_name and kind != "square")
