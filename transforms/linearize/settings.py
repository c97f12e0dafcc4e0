"""How an outline becomes passages."""

from dataclasses import dataclass

from transforms.limits import Limits


@dataclass(frozen=True, kw_only=True)
class PassageSettings(Limits):
    """How an outline becomes passages."""
