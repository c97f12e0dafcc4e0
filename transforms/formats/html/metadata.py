"""The title, author, date and language of a web page."""

import datetime
import re
from collections.abc import Iterator

from schemas.nodes import NodeTree
from schemas.outline import Metadata
from transforms.formats.html.bylines import shown_authors, shown_dates, shown_text
from transforms.formats.html.declarations import Declarations, nodes_named
from transforms.formats.html.metadata_values import join_names, parse_date, parse_language
from transforms.formats.html.title import Titles, choose_title, name_key

_AUTHOR_NAMES = """author article:author dc.creator dcterms.creator parsely-author sailthru.author
byl og:article:author""".split()
_OTHER_AUTHOR_NAMES = re.compile(r"(?:authors?|author[-_:.]?name|byline)$")
_DATE_NAMES = """article:published_time citation_publication_date citation_date datepublished
og:published_time og:article:published_time article:published dc.date.issued dcterms.issued
parsely-pub-date pubdate publishdate publish-date publish_date publication_date published_time
sailthru.date og:release_date dcterms.created dc.date.created date.created dc.date dcterms.date
date""".split()
_DATED_PATH = re.compile(r"/[12]\d{3}[/-]\d\d[/-]\d\d[/-]")
_LANGUAGE_NAMES = "content-language dc.language dcterms.language language og:locale".split()
_MOST_HEADLINES = 10


def html_metadata(tree: NodeTree) -> Metadata:
    """Read a whole page, kept or not."""
    nodes = nodes_named(tree, "meta", "script", "title", "h1")
    page = Declarations(tree, nodes["meta"], nodes["script"])
    sites = [*page.meta("og:site_name", "application-name"), *page.linked("publisher")]
    titles = Titles(
        citation=page.meta("citation_title"),
        linked=page.linked("headline") or page.meta("headline"),
        shared=page.meta("og:title", "twitter:title"),
        window=[tree.texts[node] for node in nodes["title"][:1]],
        headlines={n: shown_text(tree, n) for n in nodes["h1"][:_MOST_HEADLINES]},
    )
    title, headline = choose_title(titles, sites, page.is_news)
    if headline is None and title:
        headline = _lesser_headline(tree, title)
    languages = [tree.attributes[0].get(name) for name in ("lang", "xml:lang")]
    languages += page.meta(*_LANGUAGE_NAMES)
    return Metadata(
        title=title,
        author=_author(_author_lists(page, tree, headline), sites),
        published=next(filter(None, _dates(page, tree, headline)), None),
        language=next(filter(None, map(parse_language, filter(None, languages))), None),
    )


def _lesser_headline(tree: NodeTree, title: str) -> int | None:
    """Return the `h2` or `h3` that shows the title of a page without an `h1`."""
    nodes = (
        node for some in nodes_named(tree, "h2", "h3").values() for node in some[:_MOST_HEADLINES]
    )
    return next((n for n in nodes if name_key(shown_text(tree, n)) == name_key(title)), None)


def _author(lists: Iterator[list[str]], sites: list[str]) -> str | None:
    """Return the best list of authors. One that only names the site is added to the next."""
    site_names: list[str] = []
    for names in filter(None, lists):
        if joined := join_names(names):
            if name_key(joined) not in map(name_key, sites):
                return join_names(names + [name for name in site_names if name not in joined])
            site_names = site_names or names
    return join_names(site_names)


def _author_lists(page: Declarations, tree: NodeTree, headline: int | None) -> Iterator[list[str]]:
    yield page.meta("citation_author")
    yield page.linked("author")
    yield from map(page.meta, _AUTHOR_NAMES)
    yield from page.meta_like(_OTHER_AUTHOR_NAMES)
    yield page.linked("creator")
    if headline is not None:
        yield shown_authors(tree, headline)


def _dates(
    page: Declarations, tree: NodeTree, headline: int | None
) -> Iterator[datetime.date | None]:
    yield from map(parse_date, page.linked("datePublished"))
    yield from map(parse_date, page.meta(*_DATE_NAMES))
    if headline is not None:
        yield from shown_dates(tree, headline)
    yield from map(parse_date, page.linked("dateCreated"))
    for address in page.meta("og:url"):
        yield from map(parse_date, _DATED_PATH.findall(address))
