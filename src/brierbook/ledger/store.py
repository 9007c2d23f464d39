"""An open ledger: the way to a view of it, or to its writer."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Self, TypeAlias

from sqlalchemy import Connection

from brierbook.errors import ConflictError, NotFoundError
from brierbook.ledger import formats, schema
from brierbook.ledger.database import Database
from brierbook.ledger.view import SIGNING_KEY, View
from brierbook.ledger.writer import Kind, Writer
from brierbook.model.instants import instant
from brierbook.proofs.checkpoints import Signer
from brierbook.proofs.merkle import Frontier

Clock: TypeAlias = Callable[[], datetime]


def real_clock() -> datetime:
    return datetime.now(UTC)


class Store:
    def __init__(
        self, database: Database, kinds: Iterable[Kind], clock: Clock = real_clock
    ) -> None:
        self.database, self.clock = database, clock
        self._kinds = {kind.name: kind for kind in kinds}

    def open(self, secrets: Callable[[], Mapping[str, str]] | None) -> Self:
        """Check the format and upgrade it. With `secrets`, make a ledger where there is none."""
        try:
            found = self._format()
            if not found and secrets is None:
                raise NotFoundError(
                    f"There is no ledger at {self.database.name}. `brierbook init` makes one."
                )
            if not found and secrets:
                self._make(secrets())
            elif found < formats.FORMAT:
                formats.upgrade(self.database)
        except BaseException:
            self.close()
            raise
        return self

    def create(self, secrets: Mapping[str, str]) -> Self:
        """Make a new ledger, and refuse to take the place of one."""
        try:
            if self._format() or not self._make(secrets):
                raise ConflictError(f"There is a ledger at {self.database.name} already.")
        except BaseException:
            self.close()
            raise
        return self

    def close(self) -> None:
        self.database.close()

    @contextmanager
    def reading(self) -> Iterator[View]:
        with self.database.transaction(write=False) as connection:
            yield View(connection, self.now(connection))

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        """Give the writer. What it appends is signed and on the disk when the block ends."""
        with self.database.transaction(write=True) as connection:
            formats.require_known(self.database, connection)  # Another process may upgrade it.
            # The clock is read under the lock, so that times follow positions.
            writer = Writer(self.database, connection, self._kinds, self.now(connection))
            yield writer
            if writer.abandoned:
                connection.rollback()
            else:
                writer.finish()

    def now(self, connection: Connection) -> int:
        """Servers must agree on what has closed or been revealed, so they go by one clock."""
        shared = self.database.time(connection) if self.clock is real_clock else None
        return instant(shared or self.clock())

    def require_readable(self) -> None:
        with self.reading():
            pass

    def require_ready(self) -> None:
        """Fail if the ledger is out of reach or has been upgraded, or the clock is behind it."""
        with self.reading() as view:
            formats.require_known(self.database, view.connection)
            view.require_clock()

    def _format(self) -> int:
        if not self.database.exists():
            return 0
        with self.database.transaction(write=False) as connection:
            return formats.format_of(self.database, connection)

    def _make(self, secrets: Mapping[str, str]) -> bool:
        self.database.prepare()
        with self.database.transaction(write=True) as connection:
            if formats.format_of(self.database, connection):
                return False  # Another process was quicker.
            formats.migrate(connection, formats.FORMAT)
            self._begin(connection, secrets)
        return True

    def _begin(self, connection: Connection, secrets: Mapping[str, str]) -> None:
        seed = os.urandom(32)
        empty = Signer(f"brierbook/{os.urandom(8).hex()}", seed).sign(0, Frontier().root)
        self.database.insert(connection, schema.head, [(empty.note, b"", 0)])
        rows = [*secrets.items(), (SIGNING_KEY, seed.hex())]
        self.database.insert(connection, schema.secrets, rows)
