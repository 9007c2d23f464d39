"""Keys for caches. Each changes whenever something that was computed under it may be stale."""

from collections.abc import Collection, Hashable

from sqlalchemy import Table, func, select

from brierbook.arena import tables
from brierbook.arena.agenda import agenda
from brierbook.arena.claims.tables import facts
from brierbook.arena.comments import votes
from brierbook.arena.cuts import retractions
from brierbook.arena.forecasters import people, renamings
from brierbook.arena.foresight import tables as foresight
from brierbook.arena.panel.tables import steps
from brierbook.arena.roles import appointments
from brierbook.arena.tournaments import listings, memberships, tournaments
from brierbook.ledger.erasure import erasures
from brierbook.ledger.view import View
from brierbook.model.instants import DAY, SECOND

_WORDING = (tables.revisions, erasures, retractions, renamings, appointments, tables.rulebooks)
_SCORES = (*_WORDING, tables.outcomes, tables.imports)


def of_scores(view: View) -> Hashable:
    """A live forecast is on an open question, and so moves no score. The clock moves some."""
    closed = [
        select(func.max(agenda.c.closes_at))
        .where(agenda.c.decided == decided, agenda.c.closes_at < view.now)
        .scalar_subquery()
        for decided in (False, True)
    ]
    return (
        _last(view, *_SCORES),
        tuple(view.connection.execute(select(*closed)).one()),
        view.now // DAY,
    )


def of_record(view: View, forecaster: int) -> Hashable:
    own = select(func.max(tables.backtests.c.position)).filter_by(forecaster=forecaster)
    return of_scores(view), view.connection.scalar(own)


def of_tournaments(view: View) -> Hashable:
    return of_scores(view), _last(view, tournaments, memberships, listings, tables.finals)


def of_comments(view: View) -> Hashable:
    return of_scores(view), _last(view, votes)


def of_medals(view: View, closed_by: int) -> Hashable:
    """An outcome moves a finished period's medals only if its question closed in time for them."""
    old = select(agenda.c.position).where(agenda.c.closes_at <= closed_by)
    decided = select(func.max(tables.outcomes.c.position)).where(
        tables.outcomes.c.question.in_(old)
    )
    return closed_by, view.connection.scalar(decided), _last(view, *_WORDING, tables.imports)


def of_claims(view: View) -> Hashable:
    """The scores of claims depend on the day as well."""
    return _last(view, facts, tables.releases, erasures, retractions, renamings)


def of_foresight(view: View) -> Hashable:
    """The window of 365 days moves on, so the minute counts too."""
    own = (foresight.predictions, foresight.surveys, erasures, retractions, tables.rulebooks)
    return _last(view, *own), view.now // (60 * SECOND)


def of_panel(view: View) -> Hashable:
    return of_scores(view), _last(view, steps)


def of_erasures(view: View) -> Hashable:
    return _last(view, erasures)


def of_people(view: View) -> Hashable:
    return _last(view, people, renamings, appointments, erasures)


def of_wording(view: View) -> Hashable:
    return _last(view, tables.questions, *_WORDING)


def of_questions(view: View, questions: Collection[int]) -> dict[int, Hashable]:
    """Return a key for each question, which a forecast on any other leaves as it is."""
    last = []
    for table in (tables.forecasts, tables.withdrawals, tables.outcomes):
        rows = select(table.c.question, func.max(table.c.position)).group_by(table.c.question)
        last.append(
            dict(view.connection.execute(rows.where(table.c.question.in_(questions))).all())
        )
    shared = _last(view, *_WORDING)
    return {at: (at, shared, *(found.get(at) for found in last)) for at in questions}


def _last(view: View, *of: Table) -> tuple[int | None, ...]:
    newest = (select(func.max(table.c.position)).scalar_subquery() for table in of)
    return tuple(view.connection.execute(select(*newest)).one())
