"""Tells a command's own options from Beam's, and both from typing mistakes."""

import argparse
import difflib
import re
from collections.abc import Iterable, Sequence
from importlib.util import find_spec

from schemas.errors import UsageError

# Runners written in Java have options that Python's Beam does not list.
_RUNNERS_WITH_OWN_OPTIONS = ("flink", "spark", "portable", "dataflow", "prism")


def split_beam_options(
    parser: argparse.ArgumentParser, arguments: Sequence[str]
) -> tuple[list[str], list[str]]:
    """Return the parser's own arguments, and those for Beam.

    Beam writes `--max_words` where docbeam writes `--max-words`, and so do Dataflow templates,
    so either spelling of any option is taken.
    """
    ours = options_of(parser)
    takes_beam = parser.get_default("beam_options") is not None
    own: list[str] = []
    for_beam: list[str] = []
    unlisted: list[str] = []
    beam: dict[str, bool] = {}
    waiting = list(reversed(arguments))
    while waiting and waiting[-1] != "--":
        name, equals, value = (argument := waiting.pop()).partition("=")
        dashed = name.replace("_", "-")
        if not name.startswith("--") or " " in name:
            own.append(argument)
        elif dashed in ours:
            own += _own_words(dashed, equals + value, ours)
        else:
            beam = beam or (beam_options() if takes_beam else {})
            spellings = (name, "--" + name[2:].replace("-", "_"))
            name = next(filter(beam.__contains__, spellings), name)
            if name not in beam:
                if not takes_beam or difflib.get_close_matches(dashed, ours, cutoff=0.8):
                    raise _unknown(name, [*ours, *beam])
                unlisted.append(name)
            for_beam.append(name + equals + value)
            if not equals and beam.get(name, True) and waiting and waiting[-1][:2] != "--":
                for_beam.append(waiting.pop())
    if unlisted and not _may_have_own_options(for_beam):
        raise _unknown(unlisted[0], [*ours, *beam])
    return own + waiting[::-1], for_beam


def options_of(parser: argparse.ArgumentParser) -> dict[str, bool]:
    """Return whether each long option takes a value. Only its help lists a parser's options."""
    plain = re.sub(r"\x1b\[[\d;]*m", "", parser.format_help())
    lines = re.findall(r"^  (-\S+(?: \S+)*)", plain, re.MULTILINE)
    return {
        name: not line.split()[-1].startswith("-")
        for line in lines
        for name in re.findall(r"(?<!\S)--[\w-]+", line)
    }


def beam_options() -> dict[str, bool]:
    """Return Beam's options, as `options_of` does."""
    from beam_jobs.runners.runner import import_beam

    import_beam()
    if find_spec("dask"):
        import apache_beam.runners.dask.dask_runner  # noqa: F401
    from apache_beam.options.pipeline_options import PipelineOptions

    parsers: list[argparse.ArgumentParser] = []
    PipelineOptions([]).get_all_options(add_extra_args_fn=parsers.append)
    return options_of(parsers[0])


def _own_words(name: str, rest: str, ours: dict[str, bool]) -> list[str]:
    if ours[name] or rest.lower() not in ("=true", "=false"):
        return [name + rest]
    switch = name if rest.lower() == "=true" else f"--no-{name[2:]}"
    return [switch] if switch in ours else []


def _may_have_own_options(for_beam: list[str]) -> bool:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--runner", default="")
    runner = parser.parse_known_args(for_beam)[0].runner.lower()
    if "dask" in runner and not find_spec("dask"):
        raise UsageError("dask not found; in docbeam's folder, run pip install '.[dask]'")
    return any(name in runner for name in _RUNNERS_WITH_OWN_OPTIONS)


def _unknown(name: str, known: Iterable[str]) -> UsageError:
    close = difflib.get_close_matches(name, known, n=1)
    step = f"did you mean {close[0]}?" if close else "see --help"
    return UsageError(f"unknown option {name}; {step}")
