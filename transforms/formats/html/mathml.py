"""Writes MathML as TeX."""

import re
from collections.abc import Mapping

from schemas.nodes import TEXT, NodeTree
from transforms.formats.html.line import collapse

# Larger formulas are written without their layout, which would take quadratic time.
MOST_NODES = 5000

_COMMANDS = """α alpha β beta γ gamma δ delta ϵ epsilon ε varepsilon ζ zeta η eta θ theta ϑ vartheta
ι iota κ kappa λ lambda μ mu µ mu ν nu ξ xi π pi ρ rho σ sigma τ tau υ upsilon ϕ phi φ varphi χ chi
ψ psi ω omega Γ Gamma Δ Delta Θ Theta Λ Lambda Ξ Xi Π Pi Σ Sigma Φ Phi Ψ Psi Ω Omega ∑ sum ∏ prod
∫ int ∬ iint ∮ oint ∂ partial ∇ nabla ∞ infty ± pm ∓ mp × times ÷ div ⋅ cdot · cdot ∘ circ ≤ leq
≥ geq ≠ neq ≈ approx ≡ equiv ∼ sim ~ sim ≃ simeq ≅ cong ∝ propto ≪ ll ≫ gg ∈ in ∉ notin ⊂ subset
⊆ subseteq ⊃ supset ⊇ supseteq ∪ cup ∩ cap ⋃ bigcup ⋂ bigcap ∅ emptyset ∀ forall ∃ exists ¬ neg
∧ wedge ∨ vee ⊕ oplus ⊗ otimes ⊥ perp → to ← leftarrow ↔ leftrightarrow ⇒ Rightarrow
⇔ Leftrightarrow ↦ mapsto … ldots ⋯ cdots ⋮ vdots ⋱ ddots ⟨ langle ⟩ rangle ⌊ lfloor ⌋ rfloor
⌈ lceil ⌉ rceil ∣ mid ‖ Vert ℏ hbar ℓ ell \\ backslash ^ wedge""".split()
_ESCAPES = {ord(sign): "\\" + sign for sign in "{}#$%&_"}
_TEXT_ESCAPES = _ESCAPES | dict.fromkeys(map(ord, "\\^"), " ")
_SYMBOLS = {
    **{ord(sign): f"\\{name} " for sign, name in zip(_COMMANDS[::2], _COMMANDS[1::2], strict=True)},
    **_ESCAPES,
    **dict(zip(map(ord, "−∗′"), "-*'", strict=True)),
    # The invisible signs for applying a function, multiplying and so on.
    **dict.fromkeys(range(0x2061, 0x2065), ""),
}
_FUNCTIONS = frozenset(
    """sin cos tan cot sec csc sinh cosh tanh arcsin arccos arctan log ln lg exp lim min max sup inf
    det dim ker deg gcd arg""".split()
)
_VARIANTS = {
    "bold": "mathbf",
    "bold-italic": "boldsymbol",
    "double-struck": "mathbb",
    "script": "mathcal",
    "fraktur": "mathfrak",
}
_ACCENTS = {
    **dict.fromkeys([r"\wedge", "ˆ", "\u0302"], "hat"),
    **dict.fromkeys(["¯", "‾", "―", "\u0304", "\u0305"], "overline"),
    **dict.fromkeys([r"\sim", "˜", "\u0303"], "tilde"),
    **dict.fromkeys([r"\to", "\u20d7"], "vec"),
    **dict.fromkeys(["˙", ".", "\u0307"], "dot"),
    "¨": "ddot",
    "⏞": "overbrace",
}
_WITH_LIMITS = re.compile(r"\\(?:sum|prod|i?int|oint|lim|min|max|sup|inf|big\w+) ?")
_SCRIPTS = {"msup": "^", "msub": "_", "msubsup": "_^", "munderover": "_^"}
_SCRIPTS |= {"munder": "_", "mover": "^"}
_UNSHOWN = frozenset(["annotation", "annotation-xml", "mphantom"])
_ONE_TOKEN = re.compile(r"\\[A-Za-z]+ ?|\\?.")
_NEEDLESS_SPACE = re.compile(r"(\\[A-Za-z]+) (?![A-Za-z])")


