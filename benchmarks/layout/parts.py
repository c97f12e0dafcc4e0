"""The parts of everyday documents, as HTML whose elements become the right PDF tags."""

from random import Random

from benchmarks.layout.texts import Phrases

FIELDS = "Date,Time,Location,Present,Subject,To,From,Name,Address,Phone,Email,Ref,Model".split(",")
# The headings of an article's closing statements, which some journals run in.
STATEMENTS = "Ethics,Funding,Acknowledgements,Data accessibility,Competing interests".split(",")
LEADS = ["Note:", "Important:", "Warning:", "Action:", "Tip:", "Example:", "Motion:"]


class Parts:
    """Makes the parts of one document, with the same habits throughout."""

    def __init__(self, rng: Random, text: Phrases, is_chinese: bool) -> None:
        self.rng, self.text = rng, text
        self.counts = {"table": 0, "figure": 0}
        self.keywords = {"table": rng.choice(["Table", "Table", "TABLE"])}
        self.keywords["figure"] = rng.choice(["Figure", "Figure", "Fig.", "FIGURE", "Chart"])
        if is_chinese:
            self.keywords = {"table": "表", "figure": "图"}
        self.label_form = rng.choice(["<b>{}</b>", "<b>{}</b>", "{}", "<span class=tab>{}</span>"])
        self.separator = rng.choice([". ", ". ", ": ", " ", " – ", " | ", "<br>"])
        self.is_numbered = rng.random() < 0.6
        self.field_form = rng.choice(["<b>{}:</b> ", "{}: ", "<b class=tab>{}:</b>"])

    def paragraph(self):
        return f"<p>{self.text.prose(1, self.rng.choice([1, 3, 6]))}</p>"

    def led_paragraph(self):
        lead = self.rng.choice([*LEADS, *[self.text.words(1, 4) + end for end in ".:.:–"]])
        tag = self.rng.choice("bbbiu")
        return f"<p><{tag}>{lead}</{tag}> {self.text.prose(1, 3)}</p>"

    def stressed(self):
        tag = self.rng.choice("bii")
        return f"<p><{tag}>{self.text.prose(1, 3)}</{tag}></p>"

    def amended(self):
        """Return prose with long stretches in bold or italics."""
        words, tag = self.text.prose(2, 5).split(), self.rng.choice("bbiu")
        start = self.rng.randrange(len(words))
        end = start + self.rng.randint(3, 30)
        before, inner, after = map(" ".join, (words[:start], words[start:end], words[end:]))
        return f"<p>{before} <{tag}>{inner}</{tag}> {after}</p>"

    def display(self):
        """Return a notice, a quotation or a number in large type, which heads nothing."""
        rng, text = self.rng, self.text
        words = rng.choice([text.prose(), text.prose(), f"“{text.prose()}”", text.number()])
        css = f"font-size: {rng.choice([1, 1, 1.2, 1.5])}em; text-indent: 0; margin: 1em 0; "
        css += rng.choice(["font-weight: bold", "font-weight: bold", "font-style: italic", ""])
        return f'<p style="{css}; text-align: {rng.choice(["left", "center"])}">{words}</p>'

    def clauses(self):
        form = self.rng.choice(["{}.", "{}.", "({})", "3.{}", "{})"])
        css = self.rng.choice(["padding-left: 4em; text-indent: -3em", "text-indent: 3em", ""])
        number = '<span style="display: inline-block; text-indent: 0; width: 3em">{}</span>'
        first = self.rng.randint(1, 30)
        items = (
            f'<li style="display: block; margin-bottom: .7em; {css}">'
            f"{number.format(form.format(count))}{self.text.prose(1, 3)}</li>"
            for count in range(first, first + self.rng.randint(2, 4))
        )
        return f"<ol style='padding: 0'>{''.join(items)}</ol>"

    def entries(self):
        """Return small headings over a line or two each, as in a menu or a catalogue."""
        text, end = self.text, self.rng.choice(["", "", " | {}", " ({})", " – {}"])
        return "".join(
            f"<h5 style='margin: .9em 0 0'>{text.name()}{end.format(self.rng.randint(5, 99))}</h5>"
            f"<p class=line>{text.words(4, 20)}</p>"
            for _ in range(self.rng.randint(3, 7))
        )

    def answers(self):
        """Return the labels and values of a form, side by side."""
        text, count = self.text, self.rng.randint(2, 3)
        label, value = self.rng.choice([("<b>{}:</b>", "{}"), ("{}", "<b>{}</b>"), ("{}:", "{}")])

        def field():
            filled = self.rng.choice([self._value(), self._value(), "Yes", "☒", "-" * 12, ""])
            return f"<span>{label.format(text.words(1, 3))} &emsp; {value.format(filled)}</span>"

        rows = ("".join(field() for _ in range(count)) for _ in range(self.rng.randint(1, 5)))
        return "".join(f"<p class=spread style='text-indent: 0'>{row}</p>" for row in rows)

    def citing(self):
        """Return prose in which a label may come at the start of a line."""
        label = f"{self.rng.choice(list(self.keywords.values()))} {self.rng.randint(1, 6)}"
        verb = self.rng.choice(["shows", "lists", "gives", "plots", "sets out", "and the"])
        if self.rng.random() < 0.5:
            return f"<p>{label} {verb} {self.text.prose(1, 3).lower()}</p>"
        start = (
            f"{self.text.prose(2, 3)[:-1]} in <nobr style='padding-right: 9em; margin-right: -9em'>"
        )
        return f"<p>{start}{label}.</nobr> {self.text.prose(2, 3)}</p>"

    def items(self, depth=0):
        rng, text, items = self.rng, self.text, []
        make = rng.choice([lambda: text.words(2, 9), text.prose, lambda: text.prose(1, 3)])
        has_leads = rng.random() < 0.2
        for _ in range(rng.randint(2, 6)):
            lead = f"<b>{text.words(1, 3)}:</b> " if has_leads else ""
            inner = self.items(depth + 1) if depth < 2 and rng.random() < 0.12 else ""
            items.append(f"<li>{lead}{make()}{inner}</li>")
        tag = rng.choice(["ul", "ul", "ol"])
        opening = f"<p>{text.prose()[:-1]}:</p>" if not depth and rng.random() < 0.4 else ""
        return f"{opening}<{tag}>{''.join(items)}</{tag}>"

    def _lines(self, lines, style=""):
        inner = "".join(f"<p class=line>{line}</p>" for line in lines)
        return f'<div class="group {style}">{inner}</div>'

    def _value(self):
        text = self.text
        return self.rng.choice([text.name(), text.date(), text.words(2, 9), text.number()])

    def fields(self):
        names = self.rng.sample(FIELDS, self.rng.randint(2, 6))
        return self._lines(self.field_form.format(name) + self._value() for name in names)

    def blanks(self):
        def blank():
            return f"{self.text.words(1, 3)}: {'_' * self.rng.randint(8, 28)} "

        def choices():
            return f"{self.text.words(3, 8)}? &emsp; ☐ Yes &emsp; ☐ No"

        makers = self.rng.choices([blank, blank, lambda: blank() + blank(), choices], k=4)
        return "".join(f"<p>{make()}</p>" for make in makers)

    def address(self):
        text, number = self.text, self.rng.randint(1, 999)
        name = self.rng.choice(["{}", "{}", "<b>{}</b>"]).format(text.name())
        lines = [name, f"{number} {text.name()} Road", f"{text.name()}, CA 9{number:04}"]
        lines += [f"Tel: ({number}) 555-{number:04}", "www.example.org", "office@example.org"]
        return self._lines(lines[: self.rng.randint(3, 6)], self.rng.choice(["", "", "centred"]))

    def signature(self):
        closing = self.rng.choice(["Sincerely,", "Respectfully submitted,", "_" * 25, "Approved:"])
        name = self.rng.choice([str, str.upper, "<b>{}</b>".format])(self.text.name())
        closing = self.rng.choice([closing, closing, f"<b>{closing}</b>"])
        return self._lines([closing]) + self._lines([name, self.text.words(1, 4)])

    def byline(self):
        text = self.text
        names = ", ".join(text.name() for _ in range(self.rng.randint(1, 4)))
        lines = self.rng.sample([names, text.date(), text.words(4, 12)], self.rng.randint(1, 3))
        css = f"font-size: {self.rng.choice([0.9, 1, 1, 1.15])}em; font-style: "
        css += self.rng.choice(["normal", "normal", "italic"])
        return f'<div style="{css}">{self._lines(lines, self.rng.choice(["", "centred"]))}</div>'

    def contents(self):
        dots, rows = self.rng.choice([". " * 150, "." * 300, "." * 300, ""]), []
        kind = self.rng.choice(["", "", "{}. ", "Table {}. ", "Figure {}: "])
        for number in range(1, self.rng.randint(5, 16)):
            bold = self.rng.choice(["normal", "normal", "bold"])
            rows.append(
                f'<p class="line spread" style="font-weight: {bold}"><span>{kind.format(number)}'
                f"{self.text.heading()}</span><span class=dots>{dots}</span>{3 * number}</p>"
            )
        return f"<div class=group>{''.join(rows)}</div>"

    def references(self):
        text = self.text
        return "".join(
            f"<p class=hanging>{text.name()}, A., {text.name()}, B. ({1990 + 3 * number}). "
            f"{text.prose()} <i>{text.words(1, 4)}</i>, {number + 4}, 11–{number + 20}.</p>"
            for number in range(self.rng.randint(3, 8))
        )

    def statements(self):
        font = f"<span style='font-family: {self.rng.choice(['Open Sans', 'Carlito'])}'>"
        run_in = [
            f"<p>{start}{{}}.</{start[1:5].split('>')[0]}> {{}}</p>" for start in ("<b>", font)
        ]
        form = self.rng.choice([*run_in, "<h3>{}</h3><p>{}</p>", "<h2>{}</h2><p>{}</p>"])
        names = self.rng.sample(STATEMENTS, self.rng.randint(3, 5))
        return "".join(
            f"<div class=back>{form.format(n, self.text.prose(1, 2))}</div>" for n in names
        )

    def numbered_references(self):
        text = self.text
        return "".join(
            f"<ol class=back start={number} style='margin: 0'><li>{text.name()} A, {text.name()} "
            f"B. {1990 + number} {text.prose()} <i>{text.words(2, 12)}</i> <b>{number}</b>, "
            "1–9.</ol>"
            for number in range(1, self.rng.randint(4, 12))
        )

    def listing(self):
        return self.rng.choice(self.text.listings) if self.text.listings else ""

    def box(self):
        return f"<aside><h4>{self.text.heading()}</h4>{self.paragraph()}</aside>"

    def _caption(self, kind):
        text = self.text
        self.counts[kind] += 1
        label = self.label_form.format(f"{self.keywords[kind]} {self.counts[kind]}")
        words = self.rng.choice([text.heading(), text.words(4, 14), text.prose(), text.prose(2, 4)])
        return f"<figcaption>{label}{self.separator}{words}</figcaption>"

    def _float(self, parts, places):
        if self.rng.random() < 0.35:
            note = self.rng.choice(["Source: ", "Note: ", "* ", ""]) + self.text.words(3, 30)
            parts.append(f"<p class=source>{note}</p>")
        return f'<figure role=none class="{self.rng.choice(places)}">{"".join(parts)}</figure>'

    def table(self):
        rng, text = self.rng, self.text
        kinds = [text.number] * 4 + [text.name, text.date, lambda: text.words(1, 14)]
        makers = [lambda: text.words(1, 4), *rng.choices(kinds, k=rng.randint(1, 4))]
        head = "".join(f"<th>{text.words(1, 3)}" for _ in makers)
        rows = "".join(
            "<tr>" + "".join(f"<td>{make()}" for make in makers) for _ in range(rng.randint(2, 9))
        )
        parts = [f"<table role=table><thead><tr>{head}</thead>{rows}</table>"]
        if self.is_numbered:
            parts.insert(rng.random() < 0.15, self._caption("table"))
        return self._float(parts, ["", "", "wide"])

    def figure(self):
        rng, text = self.rng, self.text
        draw = rng.choice([self._bars, self._bars, self._bars, self._diagram, self._photograph])
        size = f"width={rng.randint(220, 520)} font-size={rng.choice([9, 11, 13])}"
        picture = f'<svg role=img aria-label=figure viewBox="0 0 400 220" {size}>{draw()}</svg>'
        parts = [picture]
        if self.is_numbered:
            parts.insert(rng.random() < 0.8, self._caption("figure"))
        elif draw == self._bars and rng.random() < 0.85:
            parts.insert(0, f"<p class=source><i>{text.words(3, 9)}</i></p>" * (rng.random() < 0.4))
            parts.insert(0, f"<figcaption class=title>{text.words(3, 16)}</figcaption>")
        elif rng.random() < 0.6:
            parts.append(f"<figcaption>{text.words(3, 20)}</figcaption>")
        return self._float(parts, ["", "", "wide", "beside"])

    def _bars(self):
        rng, text, count = self.rng, self.text, self.rng.randint(3, 7)
        marks = [f'<text x=60 y=214>{text.words(1, 5)}</text><path d="M40 180H390" stroke=#000 />']
        is_level = rng.random() < 0.35
        for step in range(count):
            value, x, y = rng.randint(20, 150), 50 + 340 * step // count, 30 + 150 * step // count
            if is_level:
                marks.append(
                    f"<text x=150 y={y + 10} text-anchor=end>{text.words(1, 3)}</text>"
                    f"<rect x=155 y={y} width={value} height=13 fill=#579 />"
                    f"<text x={value + 160} y={y + 10}>{value}%</text>"
                )
                continue
            marks.append(
                f"<rect x={x} y={180 - value} width=24 height={value} fill=#579 />"
                f"<text x={x} y=194>{2010 + step}</text><text x=14 y={y}>{90 - 10 * step}</text>"
                f"<text x={x} y={176 - value}>{value * (count % 2) or ''}</text>"
            )
        return "".join(marks)

    def _diagram(self):
        marks, weight = [], self.rng.choice(["bold", "normal"])
        for place in self.rng.sample(range(9), 5):
            x, y = 5 + place % 3 * 135, 5 + place // 3 * 75
            marks.append(
                f"<rect x={x} y={y} width=115 height=45 rx={self.rng.choice([0, 20])} fill=#eee "
                f'stroke=#000 /><path d="M{x + 60} {y + 45}L200 110" stroke=#000 />'
                f"<text x={x + 8} y={y + 26} font-weight={weight}>{self.text.words(1, 2)}</text>"
            )
        return "".join(marks)

    def _photograph(self):
        pixel = "data:image/gif;base64,R0lGODlhAQABAIAAAICAgAAAACwAAAAAAQABAAACAkQBADs="
        return f'<image width=400 height=220 preserveAspectRatio=none href="{pixel}" />'
