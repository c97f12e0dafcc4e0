import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pytest

from beam_jobs.cli import main
from tests.samples import ROOT, every_kind, tables
from transforms import stores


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


@contextlib.contextmanager
def starting(folder):
    started = []

    def start(*command, port=None, **variables):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        process = subprocess.Popen(
            [str(word) for word in command],
            cwd=folder,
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

    try:
        yield start
    finally:
        for process in started:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


@pytest.fixture
def start(tmp_path):
    """Start a server, wait for its port if one is given, and end it with the test."""
    with starting(tmp_path) as start:
        yield start


@contextlib.contextmanager
def emulator(tmp_path_factory, command, variables):
    """Run an emulator on a free port, with variables that lead the store's clients to it alone."""
    port = free_port()
    with starting(tmp_path_factory.mktemp("store")) as start, pytest.MonkeyPatch.context() as patch:
        for name, value in variables.items():
            patch.setenv(name, value.format(port))
        start(*command.format(port).split(), port=port)
        yield f"http://127.0.0.1:{port}"


class Bucket(NamedTuple):
    """A bucket as the store's own client sees it, which shares no code with docbeam."""

    uri: str
    put: Callable[[str, bytes], object]
    everything: Callable[[], dict[str, bytes]]


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    import boto3

    variables = {
        "AWS_ENDPOINT_URL": "http://127.0.0.1:{}",
        "AWS_ACCESS_KEY_ID": "testing",
        "AWS_SECRET_ACCESS_KEY": "testing",
        "AWS_DEFAULT_REGION": "us-east-1",
    }
    with emulator(tmp_path_factory, "moto_server --host 127.0.0.1 --port {}", variables) as address:

        def create(name):
            bucket = boto3.resource("s3", endpoint_url=address).create_bucket(Bucket=name)
            return Bucket(
                f"s3://{name}",
                lambda key, data: bucket.put_object(Key=key, Body=data),
                lambda: {each.key: each.get()["Body"].read() for each in bucket.objects.all()},
            )

        yield create


@pytest.fixture(scope="module")
def gcs(tmp_path_factory):
    from google.auth.credentials import AnonymousCredentials
    from google.cloud.storage import Client

    command = "python -m gcp_storage_emulator start --host 127.0.0.1 --port {} --in-memory --quiet"
    variables = {
        "STORAGE_EMULATOR_HOST": "http://127.0.0.1:{}",
        "GCE_METADATA_HOST": "127.0.0.1:{}",
        "NO_GCE_CHECK": "true",
    }
    with emulator(tmp_path_factory, command, variables):

        def create(name):
            bucket = Client("test", AnonymousCredentials()).create_bucket(name)
            return Bucket(
                f"gs://{name}",
                lambda key, data: bucket.blob(key).upload_from_string(data),
                lambda: {
                    each.name: each.download_as_bytes() for each in bucket.list_blobs() if each.size
                },
            )

        yield create


@pytest.fixture(scope="module")
def azure(tmp_path_factory):
    from azure.storage.blob import BlobServiceClient

    if not shutil.which("azurite-blob"):
        pytest.skip("needs Azurite: npm install --global azurite")
    command = "azurite-blob --blobHost 127.0.0.1 --blobPort {} --inMemoryPersistence --silent"
    variables = {
        "AZURITE_ACCOUNTS": "testing:dGVzdGluZw==",
        "AZURE_STORAGE_CONNECTION_STRING": "AccountName=testing;AccountKey=dGVzdGluZw==;"
        "DefaultEndpointsProtocol=http;BlobEndpoint=http://127.0.0.1:{}/testing",
    }
    command += " --disableTelemetry --skipApiVersionCheck"
    with emulator(tmp_path_factory, command, variables):
        secret = os.environ["AZURE_STORAGE_CONNECTION_STRING"]

        def create(name):
            blobs = BlobServiceClient.from_connection_string(secret).create_container(name)
            return Bucket(
                f"azfs://testing/{name}",
                lambda key, data: blobs.upload_blob(key, data, overwrite=True),
                lambda: {
                    key: blobs.download_blob(key).readall() for key in blobs.list_blob_names()
                },
            )

        yield create


@pytest.fixture
def store(request):
    """A new bucket, on S3 unless the test's parameter names another store."""
    stores.configure({"test": request.node.nodeid})  # drops the connections to earlier emulators
    return request.getfixturevalue(getattr(request, "param", "s3"))(f"b{uuid.uuid4().hex}")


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
