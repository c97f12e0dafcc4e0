import pytest

from tests.transforms.formats.reading import build_outline, parse_markup
from transforms.formats.xml.settings import MarkupSettings
from transforms.linearize.rows import linearize
from transforms.linearize.settings import PassageSettings
from transforms.tables.tidy import with_tidy_tables


@pytest.fixture(scope="session")
def convert():
    """Return a function from HTML or an outline, and options, to all its rows."""

    def run(source, trace=False, **options):
        if isinstance(source, str):
            tree = parse_markup(source, "html", MarkupSettings())
            source = build_outline(tree, [True] * len(tree.tags), MarkupSettings())
        datasets = ["documents", "passages", "tables", "figures", "cells"]
        settings = PassageSettings(**options)
        return linearize(
            with_tidy_tables(source),
            settings,
            doc_id="d",
            source="s",
            url=None,
            datasets=datasets,
            trace=trace,
        )

    return run


@pytest.fixture(scope="session")
def texts(convert):
    """Return a function from HTML and options to the text of each passage."""
    return lambda html, **options: [p["text"] for p in convert(html, **options).passages]
