"""What the Flex Template's launcher runs."""

import sys

from beam_jobs.cli import main

if __name__ == "__main__":
    sys.exit(main(["extract", *sys.argv[1:]]))
