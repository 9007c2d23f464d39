"""The tables of the log itself. Each feature adds its own, made with `derived`."""

from typing import Any

from sqlalchemy import BigInteger, Column, Integer, LargeBinary, MetaData, Table, Text
from sqlalchemy.schema import SchemaItem

metadata = MetaData()

# In SQLite only INTEGER makes a primary key the row's own address, which saves an index.
Position = BigInteger().with_variant(Integer(), "sqlite")


def position() -> Column[Any]:
    return Column("position", Position, primary_key=True, autoincrement=False)


def derived(name: str, *items: SchemaItem) -> Table:
    """Declare a table that holds nothing but what can be rebuilt from the log."""
    return Table(name, metadata, *items, info={"derived": True})


def derived_tables() -> list[Table]:
    return [table for table in metadata.sorted_tables if table.info.get("derived")]


# The canonical bytes that were hashed. A value is null only in the replay of a public export.
entries = Table(
    "entries", metadata, position(), Column("leaf", Text, nullable=False), Column("value", Text)
)

# Apart from the entries, since a text can be erased.
texts = Table(
    "texts",
    metadata,
    position(),
    Column("field", Text, primary_key=True),
    Column("salt", Text, nullable=False),
    Column("text", Text, nullable=False),
)

# One row, replaced in each transaction that appends.
head = Table(
    "head",
    metadata,
    Column("checkpoint", Text, nullable=False),
    Column("peaks", LargeBinary, nullable=False),
    Column("recorded_at", BigInteger, nullable=False),
)

# What belongs to this copy of the ledger and is never exported, such as its signing key.
secrets = Table(
    "secrets",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

nodes = derived(
    "nodes",
    Column("id", Position, primary_key=True, autoincrement=False),
    Column("hash", LargeBinary, nullable=False),
)

private_entries = derived("private_entries", position())
