"""Times `docbeam report` on a made-up run: python benchmarks/report.py FOLDER [--documents N].

The job converts 250 invented pages. Their rows are then repeated, under new ids, into parts of
10,000 documents, each with a Parquet source of its own.
"""

import argparse
import os
import random
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from schemas.plan import Counts, FileSlice, Marker, Plan
from transforms.output.folder import OutputFolder
from transforms.output.parts import ROW_GROUP_BYTES
from transforms.output.run import read_run
from transforms.sources.shards import make_shard

PAGES, REPEATS = 250, 40
# The report never reads these, so they count towards a row group's size but are not written.
UNREAD = {"documents": "text", "passages": "content"}


def invented_page(number: int, words: list[str]) -> str:
    """About 800 words of article in 90 KB of menus and scripts; one in 25 has hardly any."""
    draw = random.Random(number)

    def phrase(length: int) -> str:
        return " ".join(draw.choices(words, k=length)).capitalize()

    menu = "".join(f'<li class="item"><a href="/{n}">{phrase(2)}</a></li>' for n in range(120))
    count = draw.randint(4, 24) if number % 25 else 0
    body = "".join(f"<p>{phrase(30)}, {phrase(15)}. {phrase(15)}.</p>" for _ in range(count))
    script = "".join(f"set('{draw.choice(words)}',{n});" for n in range(4000))
    return (
        f"<title>{phrase(6)}</title><script>{script}</script><nav><ul>{menu}</ul></nav>"
        f"<article><h1>{phrase(6)}</h1>{body}</article><footer><ul>{menu}</ul></footer>"
    )


def make_run(folder: Path, parts: int) -> None:
    draw = random.Random(0)
    words = ["".join(draw.choices("etaoinshrdlu", k=draw.randint(2, 8))) for _ in range(2000)]
    html = [invented_page(number, words) for number in range(PAGES)]
    pages = pa.table({"id": range(PAGES), "html": html})
    pq.write_table(pages, folder / "seed.parquet")
    docbeam("extract", folder / "seed.parquet", "--output", folder / "seed", "--workers", 1)
    source = pa.concat_tables([pages.drop_columns("id")] * REPEATS)
    pq.write_table(source, folder / "source.parquet", 1000, use_dictionary=False)

    output = OutputFolder(str(folder / "run"))
    output.write_record(read_run(str(folder / "seed")).record)
    seeds = {name: pq.read_table(folder / "seed" / name) for name in UNREAD}
    shards = []
    for part in range(parts):
        os.link(folder / "source.parquet", path := folder / f"source-{part}.parquet")
        shards.append(shard := make_shard([FileSlice(str(path))], 0, ""))
        for name, seed in seeds.items():
            os.makedirs(output.dataset(name), exist_ok=True)
            pq.write_table(
                repeated(seed, part, str(path), UNREAD[name]),
                output.part_path(name, (shard.id, 0)),
                len(seed) * ROW_GROUP_BYTES // seed.nbytes,
                compression="zstd",
                use_dictionary=["doc_id", "source", "format", "kind", "path.list.element"],
            )
        rows = Counter({name: len(seed) * REPEATS for name, seed in seeds.items()})
        counts = Counts(PAGES * REPEATS, rows)
        output.write_marker(Marker(shard.id, 0, True, counts, seconds=draw.uniform(40, 90)))
    output.write_plan(Plan(shards))


def repeated(seed: pa.Table, part: int, source: str, unread: str) -> pa.Table:
    table = pa.concat_tables([seed] * REPEATS)
    records = (
        table["doc_id"].cast(pa.int64()).to_numpy() + np.arange(REPEATS).repeat(len(seed)) * PAGES
    )
    records = pa.array(records).cast(pa.string())
    changes = {
        "doc_id": pc.binary_join_element_wise(str(part), records, "-"),
        "record": records,
        "source": pa.repeat(source, len(table)),
        unread: pa.nulls(len(table), pa.string()),
    }
    columns = [changes.get(name, table[name]) for name in table.column_names]
    return pa.Table.from_arrays(columns, schema=table.schema)


def docbeam(*arguments: object) -> str:
    """Run a command, and return its time and memory."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "beam_jobs", *map(str, arguments)]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"{command} failed")
    seconds, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    return f"{cpu:5.1f} CPU s {seconds:5.1f} s {usage.ru_maxrss / 1024:5.0f} MiB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to make the run; 4 GB for a million")
    parser.add_argument("--documents", type=int, default=1_000_000)
    args = parser.parse_args()
    folder = args.folder.absolute() / str(args.documents)
    if not folder.exists():
        folder.mkdir(parents=True)
        make_run(folder, args.documents // (PAGES * REPEATS))
    for options in ([], ["--no-sources"], ["--sample", "0", "--id", "0-1234"]):
        figures = docbeam("report", folder / "run", "--output", folder / "report", *options)
        print(figures, *options)


if __name__ == "__main__":
    main()
