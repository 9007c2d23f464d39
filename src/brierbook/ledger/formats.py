"""Which format a ledger has, and how it is made, upgraded and copied."""

import logging
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Connection, MetaData, inspect, select

from brierbook.errors import ConflictError, NewerFormatError, NotALedgerError
from brierbook.ledger.database import Database
from brierbook.ledger.locations import data_folder
from brierbook.ledger.sqlite import SQLite

FORMAT = 3
"""The number of the last migration."""
VERSION_TABLE = "brierbook_format"
MIGRATIONS = Path(__file__).parent / "migrations"
_BATCH = 20_000


def format_of(database: Database, connection: Connection) -> int:
    """Return a ledger's format, or 0 for a database without tables."""
    tables = inspect(connection).get_table_names()
    if tables and VERSION_TABLE not in tables:
        raise _foreign(database)
    return require_known(database, connection) if tables else 0


def require_known(database: Database, connection: Connection) -> int:
    """Return the format of what is known to be a ledger, unless it is newer than ours."""
    found = str(connection.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}").scalar())
    if not found.isdecimal():
        raise _foreign(database)
    if int(found) > FORMAT:
        raise NewerFormatError(
            f"{database.name} has format {found}, and this Brierbook reads up to {FORMAT}. "
            "It was left as it is. Upgrade Brierbook."
        )
    return int(found)


def migrate(connection: Connection, to: int) -> None:
    """Run the migrations up to a format, inside the caller's transaction."""
    from alembic.command import upgrade
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    upgrade(config, str(to))


def upgrade(database: Database) -> None:
    """Bring a ledger up to date, all or nothing, after saving it as it was."""
    with database.transaction(write=True) as connection:
        if (found := format_of(database, connection)) == FORMAT:
            return  # Another process was quicker.
        path = database.path if isinstance(database, SQLite) else None
        path = path or data_folder() / "postgresql"
        when = f"{datetime.now(UTC):%Y%m%dT%H%M%S}"
        saved = SQLite(path.with_name(f"{path.name}.format-{found}.{when}.db"))
        copy(database, connection, saved)
        migrate(connection, FORMAT)
    told = "Upgraded %s from format %d to %d. As it was, it is in %s."
    logging.getLogger("brierbook").warning(told, database.name, found, FORMAT, saved.name)


def copy(source: Database, reading: Connection, target: Database) -> None:
    """Copy every table as one transaction sees it, so that writes meanwhile do no harm."""
    found, tables = format_of(source, reading), MetaData()
    try:
        if target.exists():
            with target.transaction(write=False) as writing:
                _require_empty(target, writing)
        target.prepare()
        with target.transaction(write=True) as writing:
            _require_empty(target, writing)
            migrate(writing, found)
            # The tables are the target's own, since the format may be older than our schema.
            tables.reflect(writing, only=lambda name, _: name != VERSION_TABLE)
            for table in tables.sorted_tables:
                rows = reading.execute(select(table).execution_options(yield_per=_BATCH))
                for batch in rows.partitions():
                    target.insert(writing, table, list(map(tuple, batch)))
    finally:
        target.close()


def _require_empty(database: Database, connection: Connection) -> None:
    if format_of(database, connection):
        raise ConflictError(f"{database.name} is a ledger already. Name a new place for the copy.")


def _foreign(database: Database) -> NotALedgerError:
    return NotALedgerError(
        f"{database.name} is a database of something else, and was left as it is."
    )
