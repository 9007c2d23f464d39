"""The resolver's tables."""

from sqlalchemy import Boolean, Column, Text

from brierbook.arena.cuts import provenance
from brierbook.ledger.schema import Position, derived, position

# Criteria, markets and marks of crisis. A question's last row of each kind holds.
resolver_terms = derived(
    "resolver_terms",
    *provenance(),
    Column("question", Position, nullable=False, index=True),
    Column("kind", Text, nullable=False),
)

resolver_attempts = derived(
    "resolver_attempts",
    *provenance(),
    Column("question", Position, nullable=False, index=True),
    Column("service", Text, nullable=False),
    Column("result", Text, nullable=False),
    # The entries that followed from it.
    Column("proposal", Position, index=True),
    Column("approval", Position, index=True),
    Column("automatic", Boolean, nullable=False),
)

resolver_policies = derived("resolver_policies", position(), Column("approver", Position))
