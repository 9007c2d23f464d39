"""What the methods for claims stand on: whose work it is, and how they find things."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from typing import Literal, TypeAlias
from urllib.parse import urlsplit

from brierbook.api.session import Branch, When
from brierbook.arena import roles, states
from brierbook.arena.claims import blinds, events, registry, rulebooks, sayings, speakers, tables
from brierbook.arena.claims.shelves import Shelves
from brierbook.arena.cuts import Cut
from brierbook.arena.forecasters import OWNER
from brierbook.arena.founding import settings_of
from brierbook.arena.viewers import gate_of
from brierbook.arena.wording import checked_text
from brierbook.errors import NotFoundError, UsageError, about
from brierbook.gate.gate import Gate
from brierbook.ledger import handles
from brierbook.ledger.view import View
from brierbook.ledger.writer import Writer
from brierbook.model.dossiers import Registered, Statement
from brierbook.model.instants import moment
from brierbook.model.records import Role
from brierbook.model.wording import quote

Name: TypeAlias = str | int
"""A person's name or an event's key, or else the position of its entry."""


class Desk(Branch):
    _proxy_for: int | None = None

    @property
    def _worker(self) -> int | None:
        return self._proxy_for or self._actor

    @property
    def _as_worker(self) -> dict[str, int]:
        """The id that makes an entry somebody's own."""
        return {"forecaster": self._worker} if self._worker else {}

    def _gate(self, view: View, *, public: bool = False) -> Gate:
        return gate_of(view, None if public else self._worker)

    @contextmanager
    def _working(self, role: Role | None, *, dry_run: bool = False) -> Iterator[Writer]:
        with self._recording(dry_run=dry_run) as writer:
            if role:
                self._require(writer, role)
            rulebooks.begin(writer)
            yield writer

    def _require(self, view: View, role: Role) -> None:
        # An empty ledger has no entry for its owner yet.
        if self._worker != OWNER:
            roles.require_of(view, self._worker, role)
        if role == "coder":
            blinds.require_words(self._gate(view))

    def _today(self, view: View) -> date:
        return moment(view.now, settings_of(view).zone).date()

    def _day(
        self, view: View, when: When, field: str, prefer: Literal["future", "past"] = "past"
    ) -> date:
        zone = self._zone(view)
        read = self._read_time(view, when, f"--{field.replace('_', '-')}", prefer, zone)
        return read.astimezone(zone).date() if isinstance(read, datetime) else read

    def _speaker_at(self, view: View, person: Name) -> int:
        advice = "`brierbook claims person` adds one."
        return _find(view, person, "speaker", speakers.NAME, advice)

    def _event_at(self, view: View, event: Name) -> int:
        return _find(view, event, "event", events.KEY, "`brierbook claims event` registers one.")

    def _registered(self, view: View, event: Name) -> Registered:
        at = self._event_at(view, event)
        return registry.event_at(Shelves(self._gate(view), Cut.of(view), ()), at)

    def _statement(self, view: View, statement: int) -> Statement:
        blinds.require_words(gate := self._gate(view))
        if tables.is_a(view, statement, "statement"):
            shelves = Shelves(gate, Cut.of(view), [statement])
            for found in sayings.statements(shelves, registry.registry(shelves)):
                return found
        raise NotFoundError(f"There is no statement {statement}.")


def checked_link(link: str | None) -> str | None:
    if (link := checked_text("link", link, 2_000)) and not is_link(link):
        with about("link"):
            raise UsageError(f"{quote(link)} is not a link. It should begin with https://.")
    return link


def is_link(text: str) -> bool:
    try:
        return urlsplit(text).scheme in ("http", "https")
    except ValueError:
        return False


def _find(view: View, name: Name, kind: str, field: str, advice: str) -> int:
    with about(field):
        if isinstance(name, str) and not name.startswith("@"):
            return handles.find(view, field, name, what=field, advice=advice)
        if (at := states.numbered(name)) and tables.is_a(view, at, kind):
            return at
        raise NotFoundError(f"There is no {field} {quote(name)}.")
