from dataclasses import replace
from functools import partial

import apache_beam as beam
import pytest
from apache_beam.metrics import MetricsFilter
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.testing.util import assert_that, equal_to

import transforms
from beam_jobs.extract import build_job
from schemas.records import DATASETS
from tests.samples import crawl, page, response, warc_gz, write
from transforms.output.folder import OutputFolder
from transforms.output.launch import prepare
from transforms.output.parts import PartWriter
from transforms.output.plan import Redo
from transforms.sources.batches import read_batches
from transforms.sources.inputs import expand_inputs
from transforms.sources.shards import cut_shards

SETTINGS = transforms.Settings(content="all")


def test_every_kind_of_element():
    elements = [
        page("a"),
        ("b", page("b").decode()),
        {"id": "c", "html": page("c")},
        beam.Row(id=4, html=page("d")),
        ("bad", b"\0\1"),
    ]
    with beam.Pipeline(FnApiRunner()) as pipeline:
        results = pipeline | beam.Create(elements) | transforms.ExtractDocuments(content="all")
        found = results | beam.Map(lambda r: ((r.document or r.error)["doc_id"], r.title))
        first = transforms.extract(page("a"), content="all").document["doc_id"]
        expected = zip([first, *"bc4"], (f"Page {name}" for name in "abcd"), strict=True)
        assert_that(found, equal_to([*expected, ("bad", None)]))


def test_rows_of_every_dataset_survive_their_beam_schema(tmp_path):
    dated = b'<meta property="article:published_time" content="2023-06-10">' + page("a")
    write(tmp_path, {"a.warc.gz": warc_gz([response("a", dated), response("b", status=404)])})
    picks = {
        "documents": (lambda row: (str(row.published), row.fetched_at.to_rfc3339()[:10])),
        "passages": lambda row: row.spans[0].xpath.startswith("/html"),
        "tables": lambda row: row.cells[2].text,
        "figures": lambda row: row.src,
        "errors": lambda row: row.http_status,
        "nodes": lambda row: row.xpath.startswith("/html"),
    }
    expected = [("2023-06-10", "2024-05-14"), True, "Oats", "https://example.org/a.png", 404, True]
    with beam.Pipeline(FnApiRunner()) as pipeline:
        documents = pipeline | transforms.ReadDocuments(tmp_path)
        results = documents | transforms.ExtractDocuments(SETTINGS, datasets=DATASETS)
        found = []
        for dataset, pick in picks.items():
            rows = results | transforms.Rows(dataset)
            coder = beam.coders.registry.get_coder(rows.element_type)
            assert isinstance(coder, beam.coders.RowCoder)
            check = beam.Map(lambda row, c, pick: pick(c.decode(c.encode(row))), coder, pick)
            found.append(rows | dataset >> check)
        distinct = found | beam.Flatten() | beam.Map(repr) | beam.Distinct()
        assert_that(distinct, equal_to([*{*map(repr, expected)}]))


def test_stages_can_be_used_alone_and_shuffled_between():
    with beam.Pipeline(FnApiRunner()) as pipeline:
        batches = pipeline | beam.Create([page("a")]) | transforms.BatchDocuments()
        for stage in "ParseMarkup FeaturizeNodes ClassifyNodes FindBoundaries Linearize".split():
            batches = batches | getattr(transforms, stage)() | f"After{stage}" >> beam.Reshuffle()
        assert_that(batches | transforms.Results(), equal_to([transforms.extract(page("a"))]))


@pytest.fixture
def launch(tmp_path):
    write(tmp_path / "in", {"a.warc.gz": warc_gz([*crawl(40), response("b", status=404)])})
    inputs, folder = expand_inputs([str(tmp_path / "in")]), OutputFolder(str(tmp_path / "out"))
    return prepare(folder, inputs, SETTINGS, lambda f, _: cut_shards(f, 1), Redo(), overwrite=False)


def test_counters_agree_with_the_markers(launch):
    pipeline = beam.Pipeline(FnApiRunner())
    build = partial(build_job, settings=SETTINGS, folder=launch.run.folder, schemas=launch.schemas)
    build(pipeline | beam.Impulse() | beam.FlatMap(lambda _: launch.run.pending()))
    found = pipeline.run().metrics().query(MetricsFilter().with_namespace("docbeam"))["counters"]
    launch.run.refresh()
    assert {each.key.metric.name: each.result for each in found} == {
        "documents": 40,
        "errors": 1,
        "errors_http_status": 1,
        "skipped_other_WARC_records": 41,
        **{f"rows_{name}": count for name, count in launch.run.counts.rows.items()},
    }


def test_a_part_with_a_batch_missing_is_never_marked_done(launch):
    first, second = read_batches(launch.run.pending()[0], SETTINGS)
    with pytest.raises(RuntimeError, match="in order"):
        PartWriter(launch.run.folder, launch.schemas, first.position).write(
            replace(second, documents=[])
        )
    assert not launch.run.folder.list_markers()
