"""Random style sheets: page sizes, columns, fonts, and the looks of headings and lists."""

from random import Random

FONTS = [
    *["Liberation Serif", "Liberation Sans", "Carlito"] * 3,
    *"Caladea,Open Sans,DejaVu Sans,DejaVu Serif,Liberation Sans Narrow,P052,C059".split(","),
]
CHINESE_FONTS = ["WenQuanYi Micro Hei", "AR PL UMing CN"]
MONO_FONTS = ["Liberation Mono", "DejaVu Sans Mono"]
PAPERS = [(612, 792), (595, 842), (612, 792), (595, 842), (504, 720), (420, 595), (792, 612)]
SLIDES = [(720, 540), (960, 540), (720, 405)]
BULLETS = ["disc", "disc", *(f"'{sign}  '" for sign in "•••••-–▪●○➢*o")]
# Ways in which a heading in the size of the text still stands out.
PLAIN_HEADINGS = [
    *["font-weight: bold"] * 5,
    *["font-weight: bold; text-transform: uppercase"] * 3,
    *["font-weight: bold; text-decoration: underline"] * 2,
    "font-weight: bold; font-style: italic",
    "font-weight: normal; font-style: italic",
    "font-weight: normal; text-decoration: underline",
    "font-weight: normal; text-transform: uppercase",
    "font-weight: normal; text-transform: uppercase; text-decoration: underline",
]
DECORATIONS = [
    *[""] * 12,
    "border-bottom: .7pt solid",
    "background: #ccd; padding: 2pt 4pt",
    "background: #235; color: #fff; padding: 3pt",
    "text-transform: uppercase; letter-spacing: .08em",
]
TABLE_RULES = [
    "td, th {border: .5pt solid}",
    "td, th {border: .5pt solid}",
    "table, thead {border-block: .6pt solid}",
    "td, th {border-bottom: .5pt solid}",
    "thead, tbody tr:nth-child(even) {background: #dde}",
    "",
]


