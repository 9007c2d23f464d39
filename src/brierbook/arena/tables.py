"""The tables of facts. A row is never changed by a later entry, except where a comment says so."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, LargeBinary, Table, Text

from brierbook.arena.cuts import provenance
from brierbook.ledger.schema import Position, derived, position

NEVER = 2**62

questions = derived(
    "questions",
    *provenance(),
    Column("type", Text, nullable=False),
    Column("author", Position),
    Column("opens_at", BigInteger),
    Column("closes_at", BigInteger),
    Column("closes_on", Text),
    Column("spot_at", BigInteger),
    Column("hidden_until", BigInteger),
    Column("blind", Boolean, nullable=False),
    Column("weight", Double, nullable=False),
    Column("cluster", Position, nullable=False),
    Column("options", Integer, nullable=False),
    Column("range_min", Double),
    Column("range_max", Double),
    Column("zero_point", Double),
    Column("open_lower", Boolean, nullable=False),
    Column("open_upper", Boolean, nullable=False),
    Column("buckets", Integer, nullable=False),
    # The last moment at which its forecasts are hidden. A revision or an outcome may move it.
    Column("reveals_at", BigInteger, index=True),
    # The retraction that took it away with its import.
    Column("retracted_by", Position),
)

revisions = derived(
    "revisions",
    *provenance(),
    Column("question", Position, nullable=False, index=True),
    Column("closes_at", BigInteger),
    Column("closes_on", Text),
)


def _of_forecasts(name: str) -> Table:
    return derived(
        name,
        *provenance(),
        Column("question", Position, nullable=False),
        Column("forecaster", Position, nullable=False, index=True),
        Column("made_at", BigInteger),
        Column("marks", Integer, nullable=False),
        # As in the entry, since SQLite rounds a number that it writes out.
        Column("probability", Text),
        Column("numbers", LargeBinary),
        Index(f"ix_{name}_question", "question", "forecaster"),
    )


forecasts, backtests = _of_forecasts("forecasts"), _of_forecasts("backtests")

withdrawals = derived(
    "withdrawals",
    *provenance(),
    Column("question", Position, nullable=False, index=True),
    Column("forecast", Position, nullable=False),
    Column("ends_at", BigInteger, nullable=False),
)

# Resolutions, corrections, annulments and reopenings. A question's last row is its state.
outcomes = derived(
    "outcomes",
    *provenance(),
    Column("question", Position, nullable=False, index=True),
    Column("outcome", Double),
    Column("annulled", Boolean, nullable=False),
    Column("known_at", BigInteger),
    Column("approved_by", Position),
)

proposals = derived(
    "proposals",
    *provenance(),
    Column("question", Position, index=True),
    # The entry that approved, rejected or overtook it.
    Column("settled_by", Position, index=True),
)

rejections = derived("rejections", *provenance(), Column("question", Position, index=True))

reveals = derived(
    "reveals",
    *provenance(),
    Column("question", Position, nullable=False, index=True),
    Column("forecaster", Position, nullable=False),
)

rulebooks = derived("rulebooks", *provenance())

finals = derived("finals", *provenance(), Column("name", Text, nullable=False))

releases = derived("releases", position(), Column("name", Text, nullable=False))

imports = derived("imports", position())

resets = derived("resets", position())

settings = derived("settings", position())
