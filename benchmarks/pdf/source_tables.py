"""Known tables to typeset: made up, or taken from web pages."""

import re

from benchmarks.pdf.made_up_tables import GENRES, Spec, made_up_table


def source_tables(rng, pages=None):
    """Yield each table's genre and rows. `pages` is a Parquet file with an `html` column."""
    if pages:
        for rows in real_tables(pages, rng):
            yield "japanese" if re.search("[ぁ-ヿ一-鿿]", str(rows)) else "web", rows
    while not pages:
        genre = rng.choice(GENRES)
        yield genre, made_up_table(rng, genre)


def real_tables(path, rng):
    """Yield the tables of some web pages that fit a sheet of paper."""
    import lxml.html
    import pyarrow.parquet as pq

    pages = pq.read_table(path, columns=["html"])["html"].to_pylist()
    rng.shuffle(pages)
    for page in pages:
        page = page if isinstance(page, bytes) else page.encode()
        if b"<table" not in page:
            continue
        root = lxml.html.fromstring(page, parser=lxml.html.HTMLParser(encoding="utf-8"))
        tables = root.xpath("//table[not(.//table | .//style | .//script)][count(.//tr) > 2]")
        for table in rng.sample(tables, min(4, len(tables))):
            rows = [list(map(real_cell, row.xpath("td|th"))) for row in table.iter("tr")]
            cells = positioned(rows)
            texts = [cell["text"] for cell in cells]
            width = len({cell["col"] for cell in cells})
            fits = 1 < width < 10 and len(rows) < 40 and max(map(len, texts), default=0) < 300
            if fits and len(cells) > 0.5 * width * len(rows):
                yield rows


def real_cell(cell):
    spans = [re.match(r"[1-9]\d?", cell.get(name, "")) for name in ("colspan", "rowspan")]
    text = " ".join(" ".join(cell.itertext()).split())
    return Spec(text, *(int(span[0]) if span else 1 for span in spans), header=cell.tag == "th")


def positioned(rows):
    cells, taken = [], set()
    for row, specs in enumerate(rows):
        col = 0
        for spec in specs:
            while (row, col) in taken:
                col += 1
            down, across = min(spec.row_span, len(rows) - row), spec.col_span
            taken.update((row + i, col + j) for i in range(down) for j in range(across))
            if spec.text:
                place = {"row": row, "col": col, "row_span": down, "col_span": across}
                cells.append(place | {"text": spec.text, "spec": spec})
    return cells


def true_cells(rows):
    return [{k: v for k, v in cell.items() if k != "spec"} for cell in positioned(rows)]


def is_numeric(spec):
    return not re.search(r"[^\W\d]{2}", spec.text)


def header_depth(rows):
    """Return how many rows can stand in a header that is repeated on each page."""
    depth = next((i for i, row in enumerate(rows) if not all(s.header for s in row)), 0)
    overruns = any(i + spec.row_span > depth for i in range(depth) for spec in rows[i])
    return 0 if overruns else depth
