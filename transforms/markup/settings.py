"""How HTML and XML become an outline."""

from dataclasses import dataclass

from transforms.limits import Limits


@dataclass(frozen=True, kw_only=True)
class MarkupSettings(Limits):
    """How HTML and XML become an outline."""
