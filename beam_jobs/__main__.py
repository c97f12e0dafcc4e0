"""`python -m beam_jobs` is the `docbeam` command."""

import sys

from beam_jobs.cli import main

if __name__ == "__main__":
    sys.exit(main())
