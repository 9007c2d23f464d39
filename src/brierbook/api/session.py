"""What each part of a `Ledger` stands on: its store, its zone, and how it reads names and times."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, tzinfo
from typing import Literal, TypeAlias

from brierbook.arena import forecasters, history, showing, states
from brierbook.arena.catalogue import gate_for
from brierbook.arena.cuts import Cut
from brierbook.arena.founding import recording, settings_of
from brierbook.arena.viewers import gate_of
from brierbook.errors import UsageError, about
from brierbook.formats.typed.moments import read_moment
from brierbook.gate.gate import SEES_ALL, Gate
from brierbook.ledger.store import Store
from brierbook.ledger.view import View
from brierbook.ledger.writer import Writer
from brierbook.model.instants import deadline, instant, moment, read_zone
from brierbook.model.records import Event, Question

QuestionName: TypeAlias = str | int | Question
"""A slug, a position, or a question that the ledger returned."""
When: TypeAlias = str | date
"""A date, a time, or words such as "next Friday". A date alone means the end of that day."""


class Session:
    _store: Store
    _chosen_zone: tzinfo | None
    _actor: int | None = forecasters.OWNER
    """Who is acting. `None` is a visitor, who can only read."""

    @property
    def timezone(self) -> tzinfo:
        """The zone of times that name none."""
        with self._store.reading() as view:
            return self._zone(view)

    @contextmanager
    def _recording(self, *, dry_run: bool = False) -> Iterator[Writer]:
        with recording(self._store, self._actor, dry_run=dry_run) as writer:
            yield writer

    def _zone(self, view: View, given: str | tzinfo | None = None) -> tzinfo:
        return read_zone(given) if given else self._chosen_zone or settings_of(view).zone

    def _gate(self, view: View, *, public: bool = False) -> Gate:
        return gate_of(view, None if public else self._actor)

    def _time(
        self,
        view: View,
        when: When,
        what: str,
        prefer: Literal["future", "past"],
        zone: tzinfo | None = None,
    ) -> int:
        zone = zone or self._zone(view)
        return deadline(self._read_time(view, when, what, prefer, zone), zone)

    def _start(self, view: View, when: When, what: str) -> int:
        """Read a time at which something begins: a date alone means the start of that day."""
        zone = self._zone(view)
        read = self._read_time(view, when, what, "future", zone)
        return instant(read if isinstance(read, datetime) else datetime.combine(read, time(), zone))

    def _read_time(
        self, view: View, when: When, what: str, prefer: Literal["future", "past"], zone: tzinfo
    ) -> date | datetime:
        with about(what.removeprefix("--").replace("-", "_")):
            return read_moment(when, now=moment(view.now), zone=zone, prefer=prefer, what=what)

    def _cut(
        self, view: View, position: int | None, as_of: When | None, zone: tzinfo | None = None
    ) -> Cut:
        until = None if as_of is None else self._time(view, as_of, "--as-of", "past", zone)
        return Cut.of(view, position, until)

    def _find(self, view: View, question: QuestionName) -> states.State:
        if not isinstance(question, QuestionName) or isinstance(question, bool):
            raise UsageError(f"Name a question by its slug, not by a {type(question).__name__}.")
        name = question.position if isinstance(question, Question) else question
        return states.find_through(self._gate(view), name)

    def _position(self, view: View, target: QuestionName | Event) -> int:
        """Find a question, or any entry by its position."""
        if isinstance(target, Event | Question):
            return target.position
        position = states.numbered(target) if isinstance(target, str | int) else None
        return (
            self._find(view, target).position if position is None else view.entry(position).position
        )

    def _event(self, view: View, position: int) -> Event:
        """Tell the actor what they have just recorded, even if it is hidden from now on."""
        return history.events(gate_for(view, SEES_ALL), Cut.of(view), [position])[0]

    def _question(self, view: View, position: int) -> Question:
        return next(showing.questions(self._gate(view), Cut.of(view), [position]))


class Branch(Session):
    """A part of a ledger with methods of its own, such as `ledger.claims`."""

    def __init__(self, store: Store, actor: int | None, zone: tzinfo | None = None) -> None:
        self._store, self._actor, self._chosen_zone = store, actor, zone
