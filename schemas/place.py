"""Where something stands in its source."""

from typing import NamedTuple

# Left, top, right, bottom, in points on the page as displayed.
BBox = tuple[float, float, float, float]


class Place(NamedTuple):
    """An XPath in markup, or a page (from 1) and a box in a PDF."""

    xpath: str | None = None
    page: int | None = None
    bbox: BBox | None = None