def mathml_to_tex(tree: NodeTree, math: int) -> str:
    """Return the TeX for a `math` element."""
    if tree.ends[math] - math > MOST_NODES:
        return collapse(" ".join(tree.texts[math : tree.ends[math]]).translate(_SYMBOLS))
    written: dict[int, str] = {}
    for node in reversed(range(math, tree.ends[math])):
        tag = tree.tags[node].rpartition(":")[2]
        if tag == TEXT:
            written[node] = tree.texts[node].strip().translate(_SYMBOLS)
            continue
        children = [c for c in tree.children(node) if tree.tags[c] != TEXT or written[c]]
        operands = [written.pop(child) for child in children]
        if tag in ("mtext", "ms"):
            words = "".join(tree.texts[node : tree.ends[node]]).translate(_TEXT_ESCAPES)
            written[node] = f"\\text{{{words}}}" if words.strip() else r"\,"
        else:
            written[node] = _element(tag, tree.attributes[node], operands)
    return _NEEDLESS_SPACE.sub(r"\1", collapse(written[math]))


def _element(tag: str, attributes: Mapping[str, str | None], operands: list[str]) -> str:
    inner = "".join(operands)
    if tag in ("mi", "mo"):
        return _name(inner, attributes.get("mathvariant") or "")
    if tag in _SCRIPTS and len(operands) == len(_SCRIPTS[tag]) + 1:
        return _scripted(tag, operands)
    if tag == "mfrac" and len(operands) == 2:
        if re.fullmatch("0[a-z]*", attributes.get("linethickness") or ""):
            return "{{{} \\atop {}}}".format(*operands)
        return "\\frac{{{}}}{{{}}}".format(*operands)
    if tag == "mroot" and len(operands) == 2:
        return "\\sqrt[{1}]{{{0}}}".format(*operands)
    if tag == "mfenced":
        left, right = attributes.get("open", "(") or "", attributes.get("close", ")") or ""
        between = (attributes.get("separators", ",") or "")[:1].translate(_SYMBOLS)
        return left.translate(_SYMBOLS) + between.join(operands) + right.translate(_SYMBOLS)
    return _container(tag, operands)


def _container(tag: str, operands: list[str]) -> str:
    if tag in _UNSHOWN:
        return ""
    if tag in ("mtr", "mlabeledtr"):
        return " & ".join(operands)
    if tag == "mtable":
        return r"\begin{matrix} " + r" \\ ".join(operands) + r" \end{matrix}"
    if tag == "msqrt":
        return f"\\sqrt{{{''.join(operands)}}}"
    return r"\," if tag == "mspace" else "".join(operands)


def _name(name: str, variant: str) -> str:
    if name in _FUNCTIONS:
        return f"\\{name} "
    if variant in _VARIANTS:
        return f"\\{_VARIANTS[variant]}{{{name}}}"
    return f"\\mathrm{{{name}}}" if len(name) > 1 and name.isalpha() else name


def _scripted(tag: str, operands: list[str]) -> str:
    base, *scripts = operands
    if tag in ("mover", "munder") and not _WITH_LIMITS.fullmatch(base):
        if tag == "mover" and (accent := _ACCENTS.get(scripts[0].strip())):
            return f"\\{accent}{{{base}}}"
        return f"\\{tag[1:]}set{{{scripts[0]}}}{{{base}}}"
    return _grouped(base) + "".join(map(str.__add__, _SCRIPTS[tag], map(_braced, scripts)))


def _grouped(base: str) -> str:
    return base if base.isdigit() or _ONE_TOKEN.fullmatch(base) else f"{{{base}}}"


def _braced(script: str) -> str:
    return script if len(script) == 1 and script.isalnum() else f"{{{script}}}"
