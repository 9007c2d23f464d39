"""A saved piece of writing."""

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from email.utils import parsedate_to_datetime

from brierbook.errors import AmbiguousError
from brierbook.formats.typed.days import read_span

MOST_BYTES = 32 << 20
_ISO = re.compile(r"(?<![0-9])((?:19|20)[0-9]{2})[-_./]?([01][0-9])[-_./]?([0-3][0-9])(?![0-9])")


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    name: str
    title: str
    published: date | None
    """As the document or its name gives it. A file's own time says only when it was saved."""
    link: str | None
    text: str = field(repr=False)
    source: bytes = field(repr=False)
    """The file, or the content of a feed's entry in UTF-8."""
    stub: bool = False
    """Whether a feed gave only a summary of it, or nothing."""

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.source).hexdigest()


def read_day(text: str | None) -> date | None:
    """Return the day that some metadata names in full, in the writer's own zone.

    >>> [str(read_day(t)) for t in ("2031-03-04T23:30-05:00", "March 4, 2031", "03/04/2031")]
    ['2031-03-04', '2031-03-04', 'None']
    """
    text = (text or "").strip(" \t\r\"'")[:100]
    with suppress(ValueError, OverflowError, AmbiguousError):
        if found := _ISO.search(text):
            return date(*map(int, found.groups()))
        if re.search(r"[0-9]:[0-9]", text):
            return parsedate_to_datetime(text).date()
        words = " ".join(text.lower().replace(",", " ").split())
        span = read_span(words, date.min, "future") if re.search(r"[0-9]{4}", words) else None
        return span.first if span and span.first == span.last else None
    return None
