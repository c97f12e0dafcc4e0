"""Tells a command's own options from Beam's, and both from typing mistakes."""

import argparse
import difflib
from collections.abc import Sequence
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
    ours = parser._option_string_actions
    takes_beam = parser.get_default("beam_options") is not None
    own: list[str] = []
    for_beam: list[str] = []
    unlisted: list[str] = []
    beam: dict[str, argparse.Action] = {}
    waiting = list(reversed(arguments))
    while waiting:
        argument = waiting.pop()
        if argument == "--":
            own += [argument, *reversed(waiting)]
            break
        name, equals, value = argument.partition("=")
        dashed, underscored = name.replace("_", "-"), "--" + name[2:].replace("-", "_")
        if not name.startswith("--") or " " in name:
            own.append(argument)
            continue
        if dashed in ours:
            if ours[dashed].nargs == 0 and value.lower() in ("true", "false"):
                own += _switch(dashed, value.lower() == "true", ours)
            else:
                own.append(dashed + equals + value)
            continue
        if takes_beam and not beam:
            beam = _beam_actions()
        known = next((each for each in (name, underscored) if each in beam), None)
        if known is None:
            if not takes_beam or difflib.get_close_matches(dashed, ours, cutoff=0.8):
                raise _unknown(name, [*ours, *beam])
            unlisted.append(name)
        for_beam.append((known or name) + equals + value)
        has_value = not equals and (known is None or beam[known].nargs != 0)
        if has_value and waiting and not waiting[-1].startswith("--"):
            for_beam.append(waiting.pop())
    if unlisted and not _may_have_own_options(for_beam):
        raise _unknown(unlisted[0], [*ours, *beam])
    return own, for_beam


def _switch(name: str, on: bool, ours: dict[str, argparse.Action]) -> list[str]:
    negated = f"--no-{name[2:]}"
    return [name] if on else [negated] if negated in ours else []


def _beam_actions() -> dict[str, argparse.Action]:
    from beam_jobs.runners.runner import import_beam

    import_beam()
    if find_spec("dask"):
        import apache_beam.runners.dask.dask_runner  # noqa: F401
    from apache_beam.options.pipeline_options import PipelineOptions, _BeamArgumentParser

    parser = _BeamArgumentParser(add_help=False, conflict_handler="resolve")
    for group in PipelineOptions.__subclasses__():
        group._add_argparse_args(parser)
    actions: dict[str, argparse.Action] = parser._option_string_actions
    return actions


def _may_have_own_options(for_beam: list[str]) -> bool:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--runner", default="")
    runner = parser.parse_known_args(for_beam)[0].runner.lower()
    if "dask" in runner and not find_spec("dask"):
        raise UsageError("dask not found; run: pip install 'docbeam[dask]'")
    return any(name in runner for name in _RUNNERS_WITH_OWN_OPTIONS)


def _unknown(name: str, known: list[str]) -> UsageError:
    close = difflib.get_close_matches(name, known, n=1)
    return UsageError(f"unknown option {name}" + (f"; did you mean {close[0]}?" if close else ""))
