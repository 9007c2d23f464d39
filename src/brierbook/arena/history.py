"""Entries as people read them. Everything here has passed the gate."""

from collections.abc import Collection, Iterator
from datetime import date, datetime
from typing import Any

from sqlalchemy import select, union

from brierbook.arena import forecasts
from brierbook.arena.answers import range_of
from brierbook.arena.cuts import Cut
from brierbook.arena.forecasters import names_of
from brierbook.arena.states import State, states
from brierbook.arena.values import outcome_in_words
from brierbook.arena.wording import Wording, wordings
from brierbook.gate.gate import Gate
from brierbook.ledger import schema, stamps
from brierbook.ledger.erasure import erasures
from brierbook.model.instants import moment
from brierbook.model.records import Event, Question
from brierbook.proofs.entries import VALUE, Entry


def events(gate: Gate, cut: Cut, positions: Collection[int]) -> list[Event]:
    view, entries = gate.view, list(gate.entries(positions))
    asked = {question for entry in entries if (question := _question_of(entry))}
    worded = wordings(view, cut, asked - gate.private)
    people = {e.envelope.get("recorded_by") for e in entries} | set(map(_forecaster_of, entries))
    names = names_of(view, {*filter(None, people)})
    anchors = stamps.finished(view)

    def event(entry: Entry) -> Event:
        wording = worded.get(_question_of(entry) or 0)
        forecaster, recorder = _forecaster_of(entry), entry.envelope.get("recorded_by")
        value = _readable(entry.value, wording) if VALUE in entry.parts else None
        anchor = next((each for each in anchors if each.checkpoint.size >= entry.position), None)
        return Event(
            position=entry.position,
            kind=entry.kind,
            question=wording.slug if wording else None,
            forecaster=names.get(forecaster or 0),
            target=entry.ids.get("target"),
            made_at=_moment(entry.made_at),
            timing=entry.envelope["timing"],
            recorded_by=names.get(recorder or 0),
            recorded_at=moment(entry.recorded_at),
            proxy=entry.ids.get("forecaster", recorder) != recorder,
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


def positions_about(gate: Gate, cut: Cut, question: int) -> list[int]:
    """Return the entries of a question, from every table that has a column for one."""
    facts = [table for table in schema.derived_tables() if "question" in table.c]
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
    only = found[0].position if len(found) == 1 else None
    worded = wordings(view, cut, [state.position for state in found])
    counts = forecasts.counts(view, cut, only)
    standing = forecasts.standing(view, cut, viewer.forecaster or 0, only)
    own = [standing[state.position] for state in found if state.position in standing]
    mine = {event.position: event for event in events(gate, cut, own)}
    private = set(view.connection.scalars(select(schema.private_entries)))
    for state in found:
        wording = worded[state.position]
        options, outcome = wording.options(state.options), state.stated_outcome
        yield Question(
            position=state.position,
            slug=wording.slug,
            title=wording.title,
            type=state.type,
            status=state.status(now),
            options=options,
            range=range_of(state),
            criteria="[erased]" if "criteria" in wording.erased else wording.texts.get("criteria"),
            source=wording.texts.get("source"),
            domain=wording.texts.get("domain"),
            opens_at=_moment(state.opens_at),
            closes_at=_moment(shown_close(state)),
            closes_on=date.fromisoformat(state.closes_on) if state.closes_on else None,
            blind=state.blind,
            private=state.position in private,
            outcome=outcome_in_words(outcome, options) if outcome else None,
            known_at=_moment(state.known_at),
            self_resolved=state.decided,
            forecasts=counts.get(state.position, 0),
            mine=mine.get(standing.get(state.position, 0)),
        )


def shown_close(state: State) -> int | None:
    """Return the close as an entry writes it: for a whole day, the midnight that ends it."""
    return None if state.closes_at is None else state.closes_at + bool(state.closes_on)


def _question_of(entry: Entry) -> int | None:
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
