"""A ledger in one SQLite file."""

import os
import sqlite3
import stat
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path

from sqlalchemy import Connection, QueuePool, StaticPool, Table, create_engine

from brierbook.errors import BrierbookError, NotALedgerError, StorageError
from brierbook.ledger.database import POOL, Database, Row

_OWNER_ONLY = 0o600
_ROWS_AT_ONCE = 250
_SETTINGS = (
    "synchronous = FULL",  # NORMAL can lose an acknowledged commit when the power fails.
    "fullfsync = ON",
    "cache_size = -262144",  # Up to 256 MB, which halves the cost of indexes in a large import.
    "wal_autocheckpoint = 8000",  # A group of forecasts touches 100 pages, mostly the same ones.
    "journal_size_limit = 67108864",
)


class SQLite(Database):
    GUARDS = Database.GUARDS | {"entries_replace", "texts_replace", "people_replace"}
    _BEGIN_READING = "BEGIN"
    _BEGIN_WRITING = _BEGIN_COUNTING = "BEGIN IMMEDIATE"

    def __init__(self, path: Path | None, patience: float = 10) -> None:
        """Without a path, it is a scratch database that vanishes when it is closed."""
        self.path, self.patience = path and path.absolute(), patience
        self.name = str(path or "a temporary database")
        pool = {"poolclass": QueuePool, **POOL} if path else {"poolclass": StaticPool}
        self.engine = create_engine("sqlite://", creator=self._connect, **pool)

    def exists(self) -> bool:
        return self.path is None or os.path.exists(self.path)  # noqa: PTH110 (never raises)

    @property
    def is_exposed(self) -> bool:
        readers = stat.S_IRGRP | stat.S_IROTH
        return os.name == "posix" and bool(self.path and self.path.stat().st_mode & readers)

    def prepare(self) -> None:
        if self.path is None:
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.exists():  # Closing a file drops the locks that this process has on it.
                self.path.touch(_OWNER_ONLY)
            self.path.chmod(_OWNER_ONLY)  # SQLite gives its side files the same mode.
        except OSError as error:
            raise StorageError(f"Cannot make {self.name}: {error.strerror}.") from error
        give_up = time.monotonic() + self.patience
        with self._explained(), closing(self._connect()) as connection:
            while True:
                try:
                    connection.execute("PRAGMA journal_mode = WAL")
                    return
                except sqlite3.OperationalError as error:
                    # This is the one statement for which SQLite does not wait by itself.
                    if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > give_up:
                        raise
                    time.sleep(0.01)

    def insert(self, connection: Connection, table: Table, rows: Sequence[Row]) -> None:
        # An error undoes the whole transaction, and FAIL spares a journal for each statement.
        insert = f'INSERT OR FAIL INTO "{table.name}" VALUES'
        marks = f"({', '.join('?' * len(table.columns))})"
        with closing(connection.connection.cursor()) as cursor:
            # Many rows in one statement take two thirds of the time of `executemany`.
            for start in range(0, len(rows), _ROWS_AT_ONCE):
                some = rows[start : start + _ROWS_AT_ONCE]
                values = ", ".join([marks] * len(some))
                cursor.execute(f"{insert} {values}", list(chain.from_iterable(some)))

    @contextmanager
    def loading(self, connection: Connection, tables: Sequence[Table]) -> Iterator[None]:
        """Do without their indexes and triggers meanwhile. No other connection ever sees that."""
        names = tuple(table.name for table in tables)
        aids = connection.exec_driver_sql(
            "SELECT type, name, sql FROM sqlite_master WHERE type != 'table' AND sql NOT NULL "
            f"AND tbl_name IN ({', '.join('?' * len(names))})",
            names,
        ).all()
        for kind, name, _ in aids:
            connection.exec_driver_sql(f'DROP {kind} "{name}"')
        yield  # An error undoes the transaction, and the dropping with it.
        for *_, statement in aids:
            connection.exec_driver_sql(statement)

    def scrub(self, tables: Sequence[Table]) -> None:
        with self._explained(), closing(self._connect()) as connection:
            connection.execute("VACUUM")
            busy, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if busy:
            raise self._locked()

    def triggers(self, connection: Connection) -> set[str]:
        names = connection.exec_driver_sql("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        return set(names.scalars())

    @contextmanager
    def _try_lock(self, name: str) -> Iterator[bool]:
        """An empty database beside the ledger is a lock that works on every system."""
        beside = f"{self.path}-{name}-lock" if self.path else ":memory:"
        with closing(sqlite3.connect(beside, 0)) as lock:
            with suppress(sqlite3.OperationalError):
                lock.execute("BEGIN EXCLUSIVE")
            yield lock.in_transaction

    def _connect(self) -> sqlite3.Connection:
        if self.path and self.path.is_dir():
            raise NotALedgerError(
                f"{self.name} is a folder, and a ledger is a file. If it is an export, "
                "`brierbook verify` checks it and `brierbook import` makes a ledger from it."
            )
        if self.path and self.exists() and self.path.stat().st_size == 1:
            raise self._foreign()  # SQLite would take it for an empty database, and overwrite it.
        address = f"{self.path.as_uri()}?mode=rw" if self.path else ""
        connection = sqlite3.connect(
            address, self.patience, isolation_level=None, check_same_thread=False, uri=True
        )
        try:
            for setting in _SETTINGS:
                connection.execute(f"PRAGMA {setting}")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def _explain(self, error: BaseException) -> BrierbookError:
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            return self._locked()
        if code in ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE"):
            return self._full()
        if code == "SQLITE_NOTADB":
            return self._foreign()
        if code.startswith("SQLITE_CORRUPT"):
            return NotALedgerError(f"{self.name} is damaged. Go back to a backup or an export.")
        return StorageError(f"Cannot use {self.name}: {error}. Nothing was changed.")

    def _foreign(self) -> NotALedgerError:
        return NotALedgerError(
            f"{self.name} is not a ledger, and was left as it is. "
            "To bring a table into a ledger, use `brierbook import`."
        )
