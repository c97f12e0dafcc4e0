"""Command-line options made from the fields of a settings class."""

import argparse
from collections.abc import Collection
from dataclasses import Field, fields
from typing import Any, Literal, TypeVar, get_args, get_origin

from transforms.options import Options, flag, kind_of, option_of

T = TypeVar("T", bound=Options)


def add_settings(
    parser: argparse.ArgumentParser, group: type[Options], *, skip: Collection[str] = ()
) -> None:
    """Add an option for each field, under the docstring of the class that declares it."""
    sections: dict[type, Any] = {}
    for setting in fields(group):
        if setting.name in skip:
            continue
        owner = next(each for each in group.__mro__ if setting.name in vars(each))
        if owner not in sections:
            title = (owner.__doc__ or "").splitlines()[0].rstrip(".")
            sections[owner] = parser.add_argument_group(title)
        sections[owner].add_argument(flag(setting.name), **_argument(setting))


def read_settings(args: argparse.Namespace, group: type[T]) -> T:
    """Return the settings that parsed arguments give."""
    given = vars(args).keys() & {setting.name for setting in fields(group)}
    return group(**{name: getattr(args, name) for name in given})


def accept_beam_options(parser: argparse.ArgumentParser, *, workers: bool = True) -> None:
    """Have the options that the parser does not know checked and left in `args.beam_options`."""
    parser.set_defaults(beam_options=[])
    parser.epilog = "Any other option, such as --runner, goes to Apache Beam."
    if not workers:
        return
    parser.add_argument(
        "--workers",
        type=positive,
        metavar="N",
        help="local processes (default: the cores that the input can keep busy)",
    )


def positive(text: str) -> int:
    """Read a whole number from 1 up."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1 up, not {text!r}")
    return int(text)


def _argument(setting: Field[Any]) -> dict[str, Any]:
    details, default = option_of(setting), setting.default
    shown = "" if default in (None, "") else f" (default: {default})"
    common = {"default": default, "help": (details.help + shown).replace("%", "%%")}
    kind = kind_of(setting)
    if kind is bool:
        return {**common, "action": argparse.BooleanOptionalAction}
    if get_origin(kind) is Literal:
        return {**common, "choices": get_args(kind), "type": str.lower}
    name = "FILE" if details.file or details.secret else {int: "N", float: "X"}.get(kind, "TEXT")
    return {**common, "type": kind, "metavar": name}
