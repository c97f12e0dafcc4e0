"""Articles in one or two columns, with headings, tables, figures and mentions, from Typst."""

import json
import tempfile
from functools import cache
from pathlib import Path

from benchmarks.pdf.made_up_tables import phrase, prose
from benchmarks.pdf.source_tables import header_depth, is_numeric, positioned, true_cells

TABLES_PER_ARTICLE = 2
FONTS = ["Libertinus Serif", "New Computer Modern", "Liberation Sans", "Liberation Serif"]
# Arguments of `table`, and whether rules run over and under the header and under the body.
STYLES = {
    "booktabs": ("stroke: none", True),
    "grid": ("stroke: 0.5pt", False),
    "rows": ("stroke: (x: none, y: 0.4pt + gray)", False),
    "zebra": ("stroke: none, fill: (_, y) => if calc.even(y) { luma(228) }", False),
    "plain": ("stroke: none", False),
    "boxed": ("stroke: (x: 0.5pt, y: none)", True),
}
# `mark` reports where it is set.
PREAMBLE = """
#let mark(id) = context [#metadata((id: id, page: here().page(),
  x: here().position().x.pt(), y: here().position().y.pt())) <mark>]
#show figure.where(kind: table): set block(breakable: true)
#show table: set par(justify: false, first-line-indent: 0pt)
"""


def quoted(text):
    return json.dumps(text, ensure_ascii=False)


def column_needs(rows):
    """Return each column's least and natural width in font sizes, as a browser would find them."""
    cells = positioned(rows)
    needs = [[1.5, 1.5] for _ in range(max(c["col"] + c["col_span"] for c in cells))]
    for cell in cells:
        words = [
            sum(1 if ord(letter) > 0x2E80 else 0.62 for letter in word)
            for word in cell["text"].split()
        ]
        longest = max(words) if cell["text"] < "\u2e80" else min(max(words), 5)
        for need in needs[cell["col"] : cell["col"] + cell["col_span"]]:
            need[0] = max(need[0], longest / cell["col_span"])
            need[1] = max(need[1], min(sum(words) + 0.3 * len(words), 30) / cell["col_span"])
    return needs


