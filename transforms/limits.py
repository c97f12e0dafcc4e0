"""Limits that hold for every format. Past one, a document is refused, never cut short."""

from dataclasses import dataclass

from transforms.options import Options, option


@dataclass(frozen=True, kw_only=True)
class Limits(Options):
    """How large a document may be."""

    max_bytes: int = option(
        256 * 1024 * 1024, "largest document, also after decompression", least=1
    )
    max_depth: int = option(10_000, "deepest nesting of elements", least=1)
    max_nodes: int = option(
        1_500_000,
        "most elements and text nodes in a document; every 25 characters of text count as one more",
        least=1,
    )
    max_table_cells: int = option(2_100_000, "most rows times columns in a table", least=1)
    pdf_timeout: float = option(
        600.0,
        "most seconds for one PDF or other binary file, or for each scanned page",
        least=0.01,
        most=1_000_000,
    )
    pdf_memory_mb: int = option(4096, "most memory for one such file, in MiB", least=256)
