"""Limits on guessing. They are counted in the database, so that they hold across servers."""

from collections.abc import Mapping

from sqlalchemy import delete, select, update

from brierbook.arena.access.tables import attempts
from brierbook.arena.access.tokens import digest
from brierbook.errors import TooOftenError
from brierbook.ledger.writer import Writer
from brierbook.model.instants import SECOND

_WINDOW = 900 * SECOND


def count(writer: Writer, limits: Mapping[str, int]) -> None:
    """Count an attempt under each key before it is made, unless any has reached its limit."""
    connection = writer.connection
    connection.execute(delete(attempts).where(attempts.c.since < writer.now - _WINDOW))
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
