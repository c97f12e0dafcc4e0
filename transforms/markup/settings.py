"""How HTML and XML become an outline."""

from dataclasses import dataclass

from transforms.limits import Limits
from transforms.linearize.settings import ReferenceSettings
from transforms.options import option


@dataclass(frozen=True, kw_only=True)
class MarkupSettings(ReferenceSettings, Limits):
    """How HTML and XML become an outline."""

    xml_mappings: str | None = option(
        None, "a TOML file that adds XML vocabularies or extends the shipped ones", file=True
    )
