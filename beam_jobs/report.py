"""`docbeam report`: static pages for a person to check a run."""

import argparse
import sys

from beam_jobs.options.arguments import accept_beam_options, add_settings, read_settings
from schemas.errors import UsageError
from transforms import storage
from transforms.report.settings import ReportSettings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("folder", metavar="DIR", help="the --output of `docbeam extract`")
    parser.add_argument(
        "--output", "-o", metavar="FOLDER", required=True, help="where to write the pages"
    )
    parser.add_argument(
        "--id",
        "--ids",
        dest="names",
        metavar="ID",
        nargs="+",
        action="extend",
        default=[],
        help="documents to include besides the sample: a doc_id, a URL or a file's path",
    )
    add_settings(parser, ReportSettings)
    accept_beam_options(parser, workers=False)
    parser.epilog = "Any other option, such as --s3_endpoint_url, goes to Beam's file systems."


def run(args: argparse.Namespace) -> int:
    """Write the report and say where it is."""
    from tqdm import tqdm

    from transforms.output.run import read_run
    from transforms.report.folder import write_report

    if not args.output:
        raise UsageError("--output must name a folder")
    if args.beam_options:
        from beam_jobs.runners.runner import Runner

        Runner(args.beam_options)
    report, output = read_settings(args, ReportSettings), storage.absolute(args.output)
    found = read_run(args.folder)
    with tqdm(desc="Report", unit=" pages", disable=None, leave=False) as bar:

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        entries, earlier = write_report(found, output, report, args.names, progress)
    if lost := sum(1 for entry in entries if entry.source_problem):
        note = f"the sources of {lost:,} of the documents have moved, changed or cannot be read"
        print(f"warning: {note}; their pages show only what the run wrote", file=sys.stderr)
    total = found.counts.documents + found.counts.errors.total()
    print(f"Wrote pages for {len(entries):,} of {total:,} documents.")
    if earlier:
        pages = f"{earlier:,} earlier page{'s' * (earlier > 1)}"
        print(f"The folder also keeps the markup of {pages}, for labels.")
    print(f"Open {storage.join(output, 'index.html')}")
    return 0
