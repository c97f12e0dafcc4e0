"""Declares a setting once, for the command line, the Python function and the transforms."""

from dataclasses import Field, dataclass, field, fields
from typing import Any, Literal, TypeVar, get_args, get_origin

from schemas.errors import UsageError

T = TypeVar("T")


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


def flag(name: str) -> str:
    """Return a setting's name on the command line."""
    return "--" + name.replace("_", "-")


@dataclass(frozen=True, kw_only=True)
class Options:
    """A group of settings, checked when it is made. A `Literal` type lists a field's choices."""

    def __post_init__(self) -> None:
        for setting in fields(self):
            _check(setting, getattr(self, setting.name))


def _check(setting: Field[Any], value: Any) -> None:
    name, details = flag(setting.name), option_of(setting)
    if get_origin(setting.type) is Literal and value not in get_args(setting.type):
        choices = ", ".join(get_args(setting.type))
        raise UsageError(f"{name} must be one of {choices}, not {value!r}")
    if value is None:
        return
    if details.least is not None and not value >= details.least:
        raise UsageError(f"{name} must be at least {details.least}, not {value!r}")
    if details.most is not None and not value <= details.most:
        raise UsageError(f"{name} must be at most {details.most}, not {value!r}")
