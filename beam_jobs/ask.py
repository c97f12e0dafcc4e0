"""`docbeam ask`: answers from an output folder, with their sources."""

import argparse
import io
import json
import re
import sys

from beam_jobs.options.arguments import accept_beam_options, positive
from schemas.errors import UsageError
from transforms.qa.answers import LEAST_MARGIN, READ_TOKENS, TOP, Answer
from transforms.qa.extra import MODELS, SEARCH, require
from transforms.qa.model_card import DEFAULT_READER
from transforms.tables.facts import cell_facts

_SHOWN_AROUND = 70
# A document must not be able to send commands to the terminal.
_CONTROLS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.usage = "%(prog)s DIR (QUESTION | --questions FILE --output FOLDER) [options]"
    add = parser.add_argument
    add("folder", metavar="DIR", help="an output folder of `docbeam extract`")
    add(
        "question",
        metavar="QUESTION",
        nargs="*",
        help="the question, or - to answer each line of standard input",
    )
    add(
        "--reader",
        metavar="MODEL",
        default=DEFAULT_READER,
        help="a Hugging Face name or a folder (default: %(default)s, which reads English)",
    )
    add("--top", metavar="N", type=positive, default=TOP, help="answers to give (default: 5)")
    add(
        "--read-tokens",
        metavar="N",
        type=positive,
        default=READ_TOKENS,
        help="how much is read for a question; more is slower (default: %(default)s)",
    )
    doubt = parser.add_mutually_exclusive_group()
    doubt.add_argument(
        "--least-margin",
        metavar="X",
        type=float,
        default=LEAST_MARGIN,
        help="how far the reader must prefer an answer to none; higher gives fewer wrong answers "
        "and fewer right ones (default: %(default)s)",
    )
    doubt.add_argument(
        "--guess",
        dest="least_margin",
        action="store_const",
        const=None,
        default=LEAST_MARGIN,
        help="give the nearest answers even where the reader believes in none",
    )
    add("--scope", metavar="TEXT", default="", help="search only the doc_ids that start so")
    add("--json", action="store_true", help="print a line of JSON for each question")
    add(
        "--questions",
        metavar="FILE",
        help="answer many as a Beam job: JSON Lines, JSON, CSV, Parquet, or one on each line",
    )
    add("--output", "-o", metavar="FOLDER", help="where --questions writes its Parquet files")
    accept_beam_options(parser)


def run(args: argparse.Namespace) -> int:
    """Answer one question, or a file of them."""
    from transforms.text.unicode import well_formed

    question = " ".join(args.question).strip()
    if bool(question) == bool(args.questions):
        raise UsageError("give either a QUESTION or --questions FILE")
    if bool(args.questions) != bool(args.output):
        raise UsageError("--questions and --output go together")
    if question and (args.beam_options or args.workers):
        raise UsageError("--workers and Beam's options need --questions")
    require(*SEARCH, *MODELS)
    if args.questions:
        from beam_jobs.pipelines.questions import ask_many

        return ask_many(args)
    from beam_jobs.options.qa_input import notify, open_run, warn_of_language

    open_run(args.folder)
    from transforms.qa.answering import Asker

    asker = Asker(
        args.folder,
        args.reader,
        read_tokens=args.read_tokens,
        least_margin=args.least_margin,
        notify=notify,
    )
    if not asker.index.rows_of(args.scope):
        raise UsageError(f"no passage has a doc_id that starts with {args.scope!r}")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    for line in filter(str.strip, sys.stdin) if question == "-" else [question]:
        asked = well_formed(line.strip())
        warn_of_language(args.reader, asked)
        answers = asker.ask(asked, args.top, args.scope)
        if args.json:
            print(json.dumps({"question": asked, "answers": answers}, ensure_ascii=False))
        elif answers:
            print("\n\n".join(_shown(number, answer) for number, answer in enumerate(answers, 1)))
        elif any(asker.index.search(asked, 1, args.scope)):
            print("No answer was found. --guess shows what comes nearest.")
        else:
            print("No answer was found: no passage has a word of the question.")
        print(end="\n" if question == "-" and not args.json else "", flush=True)
    return 0


def _shown(number: int, answer: Answer) -> str:
    text, start, end = answer["passage"], answer["start"], answer["end"]
    first = max(text.rfind("\n", 0, start) + 1, start - _SHOWN_AROUND)
    after = text[end:].partition("\n")[0]
    quote = (
        f"{'…' * (first > 0 and text[first - 1] != chr(10))}{text[first:start]}[{text[start:end]}]"
        f"{after[:_SHOWN_AROUND]}{'…' * (len(after) > _SHOWN_AROUND)}"
    )
    places = _places(answer)
    if len(places) > 2:
        places = [f"{places[0]} to {places[-1]}"]
    if answer["record"] and not answer["url"]:
        places.insert(0, f"record {answer['record']}")
    cell, scores = answer["cell"], f"score {answer['score']:.1f}, margin {answer['margin']:+.1f}"
    lines = [
        f"{number}. {answer['answer']} ({scores})",
        quote,
        *(f"{name}: {value}" for name, value in (cell_facts(cell) if cell else ())),
        " > ".join(answer["path"]),
        ", ".join([answer["url"] or answer["source"] or answer["doc_id"], *places]),
    ]
    return "\n   ".join(_CONTROLS.sub(" ", line).strip() for line in lines if line)


def _places(answer: Answer) -> list[str]:
    from transforms.formats.registry import FORMATS

    format = FORMATS.get(answer["format"] or "")
    unit = format.page_name if format else "page"
    places = (
        f"{unit} {span['page']}" if span["page"] else span["xpath"] for span in answer["spans"]
    )
    return list(dict.fromkeys(filter(None, places)))
