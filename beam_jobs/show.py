"""`docbeam show`: one document on standard output. Starts no Beam."""

import argparse
import base64
import io
import json
import sys
from dataclasses import asdict, replace

from beam_jobs.arguments import add_settings, read_settings
from schemas.errors import DocumentError, UsageError
from schemas.records import Result
from transforms.document import raise_if_failed
from transforms.settings import Settings

_DATASETS_NEEDED = {"markdown": "documents", "text": "documents", "passages": "passages"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("file", metavar="FILE", help="a path or URI, or - for standard input")
    parser.add_argument(
        "--format",
        "--as",
        choices=["markdown", "text", "json", "passages"],
        type=str.lower,
        default="markdown",
        help="what to print (default: markdown)",
    )
    parser.add_argument(
        "--record",
        help="which document of a WARC, archive, Parquet or JSON Lines file, as the record "
        "column gives it (default: the first)",
    )
    add_settings(parser, Settings)


def run(args: argparse.Namespace) -> int:
    """Print the document."""
    from transforms.io.unicode import well_formed

    settings = read_settings(args, Settings)
    settings = replace(settings, datasets=_DATASETS_NEEDED.get(args.format, settings.datasets))
    try:
        result = _convert(args.file, args.record, settings)
    except DocumentError as error:
        raise DocumentError(error.reason, f"{args.file}: {error} ({error.reason})") from error
    assert result.document is not None
    if args.record is None and result.document["record"] is not None:
        note = f"showing record {result.document['record']}; choose another with --record"
        print(note, file=sys.stderr)
    for warning in result.document["warnings"]:
        print(f"warning: {warning['message']}", file=sys.stderr)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    print(well_formed(_render(result, args.format)).rstrip("\n"))
    return 0


def _convert(file: str, record: str | None, settings: Settings) -> Result:
    from transforms.io import storage
    from transforms.io.read import read_document
    from transforms.single import extract
    from transforms.stages import convert

    if file == "-":
        return extract(sys.stdin.buffer.read(), settings=settings)
    if storage.describe(storage.absolute(file)) is None:
        raise UsageError(f"{file} is not a file; for a folder or glob, use `docbeam extract`")
    [result] = convert([read_document(file, record, settings)], settings)
    raise_if_failed(result)
    return result


def _render(result: Result, form: str) -> str:
    if form == "json":
        rows = {name: value for name, value in asdict(result).items() if name != "error"}
        return json.dumps(rows, ensure_ascii=False, indent=2, default=_json_value)
    if form == "passages":
        return "\n\n".join(passage["text"] for passage in result.passages)
    return result.text if form == "text" else result.markdown


def _json_value(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)
