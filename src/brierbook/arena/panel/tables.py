"""The tables of the panel, of updates, and of what ties questions together."""

from sqlalchemy import Boolean, Column, Text

from brierbook.arena.cuts import provenance
from brierbook.ledger.schema import Position, derived, position

briefings = derived(
    "briefings",
    position(),
    Column("purpose", Text, nullable=False),
    Column("subject", Position, index=True),  # A question or a storyline.
)

steps = derived(
    "steps",
    position(),
    Column("briefing", Position, nullable=False, index=True),
    Column("part", Text, nullable=False),
    Column("forecaster", Position, nullable=False),
    Column("failed", Boolean, nullable=False),
)

updates = derived(
    "updates",
    *provenance(),
    Column("question", Position, nullable=False, index=True),
    Column("forecaster", Position, nullable=False),
    Column("has_shadow", Boolean, nullable=False),
)

# A storyline's own entry is its first row.
developments = derived(
    "developments", position(), Column("storyline", Position, nullable=False, index=True)
)

# A question's last row holds, and has no storyline if it was taken out.
ties = derived(
    "ties",
    *provenance(),
    Column("question", Position, nullable=False, index=True),
    Column("storyline", Position),
)

# The last row of a cause and an effect holds.
links = derived(
    "links",
    position(),
    Column("cause", Position, nullable=False),
    Column("effect", Position, nullable=False),
)

suggestions = derived(
    "suggestions", position(), Column("vetted_by", Position), Column("settled_by", Position)
)
