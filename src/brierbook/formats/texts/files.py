"""A file of text, Markdown, HTML or a feed, as its documents."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

from brierbook.errors import UnreadableError
from brierbook.formats.tables import limits
from brierbook.formats.tables.encoding import as_utf8
from brierbook.formats.tables.source import Source
from brierbook.formats.texts.documents import MOST_BYTES, Document, read_day
from brierbook.formats.texts.feeds import read_feed
from brierbook.formats.texts.links import read_link
from brierbook.formats.texts.pages import read_page, text_of

_MARKDOWN, _PAGES = (".md", ".markdown"), (".html", ".htm", ".xhtml")
_FEEDS = (".xml", ".rss", ".atom")
_FEED = re.compile(rb"<(?:rss|feed|rdf:RDF)[\s>]")
_FRONT_MATTER = re.compile(r"(---|\+\+\+)\n(.*?)\n\1\n", re.DOTALL)
_KEYS = "title|date|published|link|url|source|author"
_HEADER = re.compile(rf"()((?:(?:{_KEYS}):.*\n)+)", re.IGNORECASE)
_FIELD = re.compile(rf"^({_KEYS})[ \t]*[:=](.*)", re.IGNORECASE | re.MULTILINE)
_DATELINE = re.compile(r"(?:(?:Published|Posted)(?: on)?:? )?([0-9-]{10}|[\w,. ]{4,28} [0-9]{4})")


def read_file(path: Path, name: str) -> list[Document]:
    try:
        with path.open("rb") as file:
            source = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise UnreadableError(f"Cannot read {name}: {error.strerror}.") from error
    if len(source) > MOST_BYTES:
        raise limits.too_large(name, "its size", MOST_BYTES, "bytes")
    suffix = path.suffix.lower()
    if suffix not in (".txt", *_MARKDOWN, *_PAGES):
        if suffix in _FEEDS or _FEED.search(source[:1000]):
            return read_feed(source, name)
        raise UnreadableError(f"{name} is not text, Markdown, HTML or a feed. Save it as one.")
    text = _decoded(source, name)
    if suffix in _PAGES:
        return [read_page(text, source, name)]
    return [_plain(text, source, name, markdown=suffix in _MARKDOWN)]


def read_fetched(source: bytes, media_type: str) -> Document:
    name = "The page"
    if media_type.lower().startswith("text/plain"):
        return _plain(_decoded(source, name), source, name, markdown=False)
    if media_type and "html" not in media_type.lower():
        raise UnreadableError(f"{name} is neither text nor HTML.")
    return read_page(_decoded(source, name), source, name)


def _decoded(source: bytes, name: str) -> str:
    try:
        text = as_utf8(Source(name, source))[0].data[:].decode("utf-8-sig")
    except UnreadableError:
        raise UnreadableError(f"{name} is not readable text. Save it as UTF-8.") from None
    return re.sub(r"\r\n?", "\n", text)


def _plain(text: str, source: bytes, name: str, *, markdown: bool) -> Document:
    head = _FRONT_MATTER.match(text) or _HEADER.match(text)
    fields = {key.lower(): value.strip() for key, value in _FIELD.findall(head[2] if head else "")}
    text = text[head.end() if head else 0 :].strip()
    if markdown:
        text = text_of(MarkdownIt().render(text), name)
    # Text that is pasted from a page often has its date or address on a line near the top.
    top = [line.strip() for line in text[:1000].split("\n") if line.strip()][:4]
    lone_days = [found[1] for found in map(_DATELINE.fullmatch, top) if found]
    days = [fields.get("date"), fields.get("published"), name, *lone_days]
    links = [*map(fields.get, ("link", "url", "source")), *top]
    return Document(
        name=name,
        title=fields.get("title", "").strip("\"'") or (top[0][:200] if top else name),
        published=next(filter(None, map(read_day, days)), None),
        link=next(filter(None, map(read_link, links)), None),
        text=text,
        source=source,
    )
