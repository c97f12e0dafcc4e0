"""Elements of web pages that the user names."""

from dataclasses import dataclass

from schemas.errors import UsageError
from transforms.options import Options, flag, option

# The attribute in which the parser notes that an element is named. No page can write it.
NAMED = "named by"


@dataclass(frozen=True, kw_only=True)
class ElementSettings(Options):
    """Elements of web pages that are kept or dropped, whatever the model says."""

    select: str = option("", "a CSS selector of elements to keep whole, as A,B")
    drop: str = option("", "a CSS selector of elements to drop whole, as A,B")

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, selector in self.named.items():
            from selectolax.lexbor import LexborHTMLParser, SelectolaxError

            try:
                LexborHTMLParser("").css(selector)
            except SelectolaxError:
                problem = f"must be a CSS selector such as 'div.note, #main', not {selector!r}"
                raise UsageError(f"{flag(name)} {problem}") from None

    @property
    def named(self) -> dict[str, str]:
        """The selectors that are set. The later one has an element that both match."""
        return {name: css for name in ("select", "drop") if (css := getattr(self, name))}
