import itertools
import os
import random
import subprocess
import time
from importlib.metadata import version

import pytest

from tests.samples import ROOT, crawl, gzipped, page, rows, titles, warc_gz, write
from tests.web_server import serving
from transforms import storage, stores
from transforms.sources.inputs import expand_inputs

pytestmark = pytest.mark.heavy
on_every_store = pytest.mark.parametrize("store", ["s3", "gcs", "azure"], indirect=True)


def download(store, prefix, folder):
    found = store.everything()
    return write(
        folder, {key[len(prefix) :]: found[key] for key in found if key.startswith(prefix)}
    )


@on_every_store
def test_from_and_to_a_store(docbeam, store, inputs, local_tables, tmp_path):
    for path in inputs.rglob("*.*"):
        store.put(f"in [1]/{path.relative_to(inputs)}", path.read_bytes())
    store.put("in [1]/deep/", b"")
    store.put("in [1]0/other.html", page("other"))
    output = f"{store.uri}/in [1]/out"
    command = ["extract", f"{store.uri}/in [1]", "--output", output, "--shard-mb=2", "--workers=2"]

    done = docbeam(*command)
    assert done.status == 0, done.err
    first = download(store, "in [1]/out/", tmp_path / "first")
    assert not list(first.rglob(".*"))
    for dataset, column in [("documents", "markdown"), ("passages", "text"), ("errors", "reason")]:
        expected = sorted(row[column] for row in local_tables[dataset])
        assert sorted(row[column] for row in rows(first, dataset)) == expected
    assert docbeam("status", output).status == 0
    assert "Nothing to do" in docbeam(*command).err

    # An edited file, and a shard that was killed before its marker.
    store.put("in [1]/a.html", page("edited"))
    storage.delete([f"{output}/_docbeam/done/{min(os.listdir(first / '_docbeam/done'))}"])
    assert docbeam("status", output).status == 1
    assert docbeam(*command).status == 0
    found = titles(download(store, "in [1]/out/", tmp_path / "second"))
    assert found == sorted("Page edited" if each == "Page a" else each for each in titles(first))


@on_every_store
def test_globs(store):
    keys = ["site/b.html", "site/d.txt", "site/deep/c.html", "site2/e.html", "top.html"]
    for key in [*keys, "site/.hidden/f.html"]:
        store.put(key, b"<p>")

    def found(pattern, **options):
        files = expand_inputs([store.uri + pattern], **options).files
        return [keys.index(file.path.removeprefix(store.uri + "/")) for file in files]

    assert found("") == found("/") == found("/**") == [0, 1, 2, 3, 4]
    assert found("/site") == found("/site/") == found("/site/*") == [0, 1, 2]
    assert found("/site/**/*.html") == [0, 2]
    assert found("/si*/?.html") == [0, 3]
    assert found("/site/d*") == [1, 2]
    assert found("/*.html") == [4]
    assert found("", exclude=["deep", "*.txt", f"{store.uri}/site2"]) == [0, 4]
    assert sorted(storage.list_names(f"{store.uri}/site")) == ["b.html", "d.txt"]
    assert storage.list_names(f"{store.uri}/top.html") == []


@on_every_store
def test_any_name_is_read(store):
    keys = ["in/Invoice #2.html", "in/a?b=1&c", "in/100% 頁+.html", "in/a%20b"]
    for key in keys:
        store.put(key, key.encode())
    files = expand_inputs([f"{store.uri}/in"]).files
    assert [storage.read_file(file.path).decode() for file in files] == sorted(keys)


@on_every_store
def test_a_version_is_the_size_and_the_time_in_any_zone(store, monkeypatch):
    before = int(time.time())
    store.put("a.html", b"<p>")
    versions = set()
    for zone in ("UTC0", "JST-9", "AEST-10AEDT,M10.1.0,M4.1.0", "PST8PDT,M3.2.0,M11.1.0"):
        with monkeypatch.context() as patch:
            patch.setenv("TZ", zone)
            time.tzset()
            for pattern in (store.uri, f"{store.uri}/a.html"):
                versions |= {file.version for file in expand_inputs([pattern]).files}
        time.tzset()
    [version] = versions
    assert version in [f"3-{second}" for second in range(before, int(time.time()) + 1)]


@on_every_store
def test_a_list_and_a_model_on_a_store(docbeam, store, tmp_path):
    store.put("crawl/a.html", page("a"))
    store.put("crawl/warc.paths", b"crawl/a.html\n")
    store.put("model.npz", (ROOT / "transforms/content/default_model.npz").read_bytes())
    arguments = [f"@{store.uri}/crawl/warc.paths", f"--model={store.uri}/model.npz"]
    done = docbeam("extract", *arguments, "-o", tmp_path / "out")
    assert done.status == 0, done.err
    assert titles(tmp_path / "out") == ["Page a"]
    assert docbeam("show", f"{store.uri}/crawl/a.html").out.startswith("# Page a")
    assert docbeam("extract", f"{store.uri}/none", "-o", tmp_path / "out").status == 2


