"""The tables of a site, which belong to this copy of the ledger."""

from sqlalchemy import BigInteger, Boolean, Column, Integer, LargeBinary, Table, Text

from brierbook.ledger.schema import Position, metadata

accounts = Table(
    "accounts",
    metadata,
    Column("forecaster", Position, primary_key=True, autoincrement=False),
    Column("password", Text),
    Column("subject", Text, index=True),  # At the identity provider.
    Column("email", Text),
    Column("timezone", Text),
    Column("suspended", Boolean, nullable=False),
)

tickets = Table(
    "tokens",
    metadata,
    Column("hash", LargeBinary, primary_key=True),
    Column("purpose", Text, nullable=False),
    Column("forecaster", Position, nullable=False, index=True),
    Column("tournament", Position),
    Column("roles", Text, nullable=False),
    Column("expires_at", BigInteger, nullable=False),
)

credentials = Table(
    "credentials",
    metadata,
    Column("hash", LargeBinary, primary_key=True),
    Column("id", Text, nullable=False, index=True),
    Column("forecaster", Position, nullable=False, index=True),
    Column("label", Text),
    Column("scopes", Text, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Column("expires_at", BigInteger),
    Column("revoked_at", BigInteger),
)

replays = Table(
    "replays",
    metadata,
    Column("key", LargeBinary, primary_key=True),
    Column("request", LargeBinary, nullable=False),  # Its hash.
    Column("made_at", BigInteger, nullable=False, index=True),
    Column("reply", LargeBinary),
)

attempts = Table(
    "attempts",
    metadata,
    Column("key", LargeBinary, primary_key=True),
    Column("since", BigInteger, nullable=False),
    Column("number", Integer, nullable=False),
)

preferences = Table(
    "preferences",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

jobs = Table(
    "jobs",
    metadata,
    Column("name", Text, primary_key=True),
    Column("turn", BigInteger, nullable=False),
    Column("claimed_at", BigInteger, nullable=False),
    Column("done", Boolean, nullable=False),
    Column("problem", Text),
)

checkpoints = Table(
    "checkpoints",
    metadata,
    Column("size", BigInteger, primary_key=True, autoincrement=False),
    Column("checkpoint", Text, nullable=False),
    Column("signed_at", BigInteger, nullable=False),
)
