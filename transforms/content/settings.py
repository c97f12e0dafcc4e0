"""How main content is told from boilerplate."""

from dataclasses import dataclass
from typing import Literal

from transforms.options import Options, option


@dataclass(frozen=True, kw_only=True)
class ContentSettings(Options):
    """How main content is told from boilerplate."""

    content: Literal["main", "all"] = option(
        "main", "main drops boilerplate; all keeps every visible block"
    )
    model: str | None = option(None, "a content model from `docbeam train`", file=True)
    favor: Literal["balance", "precision", "recall"] = option(
        "balance", "precision drops doubtful blocks; recall keeps them"
    )
    boundary_rule: Literal["tuned", "patent", "none"] = option(
        "tuned",
        "patent keeps all under a boundary; tuned leaves out clear boilerplate and stray blocks; "
        "none trusts the classifier alone",
    )
    body_threshold: float | None = option(
        None,
        "share of body children that confirms a parent judged body (default: the model's)",
        least=0,
        most=1,
    )
    other_threshold: float | None = option(
        None,
        "share of body children that overrules a parent judged not body (default: the model's)",
        least=0,
        most=1,
    )
