"""`docbeam show`: one document on standard output, or as a page. Starts no Beam."""

import argparse
import base64
import io
import json
import sys
from dataclasses import asdict, replace

from beam_jobs.options.arguments import add_settings, positive, read_settings
from schemas.errors import DocumentError, UsageError
from schemas.records import Origin, Result
from transforms.document import Document, raise_if_failed
from transforms.settings import Settings

_DATASETS_NEEDED = {"markdown": "documents", "text": "documents", "passages": "passages"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("file", metavar="FILE", help="a path or URI, or - for standard input")
    form = parser.add_mutually_exclusive_group()
    form.add_argument(
        "--format",
        "--as",
        choices=["markdown", "text", "json", "passages"],
        type=str.lower,
        default="markdown",
        help="what to print (default: markdown)",
    )
    form.add_argument(
        "--html", metavar="OUT", help="write a page that shows what was extracted, and why"
    )
    parser.add_argument(
        "--record",
        help="which document of a WARC, archive, Parquet or JSON Lines file, as the record "
        "column gives it (default: the first)",
    )
    parser.add_argument(
        "--pages",
        type=positive,
        default=100,
        metavar="N",
        help="with --html, most pages to draw of a PDF (default: 100)",
    )
    parser.add_argument(
        "--draw-timeout",
        type=float,
        default=60.0,
        metavar="X",
        help="with --html, most seconds for drawing them (default: 60)",
    )
    add_settings(parser, Settings)


def run(args: argparse.Namespace) -> int:
    """Print the document, or write its page."""
    from transforms.text.unicode import well_formed

    settings = read_settings(args, Settings)
    if args.html is not None:
        return _write_page(args, settings)
    settings = replace(settings, datasets=_DATASETS_NEEDED.get(args.format, settings.datasets))
    _, result = _convert(args.file, args.record, settings)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    print(well_formed(_render(result, args.format)).rstrip("\n"))
    return 0


def _write_page(args: argparse.Namespace, settings: Settings) -> int:
    from transforms.report.settings import ReportSettings
    from transforms.report.single import check_page_path, write_page

    report = read_settings(args, ReportSettings)
    check_page_path(args.html)
    settings = replace(settings, datasets=Settings.datasets)
    write_page(args.html, *_convert(args.file, args.record, settings), settings, report)
    print(f"Open {args.html}")
    return 0


def _convert(file: str, record: str | None, settings: Settings) -> tuple[Document, Result]:
    from transforms.stages import convert

    try:
        document = _read(file, record, settings)
        [result] = convert([document], settings)
        raise_if_failed(result)
    except DocumentError as error:
        raise DocumentError(error.reason, f"{file}: {error} ({error.reason})") from error
    assert result.document is not None
    if record is None and result.document["record"] is not None:
        note = f"showing record {result.document['record']}; choose another with --record"
        print(note, file=sys.stderr)
    for warning in result.document["warnings"]:
        print(f"warning: {warning['message']}", file=sys.stderr)
    return document, result


def _read(file: str, record: str | None, settings: Settings) -> Document:
    from transforms import storage
    from transforms.single import content_document
    from transforms.sources.again import read_document

    if file == "-":
        return content_document(sys.stdin.buffer.read(), Origin(""), settings)
    if storage.describe(storage.absolute(file)) is None:
        raise UsageError(f"{file} is not a file; for a folder or glob, use `docbeam extract`")
    return read_document(file, record, settings)


def _render(result: Result, form: str) -> str:
    if form == "json":
        rows = {name: value for name, value in asdict(result).items() if name != "error"}
        return json.dumps(rows, ensure_ascii=False, indent=2, default=_json_value)
    if form == "passages":
        return "\n\n".join(passage["text"] for passage in result.passages)
    return result.text if form == "text" else result.markdown


def _json_value(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)
