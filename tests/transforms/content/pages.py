"""Parts from which the tests put web pages together."""

PROSE = [
    "The harbour board voted on Tuesday to rebuild the north pier, which has been closed since a "
    "storm tore away its outer end two winters ago.",
    "Work is to begin in April and should take fourteen months. Until it ends, the ferry will keep "
    "to the fish quay, where passengers must queue in the open.",
    "Engineers found that the timber piles under the deck had been eaten nearly through by "
    "shipworm, and they advised against repairing any of them.",
    "The new pier will stand on steel piles, half a metre higher than the old one, so that spring "
    "tides no longer wash over the landing stage.",
    "Owners of small boats objected that the design leaves them fewer moorings. The board promised "
    "to lay twelve more buoys in the inner basin.",
    "The cost will be shared between the county and the ferry company, and harbour dues will not "
    "rise before the pier has opened again.",
]
TITLE = "Board votes to rebuild the north pier"
_MENU = "Home News Sport Weather Business Culture Contact".split()
_OTHER_STORIES = [
    "Lifeboat crew honoured for a rescue in January",
    "School roof to be mended during the holidays",
    "Market moves back to the square next month",
    "Bus timetable changes for the summer season",
]
# Each is in the frame of every page, and none is content.
BOILERPLATE = ["Weather", "Lifeboat crew", "Most read", "All rights reserved", "Privacy"]


def paragraphs(texts=PROSE):
    return "".join(f"<p>{text}</p>" for text in texts)


def links(texts):
    return "<ul>" + "".join(f'<li><a href="/{len(t)}">{t}</a></li>' for t in texts) + "</ul>"


MENU = f'<div class="top"><a href="/">Coast Post</a>{links(_MENU)}</div>'
SIDEBAR = f'<div class="side"><h3>Most read</h3>{links(_OTHER_STORIES)}</div>'
FOOTER = (
    '<div class="bottom"><p>&copy; Coast Post. All rights reserved.</p>'
    f"{links(['About us', 'Privacy', 'Terms of use'])}</div>"
)
ADVERT = '<div class="ad-slot"><span>Advertisement</span><a href="/ad"><img src="ad.png"></a></div>'


def document(body, title=TITLE):
    return f"<!DOCTYPE html><html><head><title>{title}</title></head><body>{body}</body></html>"


def framed(content, title=TITLE):
    """A page with a menu, a sidebar and a footer around the content."""
    return document(MENU + content + SIDEBAR + FOOTER, f"{title} | Coast Post")


def article(inner=None, title=TITLE):
    return framed(f"<article><h1>{title}</h1>{inner or paragraphs()}</article>", title)
