"""How a browser lays out each HTML element when no style sheet says otherwise."""

HEADINGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6"])
PREFORMATTED = frozenset(["pre", "listing", "xmp", "plaintext"])
RUBY_READINGS = frozenset(["rt", "rp", "rtc"])

# Blocks that normally hold a line of text themselves.
TEXT_BLOCKS = (
    HEADINGS
    | PREFORMATTED
    | frozenset("p li dt dd td th caption figcaption summary legend address".split())
)

BLOCKS = TEXT_BLOCKS | frozenset(
    """html head body article aside blockquote center details dialog dir div dl fieldset figure
    footer form header hgroup hr main menu nav noscript ol search section table tbody tfoot thead
    tr ul""".split()
)

# Their content is code, a drawing, a form control's values or a fallback: never page text.
OPAQUE = frozenset(
    """script style title template svg canvas iframe noembed noframes audio video select datalist
    textarea""".split()
)
