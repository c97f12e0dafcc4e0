"""Transforms for users' own pipelines: files or content in, one `Result` a document out."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import apache_beam as beam

from schemas.plan import FileSlice
from schemas.records import Origin, Result
from transforms import stores
from transforms.document import BATCH_BYTES, BATCH_DOCUMENTS, Batch, Document, results_of
from transforms.output.parts import count_results
from transforms.ptransforms import counters
from transforms.ptransforms.stages import Configured, through_stages
from transforms.settings import Settings
from transforms.single import content_document
from transforms.sources.columns import as_text, row_document
from transforms.sources.inputs import expand_inputs
from transforms.sources.shards import cut_shards
from transforms.sources.slices import read_slice

_Path = str | os.PathLike[str]


class ReadDocuments(Configured):
    """Reads whatever `docbeam extract` reads, and gives one `Document` each.

    The inputs are listed when the pipeline is built. More `workers` cut large files finer.
    """

    def __init__(
        self,
        inputs: _Path | Iterable[_Path],
        settings: Settings | None = None,
        *,
        workers: int = 8,
        exclude: str | Iterable[str] = (),
        **options: Any,
    ) -> None:
        super().__init__(settings, **options)
        each = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
        self.paths = [os.fspath(path) for path in each]
        self.workers = workers
        self.exclude = [exclude] if isinstance(exclude, str) else list(exclude)

    def expand(self, begin: beam.pvalue.PBegin) -> beam.PCollection:
        if options := begin.pipeline.options.get_all_options(drop_default=True):
            stores.configure(options)
        shards = cut_shards(expand_inputs(self.paths, exclude=self.exclude).files, self.workers)
        slices = begin | beam.Create([shard.slices for shard in shards]).with_output_types(Any)
        return slices | "Read" >> beam.FlatMap(_read, self.settings)


def _read(slices: Any, settings: Settings) -> Iterator[Document]:
    for file_slice in slices:
        items = read_slice(FileSlice(*file_slice), settings)
        yield from (item for item in items if isinstance(item, Document))


class BatchDocuments(Configured):
    """Makes the `Batch` elements that the stages take.

    An element is bytes, markup as a string, a pair of an id and either, a dict or schema'd row
    with the columns that the settings name, or a `Document` from `ReadDocuments`.
    """

    def expand(self, elements: beam.PCollection) -> beam.PCollection:
        batching = beam.BatchElements(BATCH_BYTES, BATCH_BYTES, element_size_fn=_weight)
        return elements | "Admit" >> beam.Map(_admit, self.settings) | batching | beam.Map(_batch)


def _admit(element: Any, settings: Settings) -> Document:
    if isinstance(element, Document):
        return element
    if hasattr(element, "_asdict"):
        element = element._asdict()
    if isinstance(element, Mapping):
        return row_document(element, Origin(""), settings)
    doc_id, data = element if isinstance(element, tuple) and len(element) == 2 else (None, element)
    data = b"" if data is None else data
    if not isinstance(data, str | bytes):
        raise TypeError(f"expected bytes, a string, (id, content) or a row, not {type(data)}")
    return content_document(data, Origin(as_text(doc_id) or ""), settings)


def _weight(document: Document) -> int:
    return max(len(document.data), BATCH_BYTES // BATCH_DOCUMENTS)


def _batch(documents: list[Document]) -> Batch:
    return Batch(documents)


class Results(beam.PTransform):
    """Takes the batches that `Linearize` gives, and gives one `Result` a document."""

    def expand(self, batches: beam.PCollection) -> beam.PCollection:
        return batches | "Unbatch" >> beam.FlatMap(_results)


def _results(batch: Batch) -> Iterable[Result]:
    results = results_of(batch.documents)
    counters.report(count_results(results))
    return results


class ExtractDocuments(Configured):
    """Gives one `Result` for each element that `BatchDocuments` takes.

    A bad document gives a result whose `error` is set; it does not fail the pipeline.
    """

    def expand(self, elements: beam.PCollection) -> beam.PCollection:
        return through_stages(elements | BatchDocuments(self.settings), self.settings) | Results()
