"""Entries as people read them. Everything here has passed the gate."""

from collections.abc import Collection, Iterator
from datetime import UTC, date, datetime
from typing import Any

from sqlalchemy import ColumnElement, Table, desc, exists, select, true, union

from brierbook.arena import agents, forecasts
from brierbook.arena.agenda import agenda
from brierbook.arena.answers import range_of
from brierbook.arena.cuts import Cut, retractions
from brierbook.arena.forecasters import persons
from brierbook.arena.resolver import terms
from brierbook.arena.states import State, states
from brierbook.arena.tables import NEVER, imports, outcomes, resets, revisions, rulebooks
from brierbook.arena.tournaments import listings, memberships, tournaments
from brierbook.arena.values import outcome_in_words
from brierbook.arena.wording import Wording, wordings
from brierbook.gate.gate import Gate
from brierbook.ledger import schema, stamps
from brierbook.ledger.erasure import erasures
from brierbook.ledger.view import BATCH, View
from brierbook.model.instants import moment
from brierbook.model.records import Event, Question
from brierbook.model.wording import ERASED
from brierbook.proofs.entries import VALUE, Entry

_FIRST_RULEBOOK = 3


def events(gate: Gate, cut: Cut, positions: Collection[int]) -> list[Event]:
    if not positions:
        return []
    view, entries = gate.view, list(gate.entries(positions))
    asked = {question for entry in entries if (question := question_of(entry))}
    worded = wordings(view, cut, asked - gate.private)
    people = {e.recorded_by for e in entries} | set(map(_forecaster_of, entries))
    known = persons(view, {*filter(None, people)})
    numbers = agents.numbers(view, {e.ids["version"] for e in entries if "version" in e.ids})
    anchors = stamps.finished(view, min((e.position for e in entries), default=view.size))

    def event(entry: Entry) -> Event:
        wording = worded.get(question_of(entry) or 0)
        forecaster, recorder = (
            known.get(at or 0) for at in (_forecaster_of(entry), entry.recorded_by)
        )
        value = _readable(entry.value, wording) if VALUE in entry.parts else None
        anchor = stamps.covering(anchors, entry.position)
        return Event(
            position=entry.position,
            kind=entry.kind,
            question=wording.slug if wording else None,
            forecaster=forecaster.name if forecaster else None,
            population=forecaster.population if forecaster else None,
            version=numbers.get(entry.ids.get("version", 0)),
            target=entry.ids.get("target"),
            proposal=entry.ids.get("proposal"),
            policy=entry.ids.get("policy"),
            made_at=_moment(entry.made_at),
            timing=entry.envelope["timing"],
            recorded_by=recorder.name if recorder else None,
            recorded_by_population=recorder.population if recorder else None,
            recorded_at=moment(entry.recorded_at),
            proxy=entry.kind in ("forecast", "withdrawal") and forecaster != recorder,
            probability=float(value["probability"]) if value and "probability" in value else None,
            value=value,
            texts=entry.texts,
            withheld=gate.withholds(entry, VALUE),
            erased=tuple(part for part in entry.missing if not gate.withholds(entry, part)),
            retracted=entry.ids.get("import", entry.position) in cut.retracted,
            stamped_at=_moment(anchor.stamped_at) if anchor else None,
            stamped_by=anchor.stamped_by if anchor else None,
        )

    return list(map(event, entries))


def positions_about(gate: Gate, cut: Cut, question: int, but: Collection[str] = ()) -> list[int]:
    """Return the entries of a question, from every table that has a column for one."""
    facts = [
        table
        for table in schema.derived_tables()
        if "question" in table.c and table.name not in but
    ]
    whole = Cut(cut.position, cut.as_of)  # What was retracted is shown, and marked.
    rows = union(
        *(select(t.c.position).where(t.c.question == question, whole.keeps(t)) for t in facts)
    )
    erased = select(erasures.c.position).where(
        erasures.c.target.in_(rows) | (erasures.c.target == question),
        erasures.c.position <= cut.position,
    )
    connection = gate.view.connection
    return sorted({question, *connection.scalars(rows), *connection.scalars(erased)})


def course_of(gate: Gate, cut: Cut, question: int) -> list[int]:
    """Return the entries that asked, revised or decided a question, and not what people said."""
    said = ("forecasts", "withdrawals", "backtests", "comments", "reveals", "updates")
    return positions_about(gate, cut, question, (*said, "resolver_attempts"))


