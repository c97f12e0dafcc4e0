import os

import pytest

from tests.samples import page, tables

pytestmark = pytest.mark.heavy


def on(client):
    return ["--runner=DaskRunner", f"--dask_client_address={client.scheduler.address}"]


def test_a_dask_cluster_gives_the_same_tables(start, cluster, inputs, local_tables, tmp_path):
    client, output = cluster(), tmp_path / "out"
    job = start("docbeam", "extract", inputs, "--output", output, "--shard-mb=1", *on(client))
    assert job.wait(600) == 0
    executed = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert len(executed) == 2 and all(executed.values())
    assert tables(output) == local_tables


def test_the_workers_get_the_options_of_the_file_system(start, cluster, store):
    store.put("in/a.html", page("a"))
    endpoint = os.environ["AWS_ENDPOINT_URL"]
    # A worker that fell back on its environment would find nothing there.
    client = cluster(AWS_ENDPOINT_URL=f"{endpoint}/elsewhere")
    arguments = [f"{store.uri}/in", f"--output={store.uri}/out", f"--s3_endpoint_url={endpoint}"]
    assert start("docbeam", "extract", *arguments, *on(client)).wait(600) == 0
    assert sum(key.startswith("out/documents/") for key in store.everything()) == 2
