"""The entries of an RSS or Atom feed."""

from io import BytesIO
from typing import Any

import feedparser  # type: ignore[import-untyped]

from brierbook.errors import UnreadableError
from brierbook.formats.texts.documents import Document, read_day
from brierbook.formats.texts.links import read_link
from brierbook.formats.texts.pages import text_of

_HARMLESS = (feedparser.CharacterEncodingOverride, feedparser.NonXMLContentType)


def read_feed(source: bytes, name: str) -> list[Document]:
    # Given anything but a stream, feedparser would take it for a path or a URL to open.
    feed = feedparser.parse(BytesIO(source), sanitize_html=False, resolve_relative_uris=False)
    if not feed.get("version"):
        raise UnreadableError(f"{name} is not an RSS or Atom feed.")
    # Most broken feeds can be read all the same, but a cut one would lose entries unseen.
    whole = source.replace(b"\0", b"").rstrip().endswith((b"rss>", b"feed>", b"RDF>", b"-->"))
    if feed.bozo and not isinstance(feed.bozo_exception, _HARMLESS) and not whole:
        raise UnreadableError(f"The feed {name} is cut off. Fetch it again.")
    return [_entry(entry, f"{name}#{place}") for place, entry in enumerate(feed.entries, start=1)]


def _entry(entry: Any, name: str) -> Document:
    contents = entry.get("content") or [entry.get("summary_detail") or {"value": ""}]
    content = max(contents, key=lambda each: len(each["value"]))
    title = entry.get("title_detail") or {"value": name}
    return Document(
        name=name,
        title=" ".join(_text(title, name).split()),
        published=read_day(entry.get("published") or dict(entry).get("updated")),
        link=read_link(entry.get("link")),
        text=_text(content, name),
        source=content["value"].encode(errors="replace"),
        stub=not entry.get("content"),
    )


def _text(part: Any, name: str) -> str:
    return str(part["value"]) if part.get("type") == "text/plain" else text_of(part["value"], name)
