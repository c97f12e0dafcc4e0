"""Run docbeam beside its peers, and print accuracy and CPU ratios.

    python -m benchmarks DATA [--parts html,pdf,passages] [--peers FOLDER]

docs/benchmarks.md describes DATA, and the benchmarks that need no peers. The peers are installed
from PyPI in an environment of their own.
"""

import argparse
import subprocess
import sys
from pathlib import Path

REQUIREMENTS = Path(__file__).parent / "peers" / "requirements.txt"
PARTS = {
    "html": "benchmarks.html_speed",
    "pdf": "benchmarks.pdf.compare",
    "passages": "benchmarks.passages",
}


def install_peers(folder, base_python):
    """Return the interpreter of an environment that has the peers."""
    python = folder.absolute() / "bin" / "python"
    if not python.exists():
        subprocess.run([base_python, "-m", "venv", folder], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", "-r", REQUIREMENTS], check=True)
    return python


def main():
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--parts", default=",".join(PARTS))
    parser.add_argument("--peers", type=Path, default=Path(".venv-peers"), metavar="FOLDER")
    parser.add_argument(
        "--python", default="python3.12", help="for the peers; rs-trafilatura needs Python 3.12"
    )
    args = parser.parse_args()
    parts = args.parts.split(",")
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part called {unknown.pop()!r}")
    try:
        python = install_peers(args.peers, args.python)
    except FileNotFoundError:
        parser.error(f"{args.python} was not found; name a Python 3.12 with --python")
    for part in parts:
        print(f"== {part}", flush=True)
        subprocess.run(
            [sys.executable, "-m", PARTS[part], args.data, "--peers", python], check=True
        )


if __name__ == "__main__":
    main()
