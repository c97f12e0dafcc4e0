"""Run the whole job, and time it."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLES = Path(__file__).parent.parent / "examples"
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"], "1")


def run_job(inputs, output, *options):
    """Return the CPU seconds of `docbeam extract`, with all its processes."""
    command = [sys.executable, "-m", "beam_jobs", "extract", *inputs, "-o", output, *options]
    before = sum(os.times()[2:4])
    subprocess.run([*command, "--workers=1", "--overwrite"], check=True, capture_output=True)
    return sum(os.times()[2:4]) - before


def start_up(example):
    """Return the CPU seconds of a job on one small example."""
    with tempfile.TemporaryDirectory() as folder:
        return min(run_job([EXAMPLES / example], folder) for _ in range(2))


def run_peer(python, script, *arguments):
    """Run a script of benchmarks/peers, and return the CPU seconds that it prints last."""
    command = [python, Path(__file__).parent / "peers" / script, *arguments]
    done = subprocess.run(command, env=os.environ | ONE_THREAD, check=True, stdout=subprocess.PIPE)
    return float(done.stdout.split()[-1])
