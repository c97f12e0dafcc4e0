import pytest

from tests.samples import tables

pytestmark = pytest.mark.heavy

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def test_a_dask_cluster_gives_the_same_tables(start, port, inputs, local_tables, tmp_path):
    from distributed import Client

    address, output = f"tcp://127.0.0.1:{port}", tmp_path / "out"
    start("dask", "scheduler", "--port", port, *LOOPBACK, port=port)
    for _ in range(2):
        worker = ["dask", "worker", address, "--nthreads", 1, *LOOPBACK]
        start(*worker, DASK_DISTRIBUTED__WORKER__DAEMON="False")
    with Client(address) as client:
        client.wait_for_workers(2, timeout=120)
        options = ["--runner=DaskRunner", f"--dask_client_address={address}", "--shard-mb=1"]
        assert start("docbeam", "extract", inputs, "--output", output, *options).wait(600) == 0
        executed = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert len(executed) == 2 and all(executed.values())
    assert tables(output) == local_tables
