"""A row of the `cells` dataset in words, for the report and for answers."""

from decimal import Decimal

from schemas.records import Row

_SCALES = {1e3: "thousands", 1e6: "millions", 1e9: "billions", 1e12: "trillions"}


def cell_facts(cell: Row) -> list[tuple[str, str]]:
    """Return the names and values of what is known about a cell."""
    facts = [
        ("Row", " > ".join(cell["row_path"]) or "(no header)"),
        ("Column", " > ".join(cell["column_path"]) or "(no header)"),
    ]
    if cell["number"] is None:
        return facts
    # In decimal, 1.1 million is 1,100,000 exactly.
    number, scale = Decimal(repr(cell["number"])), Decimal(repr(cell["scale"]))
    if scale != 1:
        facts.append(("Scale", _SCALES.get(cell["scale"], f"× {_plain(scale)}")))
    return [*facts, ("Value", " ".join(filter(None, [_plain(number * scale), cell["unit"]])))]


def _plain(number: Decimal) -> str:
    return f"{number.normalize():,f}"
