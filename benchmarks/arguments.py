"""What the benchmarks that run beside peers take: the data, its scorers and the peers."""

import argparse
import importlib
import sys
from pathlib import Path


def comparison_parser(description):
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("scorers", type=Path)
    parser.add_argument("--peers", metavar="PYTHON", help="also run the peers, in this interpreter")
    return parser


def load_scorer(folder, name):
    sys.path.append(str(folder))
    return importlib.import_module(name)
