"""The methods of a coder. None of them shows an outcome, or another's coding too early."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from brierbook.api.claims.choices import Choice, Said, item_of
from brierbook.api.claims.session import Desk, Name
from brierbook.arena.claims import blinds, codings, events, reading, registry, sayings, tables
from brierbook.arena.claims.checks import in_force, record, value_of
from brierbook.arena.claims.shelves import Shelves
from brierbook.arena.cuts import Cut
from brierbook.arena.wording import checked_text
from brierbook.claims.readings import Reading, Threshold
from brierbook.errors import BrierbookError, ConflictError, TooLargeError, UsageError, about
from brierbook.ledger.view import View
from brierbook.ledger.writer import Writer
from brierbook.model.dossiers import Speaker, Statement
from brierbook.model.wording import quote
from brierbook.proofs.entries import Draft, Entry


@dataclass(frozen=True, slots=True)
class Worksheet:
    """A statement, and what the rule-based coder makes of it."""

    statement: Statement
    speaker: Speaker
    proposal: Reading | None
    """`None` if there is no quote, or none that it can read."""


class Coding(Desk):
    def queue(self) -> list[Statement]:
        """Return the statements that wait for your coding, the oldest first."""
        with self._store.reading() as view:
            self._require(view, "coder")
            return self._statements(view, blinds.waiting_for(view, self._worker))

    def worksheet(self, statement: int) -> Worksheet:
        with self._store.reading() as view:
            found = self._statement(view, statement)
            everyone = reading.speakers(Shelves(self._gate(view), Cut.of(view), ()))
            speaker = next(each for each in everyone if each.name == found.person)
            try:
                return Worksheet(found, speaker, self._said(view, found).read())
            except (ConflictError, TooLargeError, UsageError):
                return Worksheet(found, speaker, None)

    def admit(
        self,
        statement: int,
        *items: Name | Choice,
        note: str | None = None,
        corrects: int | None = None,
    ) -> Statement:
        """Code a statement as a claim on each of some events, given by key or as a `Choice`.

        `corrects` is the entry of a finished coding that this one replaces, for the reason in
        `note`.
        """
        if not items:
            with about("event"):
                raise UsageError("Name the event that the claim is about.")
        with self._working("coder") as writer:
            said = self._said(writer, self._statement(writer, statement))
            proposal, coded = said.read(), []
            parts = dict(enumerate(proposal.parts))
            for place, item in enumerate(items):
                choice = item if isinstance(item, Choice) else Choice(item)
                in_order = place if len(parts) == len(items) else -1
                part = parts.get(in_order if choice.part is None else choice.part, proposal)
                try:
                    coded.append(self._item(writer, said, choice, part))
                except BrierbookError as error:
                    error.field = f"{error.field}_{place + 1}" if place else error.field
                    raise
            return self._code(writer, statement, {"items": coded}, note, corrects)

    def decline(
        self, statement: int, reason: str, *, note: str | None = None, corrects: int | None = None
    ) -> Statement:
        """Code a statement as not admitted, for one of the rulebook's reasons."""
        with self._working("coder") as writer:
            self._statement(writer, statement)
            return self._code(writer, statement, {"reason": reason.upper()}, note, corrects)

    def _code(
        self,
        writer: Writer,
        statement: int,
        value: dict[str, Any],
        note: str | None,
        corrects: int | None,
    ) -> Statement:
        ids, texts = {"statement": statement}, {"note": checked_text("note", note)}
        earlier = self._codings(writer, statement)
        if corrects is None:
            kind = self._turn(writer, statement, self._worker)
        elif corrects not in (each.position for each in codings.standing(earlier)):
            raise ConflictError(f"Entry {corrects} is not a coding of it that stands.")
        elif not texts["note"]:
            with about("note"):
                raise UsageError("A correction needs its reason, as the --note.")
        else:
            kind, ids = "recoding", ids | {"replaces": corrects}
        record(writer, Draft(kind, value, ids | self._as_worker, texts))
        return self._statement(writer, statement)

    def _turn(self, view: View, statement: int, coder: int | str | None) -> str:
        """Return the kind of a coder's entry. The first may begin again until the second is in."""
        earlier = self._codings(view, statement)
        is_second = earlier and codings.coder_of(earlier[-1]) != coder
        return "second_coding" if is_second and codings.is_waiting(view, statement) else "coding"

    def _codings(self, view: View, statement: int) -> list[Entry]:
        """Return them past the gate, for deciding what to record. They are never shown."""
        found = tables.positions(view, Cut.of(view), *tables.CODINGS, about=statement)
        return list(view.entries(found))

    def _item(self, view: View, said: Said, choice: Choice, proposed: Reading) -> dict[str, Any]:
        event = self._event_at(view, choice.event)
        condition = self._event_at(view, choice.condition) if choice.condition else None
        if choice.denies is None and proposed.threshold:
            _check_threshold(view, event, proposed.threshold)
        given = self._day(view, choice.date, "date", "future") if choice.date else None
        return value_of(event=event, condition=condition) | item_of(choice, said, proposed, given)

    def _said(self, view: View, statement: Statement) -> Said:
        if not statement.quote:
            raise ConflictError("The statement has no quote to code. It can only be declined.")
        rulebook = in_force(view, Cut.of(view))
        return Said(statement.quote, statement.said_on, statement.annual_list, rulebook)

    def _statements(self, view: View, positions: Sequence[int]) -> list[Statement]:
        shelves = Shelves(self._gate(view), Cut.of(view), positions)
        wanted, found = set(positions), sayings.statements(shelves, registry.registry(shelves))
        return [each for each in found if each.position in wanted]


def _check_threshold(view: View, event: int, said: Threshold) -> None:
    """“Above 5%” on an event of “below 2%” must not pass unless the coder has thought about it."""
    bounds = events.latest_bounds(view, Cut.of(view), event)
    if bounds and (bounds.low, bounds.high) != (said.low, said.high):
        with about("event"):
            raise UsageError(
                f"The quote says {quote(said.words.text)}, which is not the event's threshold. "
                "Register another event, or give the person's side with --asserts or --denies."
            )
