"""How XML becomes an outline."""

from dataclasses import dataclass

from transforms.formats.html.settings import ElementSettings
from transforms.options import option
from transforms.text.settings import ReferenceSettings


@dataclass(frozen=True, kw_only=True)
class MarkupSettings(ElementSettings, ReferenceSettings):
    """How XML becomes an outline."""

    xml_mappings: str | None = option(
        None, "a TOML file that adds XML vocabularies or extends the shipped ones", file=True
    )
