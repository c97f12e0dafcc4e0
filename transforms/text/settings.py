"""How captions are recognised."""

from dataclasses import dataclass

from transforms.limits import Limits
from transforms.options import option


@dataclass(frozen=True, kw_only=True)
class ReferenceSettings(Limits):
    """How captions, and the sentences that cite them, are recognised."""

    references: str | None = option(
        None, "a TOML file of more caption keywords and sentence patterns", file=True
    )