@pytest.mark.parametrize(
    ("store", "variable", "option"),
    [
        ("s3", "AWS_ENDPOINT_URL", "--s3_endpoint_url"),
        ("s3", "AWS_ENDPOINT_URL", "--aws_endpoint_url"),
        ("azure", "AZURE_STORAGE_CONNECTION_STRING", "--azure_connection_string"),
    ],
    indirect=["store"],
)
def test_the_options_of_beam_come_before_the_environment(
    docbeam, store, variable, option, monkeypatch, tmp_path
):
    store.put("in/a.html", page("a"))
    value = os.environ[variable]
    with monkeypatch.context() as patch:
        patch.setenv(variable, value + "/elsewhere")
        done = docbeam("extract", f"{store.uri}/in", "-o", f"{store.uri}/out", option, value)
        assert done.status == 0, done.err
        assert docbeam("status", f"{store.uri}/out", option, value).status == 0
    assert titles(download(store, "out/", tmp_path)) == ["Page a"]


def test_a_crawl_over_https(start, tmp_path):
    certificate = tmp_path / "server.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout - -addext"
    made = subprocess.run([*request.split(), "subjectAltName=IP:127.0.0.1"], capture_output=True)
    certificate.write_bytes(made.stdout)
    with serving(certificate) as site:
        site.files["crawl/2024/0.warc.gz"] = warc_gz(crawl(40, 40_000))
        site.files["crawl/2024/warc.paths.gz"] = gzipped(b"crawl/2024/0.warc.gz\n")
        listing = f"@{site.url}/crawl/2024/warc.paths.gz"
        command = ["docbeam", "extract", listing, "-o", "out", "--shard-mb=2", "--workers=2"]
        assert start(*command, SSL_CERT_FILE=str(certificate)).wait(600) == 0
        assert titles(tmp_path / "out") == sorted(f"Page {n}" for n in range(40))
        with pytest.raises(storage.StorageError, match="certificate"):
            storage.describe(listing[1:])


@on_every_store
def test_a_file_appears_whole_or_not_at_all(store):
    data = random.Random(0).randbytes(3_000_000)
    kept, dropped = (storage.NewFile(store.uri, name) for name in ("kept", "dropped"))
    for file in (kept, dropped):
        file.stream.write(data)
    assert store.everything() == {}
    kept.commit()
    dropped.discard()
    assert store.everything() == {"kept": data}
    with storage.open_file(kept.path) as file:
        file.seek(2_000_000)
        assert file.read() == data[2_000_000:]


def test_a_worker_that_beam_started_has_the_options_and_the_package(store, monkeypatch):
    from apache_beam.options.value_provider import RuntimeValueProvider

    store.put("a", b"<p>")
    options = {"s3_endpoint_url": os.environ["AWS_ENDPOINT_URL"], "s3_access_key_id": "given"}
    options |= {"s3_secret_access_key": "secret", "s3_region_name": "eu-west-1"}
    monkeypatch.setenv("AWS_ENDPOINT_URL", options["s3_endpoint_url"] + "/elsewhere")
    monkeypatch.setattr(RuntimeValueProvider, "runtime_options", options)
    stores.configure({})
    assert storage.read_file(f"{store.uri}/a") == b"<p>"
    file_system, path = stores.locate(f"{store.uri}/a")
    assert "=given" in file_system.url(path)
    assert f"s3fs=={version('s3fs')}" in stores.requirements()


@pytest.mark.parametrize(
    "bucket", ["s3://bucket", "gs://bucket", "azfs://testing/bucket", "hdfs://a"]
)
def test_a_store_that_refuses_is_not_empty(bucket, monkeypatch):
    monkeypatch.setattr(storage, "RETRY_SECONDS", ())
    with serving() as site:
        site.fault = lambda _: 403
        monkeypatch.setenv("STORAGE_EMULATOR_HOST", site.url)
        secret = f"AccountName=testing;AccountKey=dGVzdGluZw==;BlobEndpoint={site.url}/testing"
        stores.configure(
            {"s3_endpoint_url": site.url, "s3_access_key_id": "a", "s3_secret_access_key": "b"}
            | {"hdfs_host": "127.0.0.1", "hdfs_port": site.server_port, "hdfs_user": "a"}
            | {"azure_connection_string": secret}
        )
        for call in (storage.list_names, storage.list_objects, storage.describe, storage.read_file):
            with pytest.raises(storage.StorageError, match="check the path"):
                call(f"{bucket}/folder")


def test_two_refusals_of_s3_in_a_crawl_cost_nothing(docbeam, tmp_path):
    with serving() as site:
        site.files["bucket/a.warc.gz"] = warc_gz(crawl(40, 40_000))
        site.headers["Last-Modified"] = "Tue, 14 May 2024 08:30:00 GMT"
        requests = itertools.count()
        site.fault = lambda _: 403 if next(requests) in (3, 4) else None
        options = [f"--s3_endpoint_url={site.url}", "--s3_access_key_id=a", "--shard-mb=2"]
        options += ["--s3_secret_access_key=b", "--workers=1"]
        assert docbeam("extract", "s3://bucket/a.warc.gz", "-o", tmp_path, *options).status == 0
    assert next(requests) > 5 and len(set(titles(tmp_path))) == 40
