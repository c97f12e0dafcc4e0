import pytest

from tests.transforms.formats.reading import blocks, sketch

LINES = ["def total(days):", "    wet = 2", "    return wet"]
CODE = "\n".join(LINES)


def each_line(template, between="\n"):
    return between.join(template.format(n=n, line=line) for n, line in enumerate(LINES, 41))


@pytest.mark.parametrize(
    ("html", "language"),
    [
        ('<pre><code class="hljs language-c++">x</code></pre>', "c++"),
        ('<pre class="lang-py prettyprint-override">x</pre>', "py"),
        ('<pre class="brush: js; gutter: false">x</pre>', "js"),
        ('<pre data-language="Elm">x</pre>', "elm"),
        ('<pre lang="ruby">x</pre>', "ruby"),
        ('<pre class="sourceCode idris">x</pre>', "idris"),
        ('<pre class="src src-python">x</pre>', "python"),
        ('<pre class="rust item-decl">x</pre>', "rust"),
        ('<div class="highlight-python3 notranslate"><div><pre>x</pre></div></div>', "python"),
        ('<div class="highlight highlight-source-shell"><pre>x</pre></div>', "shell"),
        ('<div class="language-yaml highlighter-rouge"><div><pre>x</pre></div></div>', "yaml"),
        ("<pre>&gt;&gt;&gt; 1 + 1</pre>", "pycon"),
        ('<div class="highlight-default notranslate"><pre>x</pre></div>', ""),
        ('<div class="highlight-default"><pre><b class="kn">import</b> x</pre></div>', "python"),
        ('<div class="lang-de" lang="de" data-lang="de"><pre lang="en">x</pre></div>', ""),
        ('<pre class="highlight-height example">x</pre>', ""),
        ('<div class="python">' + "<br>" * 50 + "<pre>x</pre></div>", ""),
    ],
)
def test_language(html, language):
    assert [block.language for block in blocks(html)] == [language]


@pytest.mark.parametrize(
    "html",
    [
        "<pre>" + each_line('<span class="linenos">{n}</span>{line}') + "</pre>",
        "<pre>" + each_line('<span style="user-select:none">{n} </span>{line}') + "</pre>",
        "<pre>" + each_line('<a class="x1">{n}</a>{line}') + "</pre>",
        f'<pre><code>{CODE}</code><ul class="pre-numbering"><li>1<li>2<li>3</ul></pre>',
        f"<pre><button>Copy</button>{CODE}</pre>",
        f"<table><tr><td><pre>1\n2\n3</pre><td><pre>{CODE}</pre></table>",
        f"<div><div><pre>1\n2\n3</pre></div><div><pre>{CODE}</pre></div></div>",
        "<table>"
        + each_line('<tr><td class="blob-num" data-line-number={n}><td class="blob-code">{line}')
        + "</table>",
        '<table><tr><td class="gutter"><div>1</div><div>2</div><div>3</div><td class="code">'
        + each_line('<div class="line">{line}</div>', "")
        + "</table>",
        '<div class="fragment">'
        + each_line('<div class="line"><span class="lineno">{n}</span>{line}</div>')
        + "</div>",
        '<div class="code"><div class="line">def total(days):</div><div class="line">    '
        '<b>wet</b> = 2</div><div class="line">    <b>return</b> wet</div></div>',
        f'<div class="code-block">{CODE}</div>',
        f'<div class="codeBlock_x7f">{CODE}</div>',
        f'<div data-lang="python">{CODE}</div>',
        f'<div style="white-space: pre">{CODE}</div>',
        f'<div style="font-family: Consolas">{each_line("{line}", "<br>")}</div>',
        f"<p><code>{CODE}</code></p>",
    ],
)
def test_code_is_one_listing_without_line_numbers(html):
    assert sketch(html) == [f"code: {CODE}"]


@pytest.mark.parametrize(
    "html", ["{n} {line}", '<b class="mi">{n}</b> {line}', '<b style="color:red">{n}</b> {line}']
)
def test_numbers_that_are_code_stay(html):
    assert sketch(f"<pre>{each_line(html)}</pre>") == ["code: " + each_line("{n} {line}")]


@pytest.mark.parametrize(
    ("html", "kind"),
    [
        ('<div class="code-block"><p>Buy\nnow</p></div>', "paragraph"),
        ('<div class="highlight">\n    A line that\n    is wrapped\n</div>', "paragraph"),
        ('<div style="white-space: pre-wrap">A post\nof two lines</div>', "paragraph"),
        ('<div data-lang="de">Zwei\nZeilen</div>', "paragraph"),
        ("<p><code>a\nb\nc</code> is a call</p>", "paragraph"),
        ("<table><tr><td>1<td><code>EPERM</code><tr><td>2<td><code>ENOENT</code></table>", "table"),
    ],
)
def test_other_text_is_not_code(html, kind):
    assert [block.kind for block in blocks(html)] == [kind]
