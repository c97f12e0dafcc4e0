import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from beam_jobs.cli import main
from tests.samples import ROOT, every_kind, tables


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    return every_kind(tmp_path_factory.mktemp("inputs"))


@pytest.fixture(scope="session")
def local_tables(inputs, tmp_path_factory):
    """What the DirectRunner makes of the inputs."""
    output = tmp_path_factory.mktemp("local")
    assert main(["extract", str(inputs), "--output", str(output), "--runner=DirectRunner"]) == 0
    found = tables(output)
    assert len(found["documents"]) == 48
    return found


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture
def start(tmp_path):
    """Start a server, wait for its port if one is given, and end it with the test."""
    started = []

    def start(*command, port=None, **variables):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        process = subprocess.Popen(
            [str(word) for word in command],
            cwd=tmp_path,
            env={**os.environ, "PATH": path, **variables},
            start_new_session=True,
        )
        started.append(process)
        deadline = time.monotonic() + 120
        while port:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.1)
        return process

    yield start
    for process in started:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture
def store(start, monkeypatch):
    """An S3 server of the test's own: its one bucket, and its address."""
    import boto3

    port = free_port()
    endpoint = f"http://127.0.0.1:{port}"
    start("moto_server", "--host", "127.0.0.1", "--port", port, port=port)
    # Also set here, so that a call which lost its options still goes to this server.
    monkeypatch.setenv("AWS_ENDPOINT_URL", endpoint)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "testing")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "testing")
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
    return boto3.resource("s3", endpoint_url=endpoint).create_bucket(Bucket="bucket"), endpoint


@pytest.fixture
def cluster(start):
    """Start a Dask scheduler and two workers, and return a client of theirs."""
    from distributed import Client

    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with contextlib.ExitStack() as clients:

        def cluster(**variables):
            address = f"tcp://127.0.0.1:{(port := free_port())}"
            start("dask", "scheduler", "--port", port, *loopback, port=port)
            for threads in (1, 2):
                start("dask", "worker", address, "--nthreads", threads, *loopback, **variables)
            client = clients.enter_context(Client(address, timeout=120))
            client.wait_for_workers(2, timeout=120)
            return client

        yield cluster


@pytest.fixture
def checkout_copy(tmp_path):
    """The package's files, so that building it leaves nothing in the checkout."""
    copy = tmp_path / "checkout"
    for name in ("beam_jobs", "schemas", "transforms"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("setup.py", "pyproject.toml", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    return copy
