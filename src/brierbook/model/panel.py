"""What the panel read, said and changed. The field names are those of the JSON output."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from hashlib import sha256
from typing import Literal, TypeAlias

from brierbook.model.attempts import Confidence
from brierbook.model.feedback import Weight
from brierbook.model.figures import CalibrationBin, Estimate
from brierbook.model.intake import Note

Purpose: TypeAlias = Literal["forecast", "update", "storyline", "draft"]
Part: TypeAlias = Literal["analyst", "skeptic", "arbiter"]
Stance: TypeAlias = Literal["commit", "hedge", "doubt"]
LinkType: TypeAlias = Literal["causes", "amplifies", "enables", "triggers"]
ShadowMode: TypeAlias = Literal["cascade", "persona"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Clipping:
    """One dated piece of evidence."""

    published: date
    title: str
    excerpt: str
    link: str | None

    @property
    def digest(self) -> str:
        """The same headline under another address is no news."""
        words = " ".join((self.title or self.excerpt).casefold().split())
        return sha256(words.encode(errors="replace")).hexdigest()


@dataclass(frozen=True, slots=True, kw_only=True)
class Shadow:
    """What the interference model would have said. It is never the forecast."""

    mode: ShadowMode
    classical: float
    quantum: float
    experimental: bool = True


@dataclass(frozen=True, slots=True, kw_only=True)
class Update:
    """One point in the history of a forecast."""

    position: int
    at: datetime | None
    kind: Literal["forecast", "evidence", "cascade", "withdrawal"]
    probability: float | None
    prior: float | None = None
    likelihood_ratio: float | None = None
    confidence: Confidence | None = None
    trigger: str | None = None
    """What brought it about or, for a plain forecast, its reasoning."""
    shadow: Shadow | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Opinion:
    analyst: str
    probability: float | None
    weight: float | None
    reasoning: str | None
    failure: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class MergedPair:
    analysts: Sequence[str]
    probability: float
    spread: float
    shadow: Shadow


@dataclass(frozen=True, slots=True, kw_only=True)
class Deliberation:
    """How the panel came to its latest forecast from scratch."""

    at: datetime
    evidence: Sequence[Clipping]
    opinions: Sequence[Opinion]
    pairs: Sequence[MergedPair]
    weighted_mean: float
    challenge: str | None
    soundness: int | None
    """The skeptic's mark for the analysts' case, from 0 to 100."""
    purity: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class ForecastHistory:
    question: str
    question_position: int
    title: str
    forecaster: str
    outcome: str | None
    updates: Sequence[Update]
    """The oldest first."""
    deliberation: Deliberation | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Development:
    position: int
    at: datetime
    by: str
    evidence: str | None
    ratios: Sequence[float] | None
    """`None` for the first, which only states the weights."""
    weights: Sequence[float]
    purity: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Storyline:
    position: int
    title: str
    interpretations: Sequence[str]
    weights: Sequence[float]
    purity: float
    stance: Stance
    questions: Sequence[int]
    developments: Sequence[Development]


@dataclass(frozen=True, slots=True, kw_only=True)
class QuestionLink:
    position: int
    cause: int
    effect: int
    type: LinkType
    strength: float
    shift: float
    """What the cause's going from 0 to 1 adds to the effect's probability, at full strength."""


@dataclass(frozen=True, slots=True, kw_only=True)
class DraftedQuestion:
    """A question that the panel drafted, and that waits for an author."""

    position: int
    title: str
    criteria: str
    source: str
    domain: str
    closes_on: date
    analyst: str
    soundness: int | None
    objection: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Ruling:
    question: str
    probability: float | None
    prior: float | None = None
    note: str = ""
    hidden: bool = False
    """There is a forecast, but the question is blind."""

    @property
    def is_made(self) -> bool:
        return self.hidden or self.probability is not None


@dataclass(frozen=True, slots=True, kw_only=True)
class PanelRun:
    rulings: Sequence[Ruling]
    storylines: int
    drafts: int
    failures: int
    """Steps that got no usable reply. Each is in the log."""
    calls: int
    tokens: int
    cost: float | None
    """At the price in the panel's file, if it has one."""
    stopped: str | None
    """Why it ended early. The same command goes on from there."""
    notes: Sequence[Note]


@dataclass(frozen=True, slots=True, kw_only=True)
class Accuracy:
    name: str | None
    n: int
    brier: Estimate | None
    recent: float | None = None
    """An analyst's Brier score over the last 30 days."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ShadowScore:
    """Brier scores of the experimental shadow and of the real probability, on the same cases."""

    mode: ShadowMode
    n: int
    classical: float
    quantum: float
    difference: Estimate
    """Above 0, the shadow did worse."""


@dataclass(frozen=True, slots=True, kw_only=True)
class PanelMetrics:
    forecaster: str | None
    """The arbiter, whose forecasts are the panel's."""
    total: int
    resolved: int
    brier: Estimate | None
    by_sector: Sequence[Accuracy]
    by_agent: Sequence[Accuracy]
    weights: Sequence[Weight]
    """Among the analysts."""
    calibration: Sequence[CalibrationBin]
    shadows: Sequence[ShadowScore]
    failures: Mapping[str, int]
