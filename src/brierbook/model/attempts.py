"""What the resolver tried and found. The field names are those of the JSON output."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal, TypeAlias

from brierbook.model.criteria import ServiceName
from brierbook.model.figures import Estimate
from brierbook.model.provenance import Provenance

Confidence: TypeAlias = Literal["low", "medium", "high"]
Result: TypeAlias = Literal["proposed", "not_yet", "skipped", "failed"]
GateName: TypeAlias = Literal[
    "unread", "undated", "stale", "instructs", "unquoted", "unrelated", "hearsay", "unclear"
]


@dataclass(frozen=True, slots=True, kw_only=True)
class Exhibit:
    """A reply of a service, or a page."""

    link: str
    sha256: str | None = None
    published: date | None = None
    excerpt: str | None = None
    """A page's own words, or the numbers that mattered, where the service's terms allow."""
    says: Literal["yes", "no"] | None = None
    stopped_by: GateName | None = None
    """Why it does not count."""


@dataclass(frozen=True, slots=True)
class Conclusion:
    """What the resolver concludes about one question."""

    result: Result
    note: str
    evidence: Sequence[Exhibit] = ()
    outcome: str | None = None
    known_on: date | None = None
    confidence: Confidence | None = None
    reply: bytes | None = None
    """What the service sent, where it may be kept."""
    provenance: Sequence[Provenance] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Attempt:
    position: int | None
    """`None` in a dry run."""
    question: str
    service: ServiceName
    at: datetime
    result: Result
    outcome: str | None
    confidence: Confidence | None
    note: str
    evidence: Sequence[Exhibit]
    model: str | None
    """The language model whose verdicts these are."""
    proposal: int | None
    automatic: bool
    """A standing policy approved it at once."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Priced:
    question: str
    market: str
    probability: float | None
    note: str
    failed: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class ResolverRun:
    dry_run: bool
    attempts: Sequence[Attempt]
    prices: Sequence[Priced]
    not_due: int
    waiting: int
    """Questions with a criterion that were not tried: too early, and waiting for a reviewer."""
    calls: int
    tokens: int
    """What a language model took."""


@dataclass(frozen=True, slots=True)
class StandingPolicy:
    position: int
    approver: str
    since: datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Ways:
    """How many outcomes came about in each way."""

    automatic: int
    reviewed: int
    """The resolver proposed it, and a person approved."""
    manual: int
    imported: int


@dataclass(frozen=True, slots=True, kw_only=True)
class ResolutionMetrics(Ways):
    resolved: int
    """All four ways together, annulments included."""
    automatic_rate: Estimate | None
    """Among those that were not imported."""
    overdue: int
    with_criterion: int
    by_outcome: Mapping[str, Ways]
    """For yes, no, other and annulled."""
    attempts: Mapping[str, Mapping[str, int]]
    """By service, and then by result."""
    waiting: int
    rejected: int
    overturned: int
    """Of the resolver's proposals. The last were approved, and later amended."""
    policy: StandingPolicy | None
