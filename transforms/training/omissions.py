"""Finds what a page's main text more likely left out by accident than judged boilerplate."""

from transforms.content.arrays import Flags, group_sums
from transforms.content.features import NodeFeatures

# A label is cut short if this much prose follows in the content's own template,
_LEAST_SIZE = 1500
# and that is this share of the content.
_LEAST_SHARE = 0.25


def omitted_runs(features: NodeFeatures, is_main: Flags) -> Flags:
    """Flag code within the content, and the rest of a text whose label was cut short.

    A model that took those for boilerplate would drop listings and the ends of long pages.
    """
    leaves = features.layout.leaves
    sizes, twins = features.layout.sizes[leaves], features.twins[leaves]
    hidden, in_code, prose, said_before = (
        features.column(name)[leaves] for name in ("hidden", "in_code", "prose", "said_before")
    )
    has_begun, has_ended = is_main.cumsum() > 0, is_main[::-1].cumsum()[::-1] == 0
    omitted: Flags = has_begun & ~has_ended & ~is_main & (hidden < 0.5) & (in_code > 0.9)

    main_share = group_sums(twins, sizes * is_main) / (group_sums(twins, sizes * ~has_ended) + 1)
    goes_on = has_ended & (main_share > 0.7) & (hidden < 0.5) & (prose > 0.3) & (said_before < 0.5)
    if sizes @ goes_on > max(_LEAST_SIZE, _LEAST_SHARE * (sizes @ is_main)):
        omitted |= has_ended & (goes_on[::-1].cumsum()[::-1] > 0)
    return omitted
