"""A ledger in a PostgreSQL database, which several servers can share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Table, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from brierbook.errors import BrierbookError, StorageError, UsageError
from brierbook.ledger.database import POOL, Database, Row

_LOCK_TIMED_OUT, _DISK_FULL, _READ_ONLY = "55P03", "53100", "25006"
_KEEPALIVE = {"keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3}
_UNANSWERED = 25_000
"""Each side gives up on the other after 25 seconds of silence, which frees the write lock."""


class Postgres(Database):
    _BEGIN_READING = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY"
    # A writer must see what the one before it committed while it waited for the lock. A frozen
    # process still answers keepalives, so its time with the lock has a limit of its own.
    _BEGIN_WRITING = (
        "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; "
        "SET LOCAL idle_in_transaction_session_timeout = '5min'; "
        "SELECT pg_advisory_xact_lock(hashtext('brierbook'), hashtext(current_schema()))"
    )
    _BEGIN_COUNTING = (
        "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET LOCAL synchronous_commit = off"
    )

    def __init__(self, address: str, patience: float = 10) -> None:
        try:
            url = make_url(address)
            self.name = url.set(query={}).render_as_string(hide_password=True)
            self.engine = create_engine(
                url.set(drivername="postgresql+psycopg"),
                connect_args={"client_encoding": "utf8", "connect_timeout": 10}
                | {"tcp_user_timeout": _UNANSWERED, **_KEEPALIVE},
                pool_pre_ping=True,
                **POOL,
            )
        except (ArgumentError, ValueError):
            raise UsageError("Write the URL like postgresql://USER@HOST:5432/DATABASE.") from None
        except ImportError:
            raise UsageError(
                'PostgreSQL needs its driver. Install Brierbook with pip install ".[postgres]".'
            ) from None
        self.patience = patience
        event.listen(self.engine, "connect", self._configure)

    def time(self, connection: Connection) -> datetime:
        return connection.exec_driver_sql("SELECT clock_timestamp()").scalar_one()  # type: ignore[no-any-return]

    def prepare(self) -> None:
        """Do nothing: a new table is readable only by the role that made it."""

    def insert(self, connection: Connection, table: Table, rows: Sequence[Row]) -> None:
        driver: Any = connection.connection.driver_connection
        with driver.cursor() as cursor, cursor.copy(f'COPY "{table.name}" FROM STDIN') as copy:
            for row in rows:
                copy.write_row(row)

    def scrub(self, tables: Sequence[Table]) -> None:
        with self._explained(), self.engine.connect() as connection:
            outside = connection.execution_options(isolation_level="AUTOCOMMIT")
            outside.exec_driver_sql(f"VACUUM FULL {', '.join(table.name for table in tables)}")

    def triggers(self, connection: Connection) -> set[str]:
        names = connection.exec_driver_sql(
            "SELECT tgname FROM pg_trigger WHERE tgenabled != 'D' AND pg_table_is_visible(tgrelid)"
        )
        return set(names.scalars())

    @contextmanager
    def _try_lock(self, name: str) -> Iterator[bool]:
        lock = "SELECT pg_try_advisory_lock(hashtext(%s), hashtext(current_schema()))"
        with self.engine.connect() as connection:
            try:
                outside = connection.execution_options(isolation_level="AUTOCOMMIT")
                yield outside.exec_driver_sql(lock, (name,)).scalar_one()
            finally:
                connection.invalidate()  # The lock ends with the connection.

    def _configure(self, driver: Any, _: object) -> None:
        driver.execute(f"SET lock_timeout = {max(int(self.patience * 1000), 1)}")
        driver.execute("SET jit = off")  # Compiling a query takes longer than ours do.
        for name, value in {"user_timeout": _UNANSWERED, **_KEEPALIVE}.items():
            driver.execute(f"SET tcp_{name} = {value}")
        # An acknowledged entry must outlive a crash, but a stricter setting is left alone.
        driver.execute(
            "SELECT set_config('synchronous_commit', 'on', false) "
            "WHERE current_setting('synchronous_commit') = 'off'"
        )
        driver.commit()

    def _explain(self, error: BaseException) -> BrierbookError:
        state = getattr(error, "sqlstate", None)
        if state == _LOCK_TIMED_OUT:
            return self._locked()
        if state == _DISK_FULL:
            return self._full()
        if state == _READ_ONLY:
            self.engine.dispose()  # A session stays read-only after the database no longer is.
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        return StorageError(f"Cannot use {self.name}: {reason}.")
