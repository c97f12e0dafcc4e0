"""Measure whether the numbers in company filings keep their year, sign and scale.

Usage: python -m benchmarks.tables.filings DATA

DATA/filings has each filing as NAME.html.gz and NAME.pdf, and its facts in NAME.json.
"""

import sys
import tempfile
from pathlib import Path
from statistics import fmean

from benchmarks.job import run_job
from benchmarks.scorers import facts

# Nothing is trained or tuned on these companies' filings.
HELD_OUT = ("GD", "MULN", "RIOT", "XOM")


def main(folder):
    for suffix in ("html.gz", "pdf"):
        with tempfile.TemporaryDirectory() as output:
            run_job(sorted(folder.glob(f"*.{suffix}")), output)
            _, each = facts.score(folder, facts.load(output))
        for title, held in (("tuning", False), ("held out", True)):
            own = [one for name, one in each.items() if name.startswith(HELD_OUT) == held]
            means = (f"{key} {fmean(one[key] for one in own):.4f}" for key in facts.MEASURES)
            print(f"{suffix:8}{title:9}", *means)


if __name__ == "__main__":
    main(Path(sys.argv[1], "filings"))
