"""Which part of a ledger is scored: a tournament, a cohort, one person, one question."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from brierbook.arena.values import Mark

Entrants: TypeAlias = Literal["people", "agents", "all"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Scope:
    questions: frozenset[int] | None = None
    asked_by: int | None = None
    """Questions after this position are left out."""
    domain: str | None = None
    since: int | None = None
    """Questions that ended before this time are left out."""
    forecasters: frozenset[int] | None = None
    barred: frozenset[int] = frozenset()
    having: Mark = Mark.NONE
    without: Mark = Mark.NONE
    """The marks that a forecast must have, and those that it must not."""
    entrants: Entrants = "all"
    """Who is in the pool. The rest are scored against it."""
    every_agent: bool = False
    """Otherwise only an operator's first agent among those that took part is in the pool."""
    backtests: bool = False
    """Score those, in the place of the forecasts."""


EVERYTHING = Scope()
