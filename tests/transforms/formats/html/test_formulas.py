import pytest

from tests.transforms.formats.reading import blocks, convert, marked


def formulas(html):
    return [text for block in blocks(html) for kind, text in marked(block) if kind == "math"]


@pytest.mark.parametrize(
    "formula",
    [
        r"\(\pi r^2\)",
        r'<span class="math">\[\pi r^2 % the area' + "\n" + r"\]</span>",
        r"$\pi r^2$",
        r"$$\pi <i>r^2$$</i>",
        r'<span class="ql-formula" data-value="\pi r^2">πr2</span>',
        r'<img alt="$\pi r^2$" src="f.png">',
        r'<img class="math" alt="\pi r^2" src="f.png">',
        r'<span class="math"><img alt="\pi r^2" src="f.png"></span>',
        '<img src="https://e.test/svg.latex?%5Cdpi{110}%5Cpi&space;r%5E2">',
        '<img src="https://e.test/latex.php?latex=%5Cpi+r%5E2&amp;bg=fff">',
        '<img src="https://e.test/chart?cht=tx&amp;chl=%5Cpi%20r%5E2">',
        '<img src="/equation_images/%255Cpi%2520r%255E2">',
        "<math><mi>π</mi><mo>&#x2062;</mo><msup><mi>r</mi><mn>2</mn></msup></math>",
    ],
)
def test_a_formula_stays_in_its_sentence(formula):
    [block] = blocks(f"<p>Its area {formula} is <b>large</b>.</p>")
    assert block.text == r"Its area \pi r^2 is large."
    assert marked(block) == [("math", r"\pi r^2"), ("strong", "large")]


@pytest.mark.parametrize(
    "html",
    [
        "From $5 to $8, or 9$ and 12$",
        "Set $HOME/$USER and $PATH:$MANPATH",
        "Prices: $$ to $$$",
        r"Match \(.*\) or \[sic\]",
        r"Type <code>\(x\)</code> or <code>$x$</code>",
        '<img class="category-math" alt="Pupils" src="a.jpg">',
        '<div class="math"><img alt="Pupils at work" src="a.jpg"></div>',
        '<img src="/math?id=7&amp;size=2"> <img src="/chart?cht=p&amp;chl=Tea">',
    ],
)
def test_other_text_is_no_formula(html):
    assert formulas(html) == []


@pytest.mark.parametrize(
    ("mathml", "tex"),
    [
        ("<munderover><mo>∑</mo><mi>i</mi><mn>10</mn></munderover><mi>x</mi>", r"\sum_i^{10}x"),
        ("<mover><mi>x</mi><mo>^</mo></mover><mo>≤</mo><mi>y</mi>", r"\hat{x}\leq y"),
        ("<mroot><mi>x</mi><mn>3</mn></mroot>", r"\sqrt[3]{x}"),
        ("<mi>sin</mi><mfenced><mi>a</mi><mi>b</mi></mfenced>", r"\sin(a,b)"),
        (
            "<msub><mi>V</mi><mi>out</mi></msub><mtext> in %</mtext>",
            r"V_{\mathrm{out}}\text{ in \%}",
        ),
        (
            "<mtable><mtr><mtd>1</mtd><mtd>2</mtd></mtr><mtr><mtd>3</mtd></mtr></mtable>",
            r"\begin{matrix} 1 & 2 \\ 3 \end{matrix}",
        ),
    ],
)
def test_mathml_becomes_tex(mathml, tex):
    assert formulas(f"<math>{mathml}</math>") == [tex]


def test_tex_stands_between_dollars_in_paragraphs_and_cells():
    result = convert(
        r"""<p>\[\min_{w} x_1 * y\]</p><p>\begin{align} a &amp;= b \end{align}</p>
        <table><tr><th>Name<th><p>\(x_1\)<tr><td>Norm<td><p>\(|x_*|\)</table>"""
    )
    assert result.markdown.split("\n\n") == [
        r"$$\min_{w} x_1 * y$$",
        r"$$\begin{align} a &= b \end{align}$$",
        "| Name | $x_1$ |\n| --- | --- |\n| Norm | $\\|x_*\\|$ |",
    ]
    assert result.text.startswith(r"$\min_{w} x_1 * y$")