class Article:
    def __init__(self, rng, japanese):
        self.rng, self.japanese = rng, japanese
        self.columns, self.size = rng.choice([1, 2]), rng.choice([9, 10, 11])
        self.style = rng.choice([*STYLES, "booktabs", "booktabs", "grid"])
        self.source, self.markdown = [PREAMBLE, self.set_up()], []
        self.exhibits = {"tables": [], "figures": []}

    def set_up(self):
        rng, japanese = self.rng, self.japanese
        fonts = [rng.choice(FONTS), "Noto Serif CJK JP"]
        head_fonts = [rng.choice([fonts[0], "Liberation Sans"]), "Noto Sans CJK JP"]
        return f"""
        #set page(columns: {self.columns}, margin: 2cm, numbering: "1",
          header: text(8pt, {quoted(phrase(rng, 4, japanese))}))
        #set text({self.size}pt, font: {str(tuple(fonts)).replace("'", '"')},
          lang: "{"ja" if japanese else "en"}")
        #set par(justify: {rng.choice(["true", "true", "false"])},
          {rng.choice(["first-line-indent: 1em, spacing: 0.65em", "spacing: 1.3em"])})
        #set heading(numbering: {rng.choice(['"1.1"', '"1.1."', "none"])}, bookmarked: false)
        #show heading: set text(font: {str(tuple(head_fonts)).replace("'", '"')})
        #set figure.caption(separator: {rng.choice(['". "', '": "', "h(1em)"])})
        #show figure.caption: set text({self.size - rng.choice([0, 1])}pt)
        #show figure.where(kind: table): set figure.caption(
          position: {rng.choice(["top", "top", "top", "bottom"])})
        """

    def title(self):
        text = phrase(self.rng, 6, self.japanese)
        line = f'text(19pt, weight: "bold", {quoted(text)})'
        self.source.append(f'#place(top + center, float: true, scope: "parent", {line})')
        self.markdown.append(f"# {text}")

    def heading(self, level):
        text = phrase(self.rng, self.rng.randint(1, 4), self.japanese)
        self.source.append(f"#heading(level: {level}, {quoted(text)})")
        self.markdown.append(f"#{'#' * level} {text}")

    def paragraphs(self, opening=""):
        texts = [prose(self.rng, self.japanese) for _ in range(self.rng.randint(1, 3))]
        texts[0] = opening + texts[0]
        self.source += [f"#{quoted(text.strip())}" for text in texts]
        self.markdown += texts
        return texts[0]

    def exhibit(self, kind, body, wide, **truth):
        rng, number = self.rng, len(self.exhibits[kind]) + 1
        word = {"tables": ("Table", "表"), "figures": ("Figure", "図")}[kind][self.japanese]
        subject = phrase(rng, 4, self.japanese, "lower")
        mention = self.paragraphs(
            f"{word}{number}に{subject}を示す。"
            if self.japanese
            else f"{word} {number} {rng.choice(['shows', 'breaks down', 'ranks'])} {subject}. "
        )
        caption = phrase(rng, rng.choice([3, 6, 20]), self.japanese)
        floats = 'placement: auto, scope: "parent", ' * (wide and self.columns == 2)
        self.source.append(
            f"#figure({floats}kind: {'table' if kind == 'tables' else 'image'}, "
            f'supplement: "{word}", caption: {quoted(caption)}, {body})'
        )
        truth["caption"] = f"{word} {number} {caption}"
        # The scorer matches sentences by their words, which it finds at spaces.
        truth |= {} if self.japanese else {"mentions": [mention]}
        self.exhibits[kind].append(truth)

    def table(self, rows):
        rng, needs = self.rng, column_needs(rows)
        pad, size = rng.choice([0.4, 0.6]), self.size - rng.choice([0, 1, 2])
        least, natural = (sum(need[i] + 2 * pad for need in needs) for i in (0, 1))
        wide = self.columns == 1 or natural * size > 330 or least * size > 230
        room = 480 if wide else 230
        size = min(size, room / least)
        share = min(1, (room / size - least) / max(natural - least, 0.1))
        widths = "".join(f"{low + 2 * pad + share * (high - low):.2f}em, " for low, high in needs)
        style, ruled = STYLES[self.style]
        number, weight = rng.choice(["right", "center", "left"]), rng.choice(["bold", "regular"])
        level, depth = rng.choice(["top", "top", "horizon"]), header_depth(rows)
        mark, lines = f'mark("tables{len(self.exhibits["tables"])}") + ', []
        for cell in positioned(rows):
            spec, text = cell["spec"], quoted(cell["text"])
            side = number if is_numeric(spec) and cell["col"] else "left"
            if cell["row"] < max(1, depth):
                text, side = f'text(weight: "{weight}", {text})', "center" if cell["col"] else side
            lines.append(
                f"table.cell(x: {cell['col']}, y: {cell['row']}, colspan: {cell['col_span']}, "
                f"rowspan: {cell['row_span']}, align: {side} + {level}, "
                f"{mark}pad(left: {spec.indent:d}em / 2, {text}))"
            )
            mark = ""
        end = max(cell["row"] + cell["row_span"] for cell in positioned(rows))
        lines += [f"table.hline(y: {y}, stroke: 0.6pt)" for y in {0, max(1, depth), end} if ruled]
        inset = f"(x: {pad}em, y: {rng.choice([0.33, 0.45, 0.6])}em)"
        table = f"table(columns: ({widths}), inset: {inset}, {style}, {', '.join(lines)})"
        leading = f"set par(leading: {rng.choice([0.45, 0.5, 0.65])}em)"
        body = f"{{set text({size:.2f}pt); {leading}; {table}}}"
        self.exhibit("tables", body, wide, bbox=None, cells=true_cells(rows))

    def figure(self):
        rng, width, height = self.rng, self.rng.randint(150, 220), self.rng.randint(70, 150)
        shapes = [
            f"#place(bottom, dx: {x}pt, rect(width: 12pt, height: {rng.randint(9, 95)}%, "
            "fill: blue))"
            for x in range(10, width - 15, 24)
        ]
        mark = f'#place(mark("figures{len(self.exhibits["figures"])}"))'
        axes = f"width: {width}pt, height: {height}pt, stroke: (left: 0.7pt, bottom: 0.7pt)"
        body = f"block({axes}, breakable: false, align(left)[{mark}{''.join(shapes)}])"
        self.exhibit("figures", body, False, size=(width, height))

    def finish(self):
        import typst

        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "article.typ")
            source.write_text("\n\n".join(self.source), "utf-8")
            compiler = typst.Compiler(source, root=folder, font_paths=fonts())
            pdf, found = compiler.compile(), compiler.query("<mark>", field="value")
        marks = {mark["id"]: mark for mark in json.loads(found)}
        for kind, exhibits in self.exhibits.items():
            for index, exhibit in enumerate(exhibits):
                mark = marks[f"{kind}{index}"]
                exhibit["page"], x, y = mark["page"], mark["x"], mark["y"]
                if size := exhibit.pop("size", None):
                    exhibit["bbox"] = [x, y, x + size[0], y + size[1]]
        return pdf, self.exhibits | {"markdown": "\n\n".join(self.markdown)}


@cache
def fonts():
    import typst

    return typst.Fonts()


def documents(rng, tables):
    """Yield the name, PDF and truth of an article for every few tables of one language."""
    for japanese in (False, True):
        own = [rows for genre, rows in tables if (genre == "japanese") == japanese]
        for start in range(0, len(own), TABLES_PER_ARTICLE):
            article = Article(rng, japanese)
            article.title()
            for rows in own[start : start + TABLES_PER_ARTICLE]:
                article.heading(1)
                article.paragraphs()
                if rng.random() < 0.5:
                    article.figure()
                article.heading(2)
                article.table(rows)
                if rng.random() < 0.7:
                    article.paragraphs()
            yield f"{'ja' if japanese else 'en'}-{article.style}-{start}", *article.finish()
