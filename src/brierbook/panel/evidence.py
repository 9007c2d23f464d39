"""Gather dated evidence from feeds and from a search. A source that fails stops no other."""

from collections.abc import Container, Iterable, Iterator
from datetime import date, timedelta
from functools import cached_property
from itertools import chain, zip_longest

from brierbook.errors import BrierbookError, UnsetError
from brierbook.formats.texts import words
from brierbook.formats.texts.documents import MOST_BYTES, read_day
from brierbook.formats.texts.feeds import read_feed
from brierbook.formats.texts.links import storable_link
from brierbook.model.intake import Note
from brierbook.model.panel import Clipping
from brierbook.model.wording import shorten, well_formed
from brierbook.rules.roster import Evidence
from brierbook.services.public import searxng
from brierbook.services.public.outside import Outside

_TITLE, _EXCERPT = 200, 400
_SHARED_WORDS = 2
_NO_SOURCE = (
    "The panel has no evidence to read. Name feeds in its file, or set BRIERBOOK_SEARXNG_URL."
)


class Gatherer:
    """It is for one thread, and reads each feed once."""

    def __init__(self, rules: Evidence, today: date) -> None:
        self._rules, self._today, self._outside = rules, today, Outside()
        self.notes: dict[Note, None] = {}

    def on(self, subject: str, shown: Container[str], since: date | None = None) -> list[Clipping]:
        """Return the pieces not yet `shown`, first those that have most of a subject's words."""
        wanted = words.stems(subject)

        def shared(piece: Clipping) -> int:
            return len(words.stems(f"{piece.title} {piece.excerpt}") & wanted)

        related = (each for each in self._fed if shared(each) >= min(_SHARED_WORDS, len(wanted)))
        found = self._usable(chain(self._searched(subject), related), shown, since)
        return sorted(found, key=lambda each: (shared(each), each.published), reverse=True)

    def headlines(self, topics: Iterable[str], shown: Container[str]) -> list[Clipping]:
        """Return the newest pieces, from each feed and each topic in turn."""
        sources = [*self._feeds, *(self._searched(f"{topic} news") for topic in topics)]
        newest = (
            sorted(self._usable(own, shown), key=lambda each: each.published, reverse=True)
            for own in sources
        )
        mixed = filter(None, chain.from_iterable(zip_longest(*newest)))
        return self._usable(mixed, shown)

    def _usable(
        self, pieces: Iterable[Clipping], shown: Container[str], since: date | None = None
    ) -> list[Clipping]:
        first = max(self._today - timedelta(self._rules.days), since or date.min)
        last = self._today + timedelta(1)  # Some zones are a day ahead.
        dated = {each.digest: each for each in pieces if first <= each.published <= last}
        return [each for digest, each in dated.items() if digest not in shown]

    @property
    def _fed(self) -> Iterator[Clipping]:
        return chain.from_iterable(self._feeds)

    @cached_property
    def _feeds(self) -> list[list[Clipping]]:
        return list(map(self._feed, range(len(self._rules.feeds))))

    def _feed(self, place: int) -> list[Clipping]:
        name = f"Feed {place + 1}"  # Its address may hold a key.
        try:
            body = self._outside.guard.fetch(self._rules.feeds[place], most=MOST_BYTES).body
            return _clipped((d.published, d.title, d.text, d.link) for d in read_feed(body, name))
        except BrierbookError as error:
            self.notes[Note("feed", f"{name} was not read. {error}")] = None
            return []

    def _searched(self, subject: str) -> list[Clipping]:
        try:
            found = searxng.search(self._outside, subject)
        except UnsetError:
            self.notes |= {} if self._rules.feeds else {Note("evidence", _NO_SOURCE): None}
            return []
        except BrierbookError as error:
            self.notes[Note("search", f"A search failed. {error}")] = None
            return []
        return _clipped(
            (read_day(r.published), r.title or "", r.content or "", r.url) for r in found
        )


def _clipped(found: Iterable[tuple[date | None, str, str, str | None]]) -> list[Clipping]:
    """Leave out what has no date, and what speaks to the model that would read it."""

    def cut(text: str, most: int) -> str:
        return shorten(" ".join(well_formed(text[: 4 * most]).split()), most)

    pieces = (
        Clipping(
            published=day,
            title=cut(title, _TITLE),
            excerpt=cut(text, _EXCERPT),
            link=storable_link(link),
        )
        for day, title, text, link in found
        if day and (title or text)
    )
    return [each for each in pieces if not words.instructs(f"{each.title}\n{each.excerpt}")]
