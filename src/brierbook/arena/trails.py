"""Which entries make up a question's history, the corrections and the news."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Table, desc, exists, select, union

from brierbook.arena.agenda import agenda
from brierbook.arena.cuts import Cut, retractions
from brierbook.arena.tables import NEVER, imports, outcomes, resets, revisions, rulebooks
from brierbook.arena.tournaments import listings, memberships, tournaments
from brierbook.gate.gate import Gate
from brierbook.ledger import schema
from brierbook.ledger.erasure import erasures
from brierbook.ledger.view import View

_FIRST_RULEBOOK = 3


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
