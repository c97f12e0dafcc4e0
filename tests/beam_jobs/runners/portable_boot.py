"""Does what the boot program of Beam's SDK container does: installs staged files, then works."""

import argparse
import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import grpc
from apache_beam.portability.api import (
    beam_artifact_api_pb2,
    beam_artifact_api_pb2_grpc,
    beam_provision_api_pb2,
    beam_provision_api_pb2_grpc,
)

WORKER = """
import os, sys, transforms
assert transforms.__file__.startswith(os.environ["PYTHONPATH"]), transforms.__file__
from apache_beam.runners.worker.sdk_worker import SdkHarness
SdkHarness(sys.argv[1], worker_id=sys.argv[2]).run()
"""


def main():
    parser = argparse.ArgumentParser()
    for name in ("id", "provision_endpoint", "artifact_endpoint", "control_endpoint"):
        parser.add_argument(f"--{name}")
    args, _ = parser.parse_known_args()
    provision = beam_provision_api_pb2_grpc.ProvisionServiceStub(
        grpc.insecure_channel(args.provision_endpoint)
    )
    request = beam_provision_api_pb2.GetProvisionInfoRequest()
    info = provision.GetProvisionInfo(request, metadata=[("worker_id", args.id)]).info
    [package] = [each for each in info.dependencies if b"workflow.tar.gz" in each.role_payload]
    artifacts = beam_artifact_api_pb2_grpc.ArtifactRetrievalServiceStub(
        grpc.insecure_channel(args.artifact_endpoint)
    )
    chunks = artifacts.GetArtifact(beam_artifact_api_pb2.GetArtifactRequest(artifact=package))
    staged = Path(f"staged-{args.id}").absolute()
    with tarfile.open(fileobj=io.BytesIO(b"".join(chunk.data for chunk in chunks))) as archive:
        archive.extractall(staged / "source", filter="data")
    [source] = (staged / "source").iterdir()
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--disable-pip-version-check"]
    install = [sys.executable, "-m", "pip", "install", "--quiet", *offline]
    subprocess.run([*install, "--target", staged / "site", source], check=True)
    command = [sys.executable, "-c", WORKER, args.control_endpoint, args.id]
    os.execve(sys.executable, command, {**os.environ, "PYTHONPATH": str(staged / "site")})


if __name__ == "__main__":
    main()
