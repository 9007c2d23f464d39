"""What a ledger needs from SQLite or PostgreSQL."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from typing import Any, TypeAlias

from sqlalchemy import Connection, Engine, Table
from sqlalchemy.exc import DBAPIError

from brierbook.errors import BrierbookError, ConflictError, DiskFullError, LockedError

Row: TypeAlias = Sequence[Any]
POOL: dict[str, Any] = {"pool_size": 5, "max_overflow": -1}
"""A server limits its threads instead, so that none can wait for a connection that it holds."""


class Database(ABC):
    name: str
    """For messages. It holds no password."""
    engine: Engine
    patience: float
    """How many seconds a writer waits for another."""
    GUARDS = frozenset(
        ["entries_update", "entries_delete", "texts_update", "texts_delete", "people_update"]
    )
    """The triggers that keep the log, and an account's kind, from being changed."""
    _BEGIN_READING: str
    _BEGIN_WRITING: str
    _BEGIN_COUNTING: str

    def transaction(self, *, write: bool) -> AbstractContextManager[Connection]:
        """Read one unchanging state or, as the only writer, change all or nothing."""
        return self._begun(self._BEGIN_WRITING if write else self._BEGIN_READING)

    def counting(self) -> AbstractContextManager[Connection]:
        """Add to counts beside the log, without waiting for its writer if that can be helped."""
        return self._begun(self._BEGIN_COUNTING)

    def time(self, connection: Connection) -> datetime | None:
        """Read its clock, if it may be on another computer."""
        return None

    @contextmanager
    def savepoint(self, connection: Connection) -> Iterator[Callable[[], None]]:
        """Give a way to undo part of a transaction. An error in the block undoes it too.

        If that fails, the driver's error is left as it is, since the transaction is lost.
        """
        driver: Any = connection.connection.driver_connection
        driver.execute("SAVEPOINT part")
        try:
            with self._explained():
                yield lambda: driver.execute("ROLLBACK TO part")
        except Exception:
            driver.execute("ROLLBACK TO part")
            raise
        finally:
            driver.execute("RELEASE part")

    def is_fault(self, error: BaseException) -> bool:
        """Tell whether an error is the driver's own, which nothing has explained yet."""
        return isinstance(error, DBAPIError | self.engine.dialect.loaded_dbapi.Error)

    @contextmanager
    def loading(self, connection: Connection, tables: Sequence[Table]) -> Iterator[None]:
        """Take more rows than some tables have, in a block that does nothing but insert."""
        yield

    def close(self) -> None:
        self.engine.dispose()

    def exists(self) -> bool:
        return True

    @property
    def is_exposed(self) -> bool:
        """Others on this computer may read it, and so the signing key in it."""
        return False

    @contextmanager
    def alone(self, name: str) -> Iterator[None]:
        """Refuse to run what another process is running. A process that dies lets go at once."""
        with self._explained(), self._try_lock(name) as is_ours:
            if not is_ours:
                raise ConflictError(
                    f"Another run of the {name} is under way. Try again when it has finished."
                )
            yield

    @abstractmethod
    def _try_lock(self, name: str) -> AbstractContextManager[bool]: ...

    @abstractmethod
    def prepare(self) -> None:
        """Get a database that has no tables ready to hold a ledger."""

    @abstractmethod
    def insert(self, connection: Connection, table: Table, rows: Sequence[Row]) -> None:
        """Insert whole rows, at the speed of the driver."""

    @abstractmethod
    def scrub(self, tables: Sequence[Table]) -> None:
        """Overwrite what deleted rows have left on the disk."""

    @abstractmethod
    def triggers(self, connection: Connection) -> set[str]:
        """Return the names of the triggers that are in force."""

    @abstractmethod
    def _explain(self, error: BaseException) -> BrierbookError: ...

    @contextmanager
    def _begun(self, how: str) -> Iterator[Connection]:
        with self._explained(), self.engine.begin() as connection:
            connection.exec_driver_sql(how)
            yield connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, self.engine.dialect.loaded_dbapi.Error) as error:
            raise self._explain(getattr(error, "orig", error)) from error

    def _locked(self) -> LockedError:
        return LockedError(
            f"{self.name} is locked: another program has been writing to it for "
            f"{self.patience:g} seconds. Nothing was changed. Try again when it has finished."
        )

    def _full(self) -> DiskFullError:
        return DiskFullError(
            f"There is no room to write to {self.name}: the disk is full, or a size limit was "
            "reached. Nothing was changed. Free some space and try again."
        )
