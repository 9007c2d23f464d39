"""All of a ledger's public claims, with the rulebook that they are read by."""

from collections.abc import Mapping
from dataclasses import dataclass

from brierbook.model.dossiers import Correction, Coverage, Registered, Speaker, Statement
from brierbook.rules.claims.rulebook import ClaimRulebook


@dataclass(frozen=True, slots=True, kw_only=True)
class Dossier:
    position: int
    rulebook: ClaimRulebook
    speakers: Mapping[str, Speaker]
    """By name."""
    events: Mapping[str, Registered]
    """By key."""
    statements: Mapping[int, Statement]
    """By position."""
    coverage: tuple[Coverage, ...]
    corrections: tuple[Correction, ...]
