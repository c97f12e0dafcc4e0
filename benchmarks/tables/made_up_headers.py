"""Made-up tables with the kinds of header, and of first record, that real pages seldom mark."""

from random import Random

from benchmarks.pdf.made_up_tables import NAMES, Spec, phrase, text_maker, value_maker

MONTHS = "January March June September December Dec. Sep".split()
NOTES = ["(In millions)", "(in thousands, except per share data)", "$ million", "€m", "£'000"]
UNITS = ["%", "kg", "(mm)", "$", "(years)", "€m", "$'000", "No.", "n", "percent", "number"]
JAPANESE_UNITS = ["(百万円)", "(千円)", "(％)", "(人)", "(株)", "千株"]


def date_maker(rng: Random, japanese: bool):
    month = rng.choice(MONTHS)
    forms = ["{}", "{}", "FY{}", "Q2 {}", "31.12.{}", "{}-03-31", month + " 30, {}", "{}/21"]
    form = rng.choice(["{}年3月", "{}年度", "第9期 ({}年3月31日)"] if japanese else forms)
    return lambda: form.format(rng.randint(1995, 2030))


def amount_maker(rng: Random, japanese: bool):
    forms = ["{}"] * 6 + (["△{}", "－"] if japanese else ["({})", "—", "${}"])
    most = rng.choice([30, 999, 99999, 9999999])
    return lambda: rng.choice(forms).format(f"{rng.randint(1, most):,}")


def column_makers(rng: Random, width: int, japanese: bool):
    if rng.random() < 0.5:
        makers = [amount_maker(rng, japanese)] * width
        if width > 2 and rng.random() < 0.3:
            makers[0] = rng.choice([date_maker(rng, japanese), text_maker(rng, japanese, 2)])
        return makers
    wordy = rng.choice([0.1, 0.5, 0.9])
    return [
        text_maker(rng, japanese, rng.choice([1, 2, 4, 12]))
        if rng.random() < wordy
        else rng.choice([value_maker, value_maker, amount_maker, date_maker])(rng, japanese)
        for _ in range(width)
    ]


def head_rows(rng: Random, width: int, japanese: bool, numeric: bool) -> list[list[Spec]]:
    """Return up to four layers over the values: groups, names or dates, and units."""

    def name():
        return phrase(rng, rng.choice([1, 1, 2, 3]), japanese)

    def text():
        return date_maker(rng, japanese) if numeric and rng.random() < 0.5 else name

    lowest = text()
    layers = [[Spec(lowest()) for _ in range(width)]]
    if numeric and width > 2 and rng.random() < 0.12:
        step, form = rng.choice([1, 5, 10]), rng.choice(["{}", "{}%", "{0}-{0}9", "{} months"])
        return [
            *[[Spec(""), Spec(name(), width)]] * rng.randint(0, 1),
            [Spec(""), *(Spec(form.format(step * n)) for n in range(1, width + 1))],
        ]
    for span in sorted(
        {rng.choice([1, 1, 2, 3, width]) for _ in range(rng.choice([0, 0, 1, 1, 2]))}
    ):
        if span <= width and (numeric or span > 1):
            make, groups = text(), [span] * (width // span)
            layers.insert(
                0, [Spec(make() * (span > 1 or rng.random() < 0.7), span) for _ in groups]
            )
    if numeric and rng.random() < 0.25:
        units = JAPANESE_UNITS if japanese else UNITS
        note = rng.choice(units if japanese else [*NOTES, "(Unaudited)", "percent"])
        layers.append(
            rng.choice([[Spec(note, width)], [Spec(rng.choice(units)) for _ in range(width)]])
        )
    return with_corner(rng, layers, name, japanese)


def with_corner(rng: Random, layers: list[list[Spec]], name, japanese: bool) -> list[list[Spec]]:
    corner = rng.choice(["", "", name(), name(), "(単位：千円)" if japanese else rng.choice(NOTES)])
    if rng.random() < 0.3:
        return [[Spec(corner, row_span=len(layers)), *layers[0]], *layers[1:]]
    if rng.random() < 0.15:
        return [[Spec(name()), *layer] for layer in layers]
    at = rng.choice([0, len(layers) - 1, len(layers) - 1])
    return [[Spec(corner * (index == at)), *layer] for index, layer in enumerate(layers)]


def names_and_values(rng: Random, japanese: bool) -> list[list[Spec]]:
    pairs = rng.choice([1, 1, 1, 2])
    return [
        [
            Spec(text)
            for make in column_makers(rng, 8, japanese)[:pairs]
            for text in (
                phrase(rng, rng.randint(1, 2), japanese),
                rng.choice([make(), rng.choice(NAMES)]),
            )
        ]
        for _ in range(rng.randint(2, 10))
    ]


def made_up_headers(rng: Random) -> list[list[Spec]]:
    """Return a table's rows. The cells of its column headers have `header` set."""
    japanese = rng.random() < 0.2
    if rng.random() < 0.08:
        return names_and_values(rng, japanese)
    width = rng.choice([1, 2, 2, 3, 3, 4, 4, 6, 8])
    makers = column_makers(rng, width, japanese)
    numeric = not makers[-1]()[0].isalpha()
    rows = head_rows(rng, width, japanese, numeric)
    units = JAPANESE_UNITS if japanese else UNITS
    if numeric and rng.random() < 0.1:  # The units have a column, under the corner.
        makers.insert(0, lambda: rng.choice(units))
        for row in rows[: 1 if rows[0][0].row_span > 1 else None]:
            row[0].col_span = 2
    for row in rows:
        for spec in row:
            spec.header = True
    label = rng.choice([text_maker(rng, japanese, 4)] * 5 + [date_maker(rng, japanese)])
    missing, sections = rng.choice([0, 0, 0.15, 0.5]), rng.choice([0, 0, 0.3])
    bands = rng.choice([0, 0, 0, 0.3]) * numeric
    for index in range(rng.choice([1, 2, 3, 5, 8, 12])):
        if index and rng.random() < bands:
            rows.append([Spec(""), Spec(rng.choice([*units, label()]), len(makers))])
        if rng.random() < sections:
            rows.append([Spec(label())])
        blank = rng.choice(["", "—"])
        values = [Spec(blank if rng.random() < missing else make()) for make in makers]
        rows.append([Spec(label() * (rng.random() > 0.03)), *values])
    return rows
