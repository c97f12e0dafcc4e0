"""Run docbeam beside its peers, and print accuracy and CPU ratios.

    python -m benchmarks DATA SCORERS [--parts content,pdf,passages] [--peers FOLDER]

DATA has the folders html, pdf and qa, and SCORERS has a scorer for each; docs/benchmarks.md
describes them. Each part's peers are installed from PyPI in an environment of their own.
"""

import argparse
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
# Each part's module, and its peers' requirements.
PARTS = {
    "content": ("benchmarks.content", HERE / "content_peers.txt"),
    "pdf": ("benchmarks.pdf.compare", HERE / "pdf" / "peers.txt"),
    "passages": ("benchmarks.passages", HERE / "passages_peers.txt"),
}


def install_peers(folder, requirements, base_python):
    """Return the interpreter of an environment that has the peers."""
    python = folder.absolute() / "bin" / "python"
    if not python.exists():
        subprocess.run([base_python, "-m", "venv", folder], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", "-r", requirements], check=True)
    return python


def main():
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("scorers", type=Path)
    parser.add_argument("--parts", default=",".join(PARTS))
    parser.add_argument("--peers", type=Path, default=Path(".venv-peers"), metavar="FOLDER")
    parser.add_argument(
        "--python", default="python3.12", help="for the peers; rs-trafilatura needs Python 3.12"
    )
    args = parser.parse_args()
    parts = args.parts.split(",")
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part called {unknown.pop()!r}")
    for part in parts:
        module, requirements = PARTS[part]
        print(f"== {part}", flush=True)
        try:
            python = install_peers(args.peers / part, requirements, args.python)
        except FileNotFoundError:
            parser.error(f"{args.python} was not found; name a Python 3.12 with --python")
        command = [sys.executable, "-m", module, args.data, args.scorers, "--peers", python]
        subprocess.run(command, check=True)


if __name__ == "__main__":
    main()