class Design:
    """One document's design. Lengths are in points."""

    def __init__(self, rng: Random, genre: str, is_chinese: bool) -> None:
        self.rng, self.slides, self.is_journal = rng, genre == "slides", genre == "journal"
        self.width, self.height = rng.choice(SLIDES if self.slides else PAPERS)
        self.margin = rng.choice([30, 40] if self.slides else [36, 45, 54, 60, 72, 72, 90])
        self.size = rng.choice([14, 18, 20, 24] if self.slides else [9, 10, 10, 11, 11, 12, 12])
        self.columns = 1
        if genre in ("web", "article", "leaflet", "journal") and self.width > 500:
            self.columns = rng.choice([1, 1, 2] if genre == "web" else [1, 2, 2, 3])
            self.size -= self.columns - 1
        self.fonts = CHINESE_FONTS if is_chinese else FONTS
        self.font = rng.choice(self.fonts)
        if genre in ("minutes", "contract") and rng.random() < 0.1:
            self.font = MONO_FONTS[0]
        self.is_plain = rng.random() < (0.8 if genre in ("minutes", "form", "contract") else 0.35)
        self.leading = rng.choice([1.15, 1.15, 1.2, 1.2, 1.3, 1.4, 1.5, 1.15, 1.25, 1.35, 2])

    def css(self) -> str:
        css = self._text() + self._headings() + self._floats()
        return css + self._journal() if self.is_journal else css

    def _journal(self):
        """Journals set headings close, in a second font, and often smaller than the text."""
        choice = self.rng.choice
        first = choice([0.8, 0.85, 0.9, 1, 1, 1.1, 1.2])
        return f"""
        body {{line-height: {choice([1.15, 1.2, 1.3])}}}
        h1, h2, h3, h4 {{font-family: '{choice(self.fonts)}'; background: none; color: #000}}
        h1 {{font-size: {choice([1.1, 1.2, 1.5, 1.8])}em; font-weight: {choice([400, 700, 700])}}}
        h2, h3, h4 {{margin: {choice([0.3, 0.8, 1.2])}em 0 {choice([0, 0.2, 0.5])}em}}
        h2 {{font-size: {first}em; font-weight: bold}}
        h3, h4 {{font-size: {min(first, choice([0.75, 0.85, 0.9, 1]))}em; text-decoration: none;
            {choice(["font-weight: bold"] * 2 + ["font-weight: normal; font-style: italic"])}}}
        .back {{font-size: {choice([0.8, 0.9, 1])}em}} .back p {{text-indent: 0}}"""

    def _text(self):
        choice = self.rng.choice
        indent = choice([0, 0, 0, 0, 1, 1.5, 3])
        gap = choice([0, 0, 0.8] if indent else [0.4, 0.6, 0.8, 1, 1.15, 1.15, 1.5])
        return f"""
        body {{font: {self.size}pt/{self.leading} '{self.font}'; margin: 0; orphans: 1; widows: 1;
            overflow-wrap: break-word; overflow-x: clip}}
        main {{columns: {self.columns}; column-gap: {choice([12, 18, 24, 30])}pt;
            text-align: {choice(["left", "left", "justify"])}}}
        p {{margin: 0 0 {gap}em; text-indent: {indent}em}}
        p.line {{margin: 0; text-indent: 0; text-align: left}}
        .group {{margin: {choice([0.6, 1.1])}em 0}} .centred p {{text-align: center}}
        .tab {{display: inline-block; text-indent: 0; min-width: {choice([5, 8, 12])}em}}
        .spread {{display: flex; justify-content: space-between}}
        .dots {{flex: 1; contain: size; overflow: hidden; word-break: break-all;
            line-break: anywhere}}
        p.hanging {{padding-left: 2em; text-indent: -2em; margin-bottom: {choice([0, 0.5])}em}}
        ul, ol {{margin: {choice([0, 0.5, 1])}em 0 {max(gap, 0.4)}em;
            padding-left: {choice([1.5, 2, 3, 4.5])}em}}
        ul {{list-style-type: {choice(BULLETS)}}} ul ul {{list-style-type: {choice(BULLETS)}}}
        ol ol {{list-style-type: lower-alpha}} li {{margin-bottom: {choice([0, 0, 0.3, 1])}em}}
        li::marker {{white-space: pre}}
        ol > li::marker {{content: {choice(["", "", "", "'('"])}
            counter(list-item, {choice(["decimal"] * 3 + ["lower-alpha", "upper-alpha"])})
            '{choice(".......))")}{" " * choice([1, 2, 5])}'}}
        pre, code {{font: {choice([0.85, 0.9, 1])}em '{choice(MONO_FONTS)}'; text-align: left}}
        pre {{white-space: pre-wrap; background: {choice(["none", "#eee"])}}}
        a {{text-decoration: {choice(["none", "underline"])}}} sup {{line-height: 0}}
        blockquote {{margin: {choice([0, 2])}pt 0; font-size: {choice([0.7, 0.8, 0.85])}em;
            line-height: 1.2}}"""

    def _headings(self):
        choice = self.rng.choice
        font = choice([self.font, self.font, choice(self.fonts)])
        first = choice([1, 1, 1, 1.1, 1.17] if self.is_plain else [1.15, 1.25, 1.35, 1.5, 1.8])
        first = choice([1.3, 1.6, 2]) if self.slides else first
        title = first * choice([1, 1, 1.15, 1.3] if self.is_plain else [1.1, 1.3, 1.6, 2])
        css = f"h1, h2, h3, h4, h5 {{font-family: '{font}'; line-height: 1.15; break-after: avoid}}"
        for level, scale in enumerate([title, first, (first + 1) / 2, 1, 1], 1):
            weight = f"font-weight: {choice(['bold', 'bold', 'normal'])}"
            centred = self.rng.random() < (0.6, 0.15, 0.03, 0, 0)[level - 1]
            css += f"""h{level} {{font-size: {scale}em;
                text-align: {"center" if centred else "left"};
                margin: {choice([0.7, 1, 1.2, 1.6])}em 0 {choice([0, 0, 0.2, 0.5, 0.8, 1.1])}em;
                {choice(PLAIN_HEADINGS) if scale < 1.15 else weight};
                {choice(DECORATIONS) if level < 4 else ""}}}"""
        return css + f"h1 {{margin-top: {choice([0, 0, 1, 3])}em}}"

    def _floats(self):
        choice = self.rng.choice
        return f"""
        table {{border-collapse: collapse; width: {choice(["100%", "100%", "auto"])};
            font-size: {choice([0.8, 0.9, 1])}em; line-height: 1.2; margin: .4em 0}}
        td, th {{padding: {choice([0.1, 0.2, 0.4])}em .6em; vertical-align: top; text-align: left}}
        th {{font-weight: {choice(["bold", "bold", "normal"])}}} {choice(TABLE_RULES)}
        figure {{margin: {choice([0.8, 1.4])}em 0; break-inside: avoid}}
        figure.wide {{column-span: all}} svg {{display: block; margin: auto; max-width: 100%}}
        figure.beside {{float: {choice(["left", "right"])}; width: 45%; margin: .4em 1em}}
        figcaption {{font-size: {choice([0.8, 0.9, 0.9, 1])}em; margin: {choice([0.2, 0.5, 1])}em 0;
            line-height: {choice([1.2, self.leading])};
            text-align: {choice(["left", "left", "center", "justify"])};
            {choice(["", "", "", "font-weight: bold", "font-style: italic"])}}}
        figcaption.title {{font-weight: bold; font-size: {choice([0.9, 1, 1.1])}em}}
        p.source {{font-size: {choice([0.7, 0.8, 0.9])}em; text-indent: 0; margin: 0}}
        aside {{padding: .6em; margin: 1em 0; {choice(["border: .8pt solid", "background: #dde"])};
            font-size: {choice([0.9, 1])}em; break-inside: avoid}}"""
