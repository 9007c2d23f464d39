"""Questions as people read them. Everything here has passed the gate."""

from collections.abc import Collection, Iterator
from datetime import UTC, date, datetime

from sqlalchemy import select, true

from brierbook.arena import forecasts
from brierbook.arena.answers import range_of
from brierbook.arena.cuts import Cut
from brierbook.arena.history import events
from brierbook.arena.resolver import terms
from brierbook.arena.states import State, states
from brierbook.arena.tables import NEVER
from brierbook.arena.values import outcome_in_words
from brierbook.arena.wording import wordings
from brierbook.gate.gate import Gate
from brierbook.ledger import schema
from brierbook.ledger.view import BATCH
from brierbook.model.instants import moment, moment_or_none
from brierbook.model.records import Question
from brierbook.model.wording import ERASED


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
            opens_at=moment_or_none(state.opens_at),
            closes_at=moment_or_none(shown_close(state)),
            closes_on=date.fromisoformat(state.closes_on) if state.closes_on else None,
            hidden_until=_hidden_until(state, now),
            blind=state.blind,
            private=state.position in private,
            outcome=outcome_in_words(outcome, options) if outcome else None,
            known_at=moment_or_none(state.known_at),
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
