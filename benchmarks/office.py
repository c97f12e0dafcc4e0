"""Measures the office formats.

    python -m benchmarks.office speed DATA PEER_PYTHON    CPU time against markitdown
    python -m benchmarks.office words DATA                words against LibreOffice's rendering
    python -m benchmarks.office agreement DATA            passages as DOCX, HTML and PDF
    python -m benchmarks.office cutting PAGES             tables of web pages, stacked in sheets
    python -m benchmarks.office rows                      time and memory for long sheets

DATA is a folder of office files, and PAGES a Parquet file with the column `html`.
PEER_PYTHON has `markitdown[docx,pptx,xlsx,xls,outlook]`.
"""

import argparse
import datetime
import io
import json
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import transforms
from schemas.errors import DocumentError
from schemas.records import Result
from schemas.rows import TableRow
from transforms.formats import child

RENDERED = (".doc", ".docx", ".odt", ".rtf", ".ppt", ".pptx", ".xls", ".xlsx")
PEER = """
import json, sys, time
from markitdown import MarkItDown
convert, seconds = MarkItDown().convert, {}
for path in sys.argv[1:]:
    try:
        if not seconds.keys() & {p for p in sys.argv[1:] if p[-4:] == path[-4:]}:
            convert(path)
        start = time.process_time()
        convert(path)
        seconds[path] = time.process_time() - start
    except Exception:
        pass
print(json.dumps(seconds))
"""


def readable(folder: Path, suffixes: Iterable[str] = ()) -> dict[Path, Result]:
    results = {}
    for path in sorted(folder.iterdir()):
        if path.name != "SOURCES.md" and (not suffixes or path.suffix in suffixes):
            try:
                results[path] = transforms.extract(path)
            except DocumentError as error:
                print(f"{path.name}: {error.reason}")
    return results


def cpu_seconds() -> float:
    """Return the CPU time of this process and of its reader's child, on Linux."""
    tasks = Path("/proc/self/task").glob("*/children")
    children = [number for task in tasks for number in task.read_text().split()]
    stats = [stat for each in children for stat in Path("/proc", each).glob("task/*/schedstat")]
    return time.process_time() + sum(int(stat.read_text().split()[0]) for stat in stats) / 1e9


def speed(folder: Path, python: str) -> None:
    """Both tools are warm, and make Markdown. docbeam is also timed with all its datasets."""
    paths = list(map(str, readable(folder)))
    output = subprocess.run([python, "-c", PEER, *paths], capture_output=True, check=True).stdout
    totals: dict[str, Counter[str]] = {}
    for path, theirs in json.loads(output.splitlines()[-1]).items():
        figures = Counter({"files": 1, "markitdown": theirs})
        for name, options in (("documents", {"datasets": "documents"}), ("all", {})):
            start = cpu_seconds()
            transforms.extract(Path(path), **options)
            figures[name] = cpu_seconds() - start
        for group in (Path(path).suffix, "total"):
            totals.setdefault(group, Counter()).update(figures)
    for group, sums in sorted(totals.items()):
        times = ", ".join(
            f"{name} {sums[name]:.3f} s ({sums['markitdown'] / sums[name]:.1f}x)"
            for name in ("documents", "all")
        )
        print(f"{group:6} {sums['files']:3} files: markitdown {sums['markitdown']:.3f} s, {times}")


def save_as(paths: Iterable[Path], target: str, folder: Path) -> None:
    profile = f"-env:UserInstallation={(folder.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", target, "--outdir", folder]
    subprocess.run([*command, *paths], check=True, capture_output=True)


def words_of(text: str) -> Counter[str]:
    return Counter(re.findall(r"[^\W_]+", text.lower()))


def is_short(path: Path) -> bool:
    """LibreOffice takes minutes over a book."""
    return len(transforms.extract(path, datasets="documents").text) < 500_000


def words(folder: Path, scratch: Path) -> None:
    """Print how many of the words that LibreOffice prints are in the text or furniture."""
    results = {p: result for p, result in readable(folder, RENDERED).items() if is_short(p)}
    for suffix in RENDERED:
        paths = [path for path in results if path.suffix == suffix]
        if paths:
            save_as(paths, "pdf", scratch / suffix[1:])
    found = printed = 0
    for path, result in results.items():
        pdf = scratch / path.suffix[1:] / f"{path.stem}.pdf"
        text = subprocess.run(["pdftotext", pdf, "-"], capture_output=True, text=True).stdout
        assert result.document
        ours = words_of(" ".join([result.text, *result.document["furniture"]]))
        missing = sorted(words_of(text).keys() - ours.keys())
        found, printed = found + len(words_of(text)) - len(missing), printed + len(words_of(text))
        print(f"{path.name}: {len(missing)} of {len(words_of(text))} missing", *missing[:15])
    print(f"{len(results)} files: {found / printed:.3f} of {printed:,} distinct words")