def amendments(view: View, *, most: int, skip: int = 0, before: int | None = None) -> list[int]:
    """Return a page of the entries that may have changed what was recorded, the newest first."""

    def reasoned(table: Table) -> ColumnElement[bool]:
        """An organiser gives a reason for whatever may move the standings."""
        texts = schema.texts.c
        return exists().where(texts.position == table.c.position, texts.field == "reason")

    earlier = outcomes.alias()
    follows = exists().where(
        earlier.c.question == outcomes.c.question, earlier.c.position < outcomes.c.position
    )
    found = union(
        select(outcomes.c.position).where(
            follows | (outcomes.c.annulled & outcomes.c.batch.is_(None))
        ),
        *(
            select(table.c.position)
            for table in (revisions, retractions, erasures, imports, resets)
        ),
        select(rulebooks.c.position).where(rulebooks.c.position > _FIRST_RULEBOOK),
        select(tournaments.c.position).where(tournaments.c.position > tournaments.c.tournament),
        *(select(t.c.position).where(~t.c.is_in | reasoned(t)) for t in (listings, memberships)),
    ).subquery()
    rows = select(found).where(found.c.position < (before or NEVER)).order_by(desc("position"))
    return list(view.connection.scalars(rows.limit(most).offset(skip)))


def news(gate: Gate, most: int) -> list[int]:
    """Return the latest questions and outcomes."""
    asked = select(agenda.c.position).where(gate.shows(agenda.c.position))
    decided = select(outcomes.c.position).where(
        gate.shows(outcomes.c.question), Cut.of(gate.view).keeps(outcomes)
    )
    latest = (rows.order_by(desc("position")).limit(most) for rows in (asked, decided))
    return sorted(at for rows in latest for at in gate.view.connection.scalars(rows))[-most:]


def questions(gate: Gate, cut: Cut, among: Collection[int] | None = None) -> Iterator[Question]:
    """Give the questions that the viewer may see, in the order in which they were asked."""
    view, viewer = gate.view, gate.viewer
    now = view.now if cut.as_of is None else cut.as_of
    found = [
        state if cut.as_of is None else state.as_of(now)
        for state in states(view, cut, among)
        if state.position not in gate.private
        and (cut.as_of is None or (state.opens_at or now) <= now)
    ]
    only = None if among is None or len(among) > BATCH else among
    worded = wordings(view, cut, [state.position for state in found])
    counts, hooked = forecasts.counts(view, cut, only), terms.of_questions(view, cut, only)
    standing = forecasts.standing(view, cut, viewer.forecaster or 0, only)
    own = [standing[state.position] for state in found if state.position in standing]
    mine = {event.position: event for event in events(gate, cut, own)}
    marked = schema.private_entries.c.position
    private = set(
        view.connection.scalars(select(marked).where(marked.in_(only) if only else true()))
    )
    for state in found:
        wording, own_terms = worded[state.position], hooked.get(state.position, terms.Terms())
        options, outcome = wording.options(state.options), state.stated_outcome
        yield Question(
            position=state.position,
            slug=wording.slug,
            title=wording.title,
            type=state.type,
            status=state.status(now),
            options=options,
            range=range_of(state),
            criteria=ERASED if "criteria" in wording.erased else wording.texts.get("criteria"),
            source=wording.texts.get("source"),
            domain=wording.texts.get("domain"),
            criterion=str(own_terms.criterion or "") or None,
            market=str(own_terms.market or "") or None,
            crisis=own_terms.crisis,
            opens_at=_moment(state.opens_at),
            closes_at=_moment(shown_close(state)),
            closes_on=date.fromisoformat(state.closes_on) if state.closes_on else None,
            hidden_until=_hidden_until(state, now),
            blind=state.blind,
            private=state.position in private,
            outcome=outcome_in_words(outcome, options) if outcome else None,
            known_at=_moment(state.known_at),
            self_resolved=state.decided and state.approved_by is None,
            forecasts=counts.get(state.position, 0),
            mine=mine.get(standing.get(state.position, 0)),
        )


def shown_close(state: State) -> int | None:
    """Return the close as an entry writes it: for a whole day, the midnight that ends it."""
    return None if state.closes_at is None else state.closes_at + bool(state.closes_on)


def _hidden_until(state: State, now: int) -> datetime | None:
    """One with no close is hidden until its outcome, which is shown as the last time there is."""
    if not state.is_hidden(now) or state.reveals_at is None:
        return None
    return (
        datetime.max.replace(tzinfo=UTC) if state.reveals_at == NEVER else moment(state.reveals_at)
    )


def question_of(entry: Entry) -> int | None:
    return entry.position if entry.kind == "question" else entry.ids.get("question")


def _forecaster_of(entry: Entry) -> int | None:
    return entry.position if entry.kind == "forecaster" else entry.ids.get("forecaster")


def _moment(micros: int | None) -> datetime | None:
    return None if micros is None else moment(micros)


def _readable(value: dict[str, Any], wording: Wording | None) -> dict[str, Any]:
    value = {name: item for name, item in value.items() if name != "salt"}
    if wording and "probabilities" in value:
        options = wording.options(len(value["probabilities"]))
        value["probabilities"] = dict(zip(options, value["probabilities"], strict=True))
    if wording and "option" in value:
        value["outcome"] = wording.options(value.pop("option") + 1)[-1]
    return value
