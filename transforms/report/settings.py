"""What a report shows."""

from dataclasses import dataclass

from transforms.options import Options, option


@dataclass(frozen=True, kw_only=True)
class ReportSettings(Options):
    """What the report shows."""

    sample: int = option(
        100, "documents to show: up to half are doubtful ones, the rest random", least=0
    )
    seed: int = option(0, "another number draws another sample", least=0)
    sources: bool = option(True, "read the sources again, for blocks and page pictures")
    pages: int = option(
        12, "most pages to draw of one PDF; those with tables and figures come first", least=0
    )
    draw_timeout: float = option(
        20.0, "most seconds for drawing one PDF", least=0.01, most=1_000_000
    )
    password_file: str | None = option(
        None, "a file of passwords for encrypted PDFs, one a line", secret=True
    )
