"""Counts of guesses and requests. They are in the database, so that limits hold across servers."""

from collections.abc import Mapping

from sqlalchemy import Connection, delete, select, text, update

from brierbook.arena.access.tables import attempts
from brierbook.arena.access.tickets import digest
from brierbook.errors import TooOftenError
from brierbook.ledger.view import View
from brierbook.ledger.writer import Writer
from brierbook.model.instants import SECOND

_WINDOW = 900 * SECOND
_ADD = text(
    "INSERT INTO attempts VALUES (:key, :since, :number) "
    "ON CONFLICT (key) DO UPDATE SET number = attempts.number + excluded.number"
)


def count(writer: Writer, limits: Mapping[str, int]) -> None:
    """Count an attempt under each key before it is made, unless any has reached its limit."""
    connection = writer.connection
    expire(connection, writer.now)
    for key, most in limits.items():
        own = attempts.c.key == digest(key)
        if (row := connection.execute(select(attempts).where(own)).first()) is None:
            writer.insert(attempts, [(digest(key), writer.now, 1)])
        elif row.number >= most:
            raise TooOftenError("attempts", (row.since + _WINDOW - writer.now) // SECOND + 1)
        else:
            connection.execute(update(attempts).where(own).values(number=row.number + 1))


def forgive(writer: Writer, limits: Mapping[str, int]) -> None:
    """Take back an attempt that succeeded."""
    counted = attempts.c.key.in_(map(digest, limits))
    writer.connection.execute(update(attempts).where(counted).values(number=attempts.c.number - 1))


def add(connection: Connection, since: int, counts: Mapping[bytes, int]) -> None:
    """Servers do this at the same time. Going in one order, they cannot wait for each other."""
    rows = [{"key": key, "since": since, "number": counts[key]} for key in sorted(counts)]
    connection.execute(_ADD, rows)


def totals(view: View, since: int, *, least: int) -> dict[bytes, int]:
    rows = select(attempts.c.key, attempts.c.number).filter_by(since=since)
    return dict(view.connection.execute(rows.where(attempts.c.number >= least)).all())


def expire(connection: Connection, now: int) -> None:
    connection.execute(delete(attempts).where(attempts.c.since < now - _WINDOW))
