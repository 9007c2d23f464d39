"""The article in a web page."""

import re
import warnings
from collections.abc import Iterator

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag, UnusualUsageWarning
from bs4.element import NavigableString, PageElement

from brierbook.errors import UnreadableError
from brierbook.formats.texts.documents import Document, read_day
from brierbook.formats.texts.links import read_link

_NOT_PROSE = "head, title, script, style, template, noscript, svg, nav, aside, footer, button, pre"
_NOT_THEIRS = "#comments, .comments, .comments-area, .comment-list, [hidden]"
_BLOCKS = re.compile(r"p|div|li|h[1-6]|blockquote|t[dh]|d[dt]|section|article|header|figcaption|hr")
_DATES = ("article:published_time", "datePublished", "date", "DC.date", "pubdate")
_IN_DATA = re.compile(r'"datePublished"\s*:\s*"([^"]{1,60})"')
_SAVED_FROM = re.compile(r"<!-- saved from url=\([0-9]+\)(\S+) -->")


def read_page(markup: str, source: bytes, name: str) -> Document:
    page = _parsed(markup, name)
    stamp, canonical = page.select_one("time[datetime]"), page.select_one("link[rel=canonical]")
    days = [
        *(_meta(page, key) for key in _DATES),
        *_IN_DATA.findall(markup)[:1],
        # Outside the article, a time is often that of another post, or of the visit.
        *(str(each["datetime"]) for each in page.select("article time[datetime]")[:1]),
        name,
        str(stamp["datetime"]) if stamp and len(page.select("time[datetime]")) == 1 else None,
    ]
    links = [str(canonical.get("href")) if canonical else None, _meta(page, "og:url")]
    links += _SAVED_FROM.findall(markup[:2000])
    heading = page.title or page.h1
    return Document(
        name=name,
        title=" ".join(
            (_meta(page, "og:title") or (heading.get_text() if heading else name)).split()
        ),
        published=next(filter(None, map(read_day, days)), None),
        link=next(filter(None, map(read_link, links)), None),
        text=_prose(page),
        source=source,
    )


def text_of(markup: str, name: str) -> str:
    return _prose(_parsed(markup, name))


def _parsed(markup: str, name: str) -> BeautifulSoup:
    try:
        with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
            return BeautifulSoup(markup, "html.parser")
    except ParserRejectedMarkup:
        raise UnreadableError(f"{name} is too damaged to read as HTML. Save it as text.") from None


def _meta(page: BeautifulSoup, key: str) -> str | None:
    found = page.select_one(
        f'meta[content]:is([property="{key}"], [name="{key}" i], [itemprop="{key}"])'
    )
    return str(found["content"]) if found else None


def _prose(page: BeautifulSoup) -> str:
    """Return the paragraphs, with an empty line between them."""
    for part in page.select(f"{_NOT_PROSE}, {_NOT_THEIRS}"):
        part.extract()
    articles = page.select("article")
    body = articles[0] if len(articles) == 1 else page.main or page
    paragraphs = (" ".join(each.split()) for each in "".join(_pieces(body)).split("\0"))
    return "\n\n".join(filter(None, paragraphs))


def _pieces(body: Tag) -> Iterator[str]:
    """Yield the text, with a NUL at each edge of a block. Pages nest too deeply for recursion."""
    pending: list[PageElement | None] = [body]
    while pending:
        node = pending.pop()
        if node is None:
            yield "\0"
        elif type(node) is NavigableString:
            yield str(node)
        elif isinstance(node, Tag):
            edge = [None] if node.name == "br" or _BLOCKS.fullmatch(node.name) else []
            pending += [*edge, *reversed(node.contents), *edge]
