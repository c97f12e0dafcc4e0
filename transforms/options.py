"""Declares a setting once, for the command line, the Python function and the transforms."""

from dataclasses import Field, dataclass, field, fields
from numbers import Integral, Real
from typing import Any, Literal, TypeVar, get_args, get_origin

from schemas.errors import UsageError

T = TypeVar("T")

_KINDS = {int: (Integral, "a whole number"), float: (Real, "a number"), str: (str, "a string")}


@dataclass(frozen=True)
class Option:
    """What a setting's type does not say."""

    help: str
    least: float | None = None
    most: float | None = None
    # The value names a file, whose content decides the rows.
    file: bool = False
    # The value names a file that must never be read at launch, hashed or recorded.
    secret: bool = False


def option(default: T, help: str, **details: Any) -> T:
    """Declare a field of an `Options` class; `details` are those of `Option`."""
    return field(default=default, metadata={"option": Option(help, **details)})


def option_of(setting: Field[Any]) -> Option:
    """Return what `option` recorded about a field."""
    details: Option = setting.metadata["option"]
    return details


def kind_of(setting: Field[Any]) -> Any:
    """Return the type that a field's value has when it is set."""
    return get_args(setting.type)[0] if type(None) in get_args(setting.type) else setting.type


def flag(name: str) -> str:
    """Return a setting's name on the command line."""
    return "--" + name.replace("_", "-")


@dataclass(frozen=True, kw_only=True)
class Options:
    """A group of settings, checked when it is made. A `Literal` type lists a field's choices."""

    def __post_init__(self) -> None:
        for setting in fields(self):
            if (value := getattr(self, setting.name)) is not setting.default:
                _check(setting, value)


def _check(setting: Field[Any], value: Any) -> None:
    name, details = flag(setting.name), option_of(setting)
    kind = kind_of(setting)
    if get_origin(kind) is Literal and value not in get_args(kind):
        raise UsageError(f"{name} must be one of {', '.join(get_args(kind))}, not {value!r}")
    if kind in _KINDS and not isinstance(value, _KINDS[kind][0]):
        raise UsageError(f"{name} must be {_KINDS[kind][1]}, not {value!r}")
    if details.least is not None and not value >= details.least:
        raise UsageError(f"{name} must be at least {details.least}, not {value!r}")
    if details.most is not None and not value <= details.most:
        raise UsageError(f"{name} must be at most {details.most}, not {value!r}")


def split_names(names: str) -> list[str]:
    """Return the distinct names of a comma-separated list."""
    return list(dict.fromkeys(name.strip() for name in names.split(",") if name.strip()))
