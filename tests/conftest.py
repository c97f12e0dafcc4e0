import os
from typing import NamedTuple

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# No test may look for cloud credentials, whatever it gets wrong.
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def docbeam(capsys):
    """Run the command in this process, which saves importing Beam each time."""
    from beam_jobs.cli import main

    def run(*arguments):
        capsys.readouterr()
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return run
