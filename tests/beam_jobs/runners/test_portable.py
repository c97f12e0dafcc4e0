import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.samples import tables

pytestmark = pytest.mark.heavy

# Beam's services listen on every interface, so all of this runs in a network of its own.
SCRIPT = """
set -e
ip link set lo up
python -m apache_beam.runners.portability.local_job_service_main --port 8099 --port_file port &
python -m apache_beam.runners.worker.worker_pool_main --service_port 50000 \
    --container_executable ./boot &
until [ -f port ]; do sleep 0.2; done
docbeam extract "$1" --output out --shard-mb 1 --setup_file checkout/setup.py \
    --runner PortableRunner --job_endpoint localhost:8099 \
    --environment_type EXTERNAL --environment_config localhost:50000
"""


def test_the_staged_package_gives_the_same_tables(
    start, inputs, local_tables, checkout_copy, tmp_path
):
    isolated = ["unshare", "--net", "--map-root-user"]
    if not shutil.which("unshare") or subprocess.run([*isolated, "true"]).returncode:
        pytest.skip("needs a network namespace")
    source = (Path(__file__).parent / "portable_boot.py").read_text()
    (tmp_path / "boot").write_text(f"#!{sys.executable}\n{source}")
    (tmp_path / "boot").chmod(0o755)
    assert start(*isolated, "sh", "-c", SCRIPT, "sh", inputs).wait(600) == 0
    assert list(tmp_path.glob("staged-*/site/transforms/content/*.npz"))
    assert tables(tmp_path / "out") == local_tables
