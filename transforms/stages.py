"""The stages as plain functions from documents to documents. Each PTransform wraps one.

A format's libraries are imported when that format is met, so that one page converts quickly.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

from schemas.errors import ChildStopped, UsageError
from schemas.outline import Notice, Outline
from schemas.records import Result, kept_name
from transforms.document import Document, failed, raise_if_failed, results_of
from transforms.formats.html.shell import NEEDS_SCRIPTS
from transforms.formats.registry import format_named
from transforms.settings import Settings
from transforms.tables.tidy import with_tidy_tables
from transforms.text.decoding import decode_with_doubts
from transforms.text.language import detect_language

Stage = Callable[[list[Document], Settings], list[Document]]
Step = Callable[[Document, Settings], Document]

# These would fail every document alike, or are meant to stop the job.
_NOT_THE_DOCUMENT = (UsageError, ImportError, ChildStopped, KeyboardInterrupt, SystemExit)


def _for_each(stage: str | None = None) -> Callable[[Step], Stage]:
    """Make a stage of a step. Whatever a step raises becomes that document's row in `errors`.

    That includes the panic of a library written in Rust, which is no `Exception`. A stage with no
    name goes by the name of the document's format.
    """

    def decorate(step: Step) -> Stage:
        def guarded(document: Document, settings: Settings) -> Document:
            try:
                return document if document.result else step(document, settings)
            except _NOT_THE_DOCUMENT:
                raise
            except BaseException as error:
                return failed(document.origin, stage or str(document.format), error)

        @wraps(step, assigned=("__module__", "__name__", "__qualname__", "__doc__"))
        def run(documents: list[Document], settings: Settings) -> list[Document]:
            return [guarded(document, settings) for document in documents]

        return run

    return decorate


@_for_each("parse")
def parse_markup(document: Document, settings: Settings) -> Document:
    """Parse HTML and XML into node arrays."""
    if (parse := format_named(document.format).parse) is None:
        return document
    data, content_type, warnings = document.data, document.origin.content_type, document.warnings
    if document.format in ("html", "xml") and isinstance(data, bytes):
        data, doubts = decode_with_doubts(data, content_type)
        warnings = (*warnings, *doubts)
    return replace(document, tree=parse(data, settings, content_type), warnings=warnings)


@_for_each("featurize")
def featurize_nodes(document: Document, settings: Settings) -> Document:
    """Compute the node features of the documents that a model will judge."""
    if document.tree is None:
        return document
    from transforms.content.features import featurize
    from transforms.content.model import model_for

    if model_for(document.tree.format, settings) is None:
        return document
    return replace(document, features=featurize(document.tree))


@_for_each("classify")
def classify_nodes(document: Document, settings: Settings) -> Document:
    """Score the nodes that have features."""
    if document.tree is None or document.features is None:
        return document
    from transforms.content.model import model_for

    model = model_for(document.tree.format, settings)
    assert model is not None  # or there would be no features
    return replace(document, scores=model.score(document.features))


@_for_each("boundaries")
def find_boundaries(document: Document, settings: Settings) -> Document:
    """Choose the nodes that are content: by their scores, or all where there are none."""
    tree, features, scores = document.tree, document.features, document.scores
    if tree is None:
        return document
    from transforms.content.model import model_for
    from transforms.content.named import with_named
    from transforms.content.selection import select_all, select_content

    with_rows = "nodes" in settings.dataset_names
    model = model_for(tree.format, settings)
    if model is None or features is None or scores is None:
        selection = select_all(tree, with_rows)
    else:
        selection = select_content(tree, features, scores, model, settings, with_rows)
    if settings.named:
        selection = with_named(tree, selection)
    return replace(document, selection=selection, features=None, scores=None)


@_for_each()
def extract_pdf(document: Document, settings: Settings) -> Document:
    """Read PDFs, and every other format that has no tree, into outlines."""
    format = format_named(document.format)
    return document if format.parse else replace(document, outline=format.read(document, settings))


def outline_of(document: Document, settings: Settings) -> Outline:
    """Return the outline of a document that has been through the stages before `linearize`."""
    outline = document.outline or format_named(document.format).read(document, settings)
    return with_tidy_tables(outline)


@_for_each("linearize")
def linearize(document: Document, settings: Settings) -> Document:
    """Make the rows of every dataset that is asked for, and let go of all else."""
    from transforms.linearize import rows

    origin, selection, datasets = document.origin, document.selection, settings.dataset_names
    outline = outline_of(document, settings)
    made = rows.linearize(
        outline,
        settings,
        doc_id=origin.doc_id,
        source=origin.source,
        url=origin.url,
        datasets=datasets,
    )
    confidence = selection and selection.confidence
    if confidence and NEEDS_SCRIPTS in outline.warnings:
        confidence = 0.0
    row = {
        **origin._asdict(),
        "format": document.format,
        "sha256": document.sha256,
        "title": outline.metadata.title,
        "author": outline.metadata.author,
        "published": outline.metadata.published,
        "language": outline.metadata.language or detect_language(made.text),
        "text": made.text,
        "markdown": made.markdown,
        "word_count": made.word_count,
        "kept_share": selection and selection.kept_share,
        "confidence": confidence,
        "content_xpaths": selection and selection.content_xpaths,
        "page_count": outline.page_count,
        "furniture": outline.furniture,
        "ocr_pages": outline.ocr_pages,
        "warnings": [notice._asdict() for notice in _warnings(document, outline)],
        **{kept_name(name): value for name, value in document.kept.items()},
    }

    def traced(rows: list[Any]) -> list[Any]:
        # Inputs' own ids may repeat, so every row also names its source.
        return [{"doc_id": origin.doc_id, "source": origin.source, **row} for row in rows]

    nodes = traced(selection.node_rows if selection else [])
    tables, figures = traced(made.tables), traced(made.figures)
    result = Result(row, None, made.passages, tables, figures, nodes, made.cells)
    return Document(origin, result=result)


def _warnings(document: Document, outline: Outline) -> list[Notice]:
    warnings = [*document.warnings, *outline.warnings]
    if not outline.blocks and outline.warnings in ([], [NEEDS_SCRIPTS]):
        warnings.append(Notice("no_content", "no content was found in the document"))
    return warnings


STAGES: tuple[Stage, ...] = (
    parse_markup,
    featurize_nodes,
    classify_nodes,
    find_boundaries,
    extract_pdf,
    linearize,
)


def convert(documents: list[Document], settings: Settings) -> list[Result]:
    """Run documents through every stage."""
    for stage in STAGES:
        documents = stage(documents, settings)
    return results_of(documents)


def outlined(document: Document, settings: Settings) -> tuple[Document, Outline]:
    """Take a document through every stage but `linearize`, and return it with its outline."""
    for stage in STAGES[: STAGES.index(linearize)]:
        [document] = stage([document], settings)
    raise_if_failed(document.result)
    return document, outline_of(document, settings)
