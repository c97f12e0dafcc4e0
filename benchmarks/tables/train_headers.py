"""Train the header model, and measure it on tables that it has not seen.

Usage: python -m benchmarks.tables.train_headers DATA [OUTPUT.npz]

Labels are the `th` rows of the pages in DATA/html, the rows above the first amount of money in
the tuning filings, and made-up tables. Each table is shown with its marks hidden, with them as
bold type, and with its header cut off. Pages of one site in five, the other filings and the
tables of DATA/qa/hitab are only measured.
"""

import sys
import zlib
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from random import Random
from urllib.parse import urlsplit

import numpy as np
import pyarrow.parquet as pq

from benchmarks.pdf.made_up_tables import GENRES, made_up_table
from benchmarks.pdf.source_tables import positioned
from benchmarks.tables.filings import HELD_OUT
from benchmarks.tables.made_up_headers import made_up_headers
from schemas.errors import DocumentError
from schemas.records import Origin
from schemas.table import Cell, Table
from transforms import stages
from transforms.network import Network, mean_network
from transforms.settings import make_settings
from transforms.single import content_document
from transforms.tables.header_model import count_heads, row_features
from transforms.tables.headers import is_label_row
from transforms.tables.kinds import TextKind, text_kind
from transforms.tables.tidy import tidy

MADE_UP = 5000
MOST_OF_A_PAGE = 12


def tables_in(html):
    settings = make_settings(None, content="all")
    try:
        _, outline = stages.outlined(content_document(html, Origin(""), settings), settings)
    except DocumentError:
        return []
    return [block.table for block in outline.blocks if block.table]


def candidate_rows(table):
    rows = {}
    for cell in tidy(table).cells:
        if cell.text:
            rows.setdefault(cell.row, []).append(cell)
    width = max((row[-1].col + row[-1].col_span for row in rows.values()), default=0)
    return [row for row in rows.values() if not is_label_row(row, width)] if width > 1 else []


def by_marks(table):
    """Return the rows and how many are headers, or None if the source marks nothing."""
    rows = candidate_rows(table)
    count = next((i for i, row in enumerate(rows) if not all(c.is_header for c in row[-2:])), None)
    if count is None or len(rows) < 2 or not rows[0][0].is_header:
        return None
    return rows, count


def by_money(table):
    """Return the rows and the number of those above the first amount of money, if that is plain."""
    rows = candidate_rows(table)
    for count, row in enumerate(rows):
        if amounts := [c.text for c in row if text_kind(c.text) == TextKind.QUANTITY]:
            return (rows, count) if count and any("$" in text for text in amounts) else None
    return None


def made_up(rng):
    specs = made_up_table(rng, rng.choice(GENRES)) if rng.random() < 0.15 else made_up_headers(rng)
    cells = [
        Cell(c["row"], c["col"], c["text"], c["row_span"], c["col_span"], c["spec"].header)
        for c in positioned(specs)
    ]
    rows = candidate_rows(Table(cells))
    return (rows, sum(row[0].is_header for row in rows)) if len(rows) > 1 else None


def real_tables(data):
    """Yield a set's name, whether it is for training, and a labelled table or None."""
    for path in sorted(data.glob("html/*.parquet")):
        for page in pq.read_table(path, columns=["url", "html"]).to_pylist():
            if b"<th>" in page["html"] or b"<th " in page["html"]:
                trains = zlib.crc32(urlsplit(page["url"] or "").netloc.encode()) % 5 > 0
                for table in tables_in(page["html"])[:MOST_OF_A_PAGE]:
                    yield "web", trains, by_marks(table)
    for path in sorted(data.glob("filings/*.html.gz")):
        for table in tables_in(path.read_bytes()):
            yield "filings", not path.name.startswith(HELD_OUT), by_money(table)
    for html in pq.read_table(data / "qa/hitab/documents.parquet")["html"].to_pylist():
        for table in tables_in(html):
            yield "hitab", False, by_marks(table)


def marked(rows, count, stub=False):
    """Return the rows with only the first `count` marked, and with `stub` the first column."""
    return [
        [replace(c, is_header=index < count or (stub and c.col == 0), marks=()) for c in row]
        for index, row in enumerate(rows)
    ]


def variants(rows, count, rng):
    """Yield rows, their number of headers and a weight."""
    yield marked(rows, 0), count, 1.0
    yield marked(rows, rng.choice([count, count, min(count, 1)]), rng.random() < 0.3), count, 0.5
    body = rows[count:]
    if count and len(body) > 1:
        # Most tables of words alone have a header, so one without it counts for little.
        numeric = any(text_kind(cell.text) == TextKind.QUANTITY for cell in body[0])
        yield marked(body, 0, rng.random() < 0.2), 0, 0.6 if numeric else 0.15


def train(tables, rng):
    """Return a network, given labelled tables with their weights."""
    from sklearn.neural_network import MLPClassifier

    features, labels, weights = [], [], []
    for (rows, count), weight in tables:
        for shown, heads, share in variants(rows, count, rng):
            found = row_features(shown)[: heads + 2]
            features.append(found)
            labels += [index < heads for index in range(len(found))]
            weights += [weight * share] * len(found)
    networks = []
    for seed in range(3):
        model = MLPClassifier((24,), alpha=0.03, batch_size=128, max_iter=30, random_state=seed)
        model.fit(np.vstack(features), labels, sample_weight=np.array(weights))
        networks.append(Network(tuple(zip(model.coefs_, model.intercepts_, strict=True))))
    return mean_network(networks)


def measure(network, tables):
    """Return the share of tables whose headers are counted right, and the same with none."""
    whole, bodies = [], []
    for rows, count in tables:
        # Sources differ on whether a last line of one cell, such as a unit, is a header.
        end = count + len(list(takewhile(lambda row: len(row) == 1, rows[count:])))
        whole.append(count <= count_heads(marked(rows, 0), network) <= end)
        bodies += [rows[end:]] * (len(rows) > end + 1)
    return np.mean(whole), np.mean([not count_heads(marked(b, 0), network) for b in bodies])


def main(real, output):
    rng = Random(0)
    tables = [(table, 3.0) for _, trains, table in real if trains]
    tables += [(table, 1.0) for _ in range(MADE_UP) if (table := made_up(rng))]
    network = train(tables, rng)
    for name in ("web", "filings", "hitab"):
        held = [table for own, trains, table in real if own == name and not trains]
        right, bare = measure(network, held)
        print(f"{name}: {len(held)} tables, {right:.3f} right, {bare:.3f} with the header cut off")
    if output:
        (w0, b0), (w1, b1) = network.layers
        np.savez_compressed(output, w0=w0, b0=b0, w1=w1, b1=b1)


if __name__ == "__main__":
    folder, *outputs = sys.argv[1:]
    main([found for found in real_tables(Path(folder)) if found[2]], outputs and outputs[0])
