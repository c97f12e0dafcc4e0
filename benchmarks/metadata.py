"""Score titles, authors and dates on labelled web pages.

    python -m benchmarks.metadata DATA [--misses]

Sites are cut into two halves by a hash of their host. --misses lists the wrong values of the
`tuning` half, so that a change can be made from that half and judged on the other.
"""

import argparse
import re
import zlib
from collections import defaultdict
from pathlib import Path
from statistics import mean
from urllib.parse import urlsplit

import pyarrow.parquet as pq

from transforms.formats.html.metadata import html_metadata
from transforms.formats.html.parse import parse_html
from transforms.limits import Limits

SETS = ("fundus-a", "wcxb-train")


def half_of(url):
    return ("tuning", "held-out")[zlib.crc32(urlsplit(url or "").netloc.encode()) % 2]


def bare(text):
    return re.sub(r"[\W_]+", "", text or "").casefold()


def verdicts(page, found):
    """Yield each labelled field with whether it is right, its label and what was found."""
    if page["title"]:
        yield "title", bare(found.title) == bare(page["title"]), page["title"], found.title
    if authors := page.get("authors"):
        is_right = all(bare(name) in bare(found.author) for name in authors)
        yield "authors", is_right, authors, found.author
    if date := page.get("published"):
        yield "date", str(found.published) == date, date, found.published


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    for name in SETS:
        results = defaultdict(list)
        for page in pq.read_table(args.data / "html" / f"{name}.parquet").to_pylist():
            half = half_of(page["url"])
            found = html_metadata(parse_html(page["html"], Limits()))
            for field, is_right, label, value in verdicts(page, found):
                results[field, half].append(is_right)
                results[field, "all"].append(is_right)
                if args.misses and half == "tuning" and not is_right:
                    print(f"{page['id']} {field}: {value!r}, not {label!r}")
        for (field, half), rights in sorted(results.items()):
            print(f"{name:12}{field:9}{half:10}{mean(rights):.3f} of {len(rights)}")


if __name__ == "__main__":
    main()
