"""What the benchmarks take: the data, and perhaps an interpreter that has the peers."""

import argparse
from pathlib import Path


def comparison_parser(description):
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--peers", metavar="PYTHON", help="also run the peers, in this interpreter")
    return parser
