"""Each question's present close and whether it is decided, kept where an index can find them."""

from collections.abc import Collection

from sqlalchemy import BigInteger, Boolean, Column, Index, delete

from brierbook.arena.cuts import Cut
from brierbook.arena.states import states
from brierbook.arena.tables import NEVER
from brierbook.ledger.schema import derived, position
from brierbook.ledger.view import batches
from brierbook.ledger.writer import Writer

agenda = derived(
    "agenda",
    position(),
    Column("decided", Boolean, nullable=False),
    Column("closes_at", BigInteger, nullable=False),
    Index("ix_agenda_decided", "decided", "closes_at"),
)


def refresh(writer: Writer, questions: Collection[int]) -> None:
    cut = Cut.of(writer)
    for some in batches(iter(questions)):
        writer.connection.execute(delete(agenda).where(agenda.c.position.in_(some)))
        rows = [
            (state.position, state.decided, NEVER if state.closes_at is None else state.closes_at)
            for state in states(writer, cut, some)
        ]
        writer.insert(agenda, rows)