def overlap(one: Counter[str], other: Counter[str]) -> float:
    return 2 * (one & other).total() / max(one.total() + other.total(), 1)


def passage_agreement(one: Result, other: Result) -> float:
    """Return the F1 of each passage's words with its best match, both ways, weighted by size."""
    first, second = ([words_of(row["text"]) for row in each.passages] for each in (one, other))
    scores = [
        (passage.total(), max((overlap(passage, match) for match in matches), default=0))
        for passages, matches in ((first, second), (second, first))
        for passage in passages
    ]
    return sum(size * score for size, score in scores) / max(sum(size for size, _ in scores), 1)


def agreement(folder: Path, scratch: Path) -> None:
    results = {p: result for p, result in readable(folder, [".docx"]).items() if is_short(p)}
    for target in ("html", "pdf"):
        save_as(results, target, scratch / target)
        scores = []
        for path, result in results.items():
            other = transforms.extract(scratch / target / f"{path.stem}.{target}", content="all")
            scores.append(passage_agreement(result, other))
            print(f"{path.name} as {target}: {scores[-1]:.3f}")
        print(f"mean of {len(scores)} as {target}: {sum(scores) / len(scores):.3f}")


def stacked(tables: list[TableRow]) -> bytes:
    """Return a sheet of tables under their titles, an empty row apart, with no bold type."""
    import openpyxl

    book, file, top = openpyxl.Workbook(), io.BytesIO(), 1
    for table in tables:
        book.active.cell(top, 1, table["caption"])
        for cell in table["cells"]:
            row, col = top + 1 + cell["row"], 1 + cell["col"]
            book.active.cell(row, col, cell["text"] or None).data_type = "s"
            if cell["row_span"] * cell["col_span"] > 1:
                bottom, right = row + cell["row_span"] - 1, col + cell["col_span"] - 1
                book.active.merge_cells(None, row, col, bottom, right)
        top += 2 + max(cell["row"] + cell["row_span"] for cell in table["cells"])
    book.save(file)
    return file.getvalue()


def cutting(pages: Path) -> None:
    """Print how many tables come out whole, and how many values keep their column headers."""
    import pyarrow.parquet as pq

    def shape(table: TableRow) -> list[str]:
        return [cell["text"] for cell in table["cells"] if cell["text"]]

    def values(result: Result) -> Counter[tuple[str, ...]]:
        return Counter((*cell["column_path"], cell["text"]) for cell in result.cells)

    htmls = pq.read_table(pages)["html"].to_pylist()
    results = [each for html in htmls if (each := transforms.extract(html, content="all")).tables]
    sums: Counter[str] = Counter()
    for start in range(0, len(results), 3):
        group = results[start : start + 3]
        tables = [table for result in group for table in result.tables]
        expected = sum(map(values, group), Counter())
        sheet = transforms.extract(stacked(tables))
        found = list(map(shape, sheet.tables))
        sums.update(tables=len(tables), whole=sum(shape(table) in found for table in tables))
        sums.update(values=expected.total(), kept=(expected & values(sheet)).total())
    print(f"{sums['whole'] / sums['tables']:.3f} of {sums['tables']} tables are whole")
    print(f"{sums['kept'] / sums['values']:.3f} of {sums['values']:,} values keep their headers")


def write_sheet(path: Path, count: int) -> None:
    import openpyxl

    book, choose = openpyxl.Workbook(write_only=True), random.Random(0)
    sheet = book.create_sheet("Orders")
    sheet.append(["Order", "Region", "Date", "Units", "Amount"])
    for number in range(count):
        day = datetime.date(2020, 1, 1) + datetime.timedelta(choose.randrange(2000))
        region = choose.choice(["North", "South", "East", "West"])
        sheet.append([f"A{number}", region, day, choose.randrange(99), choose.randrange(9999) / 4])
    book.save(path)


def measure(path: Path) -> None:
    start = cpu_seconds()
    result = transforms.extract(path)
    seconds = cpu_seconds() - start
    child.close()
    kinds = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    own, reader = (resource.getrusage(kind).ru_maxrss >> 10 for kind in kinds)
    print(f"{path.name}: {len(result.cells):,} cells, {seconds:.1f} s, {own} MiB + {reader} MiB")


def rows(scratch: Path) -> None:
    for count in (20_000, 200_000):
        write_sheet(path := scratch / f"{count}.xlsx", count)
        subprocess.run([sys.executable, "-m", "benchmarks.office", "measure", path], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "what", choices=["speed", "words", "agreement", "cutting", "rows", "measure"]
    )
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("peer_python", nargs="?")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        {
            "speed": lambda: speed(args.data, args.peer_python),
            "words": lambda: words(args.data, Path(folder)),
            "agreement": lambda: agreement(args.data, Path(folder)),
            "cutting": lambda: cutting(args.data),
            "rows": lambda: rows(Path(folder)),
            "measure": lambda: measure(args.data),
        }[args.what]()


if __name__ == "__main__":
    main()
