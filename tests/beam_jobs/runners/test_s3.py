import pytest

from tests.samples import ROOT, page, rows, titles, write

pytestmark = pytest.mark.heavy


def download(bucket, prefix, folder):
    found = bucket.objects.filter(Prefix=prefix)
    return write(folder, {each.key[len(prefix) :]: each.get()["Body"].read() for each in found})


def test_from_and_to_s3(docbeam, store, inputs, local_tables, tmp_path):
    bucket, endpoint = store
    for path in inputs.rglob("*.*"):
        bucket.upload_file(str(path), f"in [1]/{path.relative_to(inputs)}")
    bucket.put_object(Key="in [1]/deep/", Body=b"")
    bucket.put_object(Key="in [1]0/other.html", Body=page("other"))
    output = "s3://bucket/in [1]/out"
    command = ["extract", "s3://bucket/in [1]", "--output", output, "--shard-mb=2"]
    command += ["--s3_endpoint_url", endpoint]

    done = docbeam(*command)
    assert done.status == 0, done.err
    first = download(bucket, "in [1]/out/", tmp_path / "first")
    assert not list(first.rglob(".*"))
    for dataset, column in [("documents", "markdown"), ("passages", "text"), ("errors", "reason")]:
        expected = sorted(row[column] for row in local_tables[dataset])
        assert sorted(row[column] for row in rows(first, dataset)) == expected
    assert docbeam("status", output, "--s3_endpoint_url", endpoint).status == 0
    assert "Nothing to do" in docbeam(*command).err

    bucket.put_object(Key="in [1]/a.html", Body=page("edited"))
    assert docbeam(*command).status == 0
    found = titles(download(bucket, "in [1]/out/", tmp_path / "second"))
    assert len(found) == 48 and "Page edited" in found and "Page a" not in found


def test_lists_globs_and_a_model_on_s3(docbeam, store, tmp_path):
    bucket, _ = store
    for key in ("crawl/a.html", "site/b.html", "site/deep/c.html", "site/d.txt"):
        bucket.put_object(Key=key, Body=page(key[-6]))
    bucket.put_object(Key="crawl/warc.paths", Body=b"crawl/a.html\n")
    bucket.upload_file(str(ROOT / "transforms/content/default_model.npz"), "model.npz")
    arguments = ["@s3://bucket/crawl/warc.paths", "s3://bucket/site/**/*.html"]
    done = docbeam("extract", *arguments, "-o", tmp_path / "out", "--model=s3://bucket/model.npz")
    assert done.status == 0, done.err
    assert titles(tmp_path / "out") == ["Page a", "Page b", "Page c"]
    assert docbeam("show", "s3://bucket/site/b.html").out.startswith("# Page b")
    assert docbeam("extract", "s3://bucket/none", "-o", tmp_path / "out").status == 2
