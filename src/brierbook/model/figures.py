"""The figures that scoring gives. Their field names are those of the JSON output."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

BoardName: TypeAlias = Literal[
    "baseline", "peer", "peer-legacy", "tournament", "relative", "writing"
]
AnyBoard: TypeAlias = Literal[BoardName, "comments"]
"""Only a site has comments."""
Medal: TypeAlias = Literal["gold", "silver", "bronze"]


@dataclass(frozen=True, slots=True)
class Estimate:
    """A value with its interval, which is `None` where there is too little data for one."""

    value: float
    low: float | None
    high: float | None


@dataclass(frozen=True, slots=True)
class Rank:
    """A position among `of` forecasters, with the best and worst that the data allow."""

    position: int
    best: int
    worst: int
    of: int
    league: int
    """Forecasters are ranked within a league: those connected by shared questions."""


@dataclass(frozen=True, slots=True)
class CalibrationBin:
    """How often things happened when the forecast was between `from_` and `to`."""

    from_: float
    to: float
    n: int
    forecast: float
    observed: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Decomposition:
    """On yes/no questions, Brier = miscalibration − discrimination + uncertainty."""

    miscalibration: float
    discrimination: float
    uncertainty: float


@dataclass(frozen=True, slots=True)
class ReferenceSkill:
    """1 − Brier / the reference's Brier, over the `n` clusters that both answered."""

    name: str
    n: int
    skill: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Scorecard:
    """One forecaster's record. `n` counts clusters, and `questions` the questions in them.

    Both count what has a Brier score or, for someone who has none, the numeric questions.
    """

    name: str
    consensus: bool = False
    """It is the pool's consensus, scored as if it were a forecaster."""
    n: int = 0
    questions: int = 0
    tier: Literal["few", "provisional", "full"] = "few"
    overdue: int = 0
    """Their questions past the close with no outcome. Resolving selectively flatters."""
    erased: int = 0
    """Their scored questions whose wording has been erased from the ledger."""
    brier: Estimate | None = None
    log_loss: float | None = None
    floored: int = 0
    """How many forecasts gave the outcome less than the log score's floor."""
    skill: float | None = None
    even_odds: float | None = None
    """The Brier score of giving every outcome the same chance on the same questions."""
    hit_rate: Estimate | None = None
    coverage: float | None = None
    adjusted: Estimate | None = None
    brier_index: Estimate | None = None
    """Under ForecastBench's rules: 100 × (1 − √adjusted). Higher is better."""
    imputed: int = 0
    """How many of the questions were left out, and counted as even odds."""
    rank: Rank | None = None
    reference: ReferenceSkill | None = None
    calibration: tuple[CalibrationBin, ...] = ()
    decomposition: Decomposition | None = None
    numeric_n: int = 0
    """The clusters of numeric, discrete and date questions behind the figures below."""
    wis: float | None = None
    crps: float | None = None
    interval_coverage: Mapping[str, float] | None = None
    """How often each central interval held the outcome, by its nominal share, such as "0.9"."""
    relative_wis: Estimate | None = None
    wis_rank: Rank | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Standing:
    """One line of a board. `coverage` is the sum over its `questions`."""

    name: str
    consensus: bool
    rank: int | None
    """`None` for someone outside the pool."""
    score: Estimate
    questions: int
    coverage: float | None
    take: float | None
    prize_share: float | None
    prize: float | None
    medal: Medal | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Board:
    """Standings, the best first. On every board a higher score is better."""

    name: AnyBoard
    standings: tuple[Standing, ...]


@dataclass(frozen=True, slots=True)
class Cell:
    """The Brier score in one domain at one horizon."""

    domain: str | None
    horizon: str | None
    n: int
    brier: Estimate | None


@dataclass(frozen=True, slots=True)
class Crowd:
    """What some forecasters believe now."""

    forecasters: int
    values: tuple[float | None, ...]
    """The probability of yes or of each option, or else seven quantiles from 5% to 95%.

    An operator and their agents are one voice: this is the consensus of each voice's consensus.
    """
    operators: int
    """The number of voices."""
    unpooled: tuple[float | None, ...] | None
    """With a voice for each forecaster. A reveal leaves it out."""

    @property
    def apart(self) -> "Crowd":
        """The same crowd, with a voice for each forecaster."""
        return Crowd(self.forecasters, self.unpooled or (), self.forecasters, self.unpooled)


@dataclass(frozen=True, slots=True, kw_only=True)
class Herding:
    """What people did after they were shown the crowd."""

    pairs: int
    revised: int
    toward: int
    shift: Estimate | None
    """The share of the way to the crowd that they moved: 0 is none, and 1 is all."""
    n: int
    """The resolved questions behind `gain`."""
    gain: Estimate | None
    """Brier score before, less Brier score after. Above 0, moving helped."""


@dataclass(frozen=True, slots=True)
class Group:
    """The scorecards of the forecasts that share the values in `by`."""

    by: Mapping[str, str | None]
    forecasters: tuple[Scorecard, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class QuestionCounts:
    """What became of the questions that have forecasts."""

    scored: int
    early: int
    """Of those scored, how many resolved before a scheduled close that is still to come."""
    waiting: int
    """Resolved, and left out until their scheduled close."""
    open: int
    annulled: int
    other_periods: int


@dataclass(frozen=True, repr=False, kw_only=True)
class HeadToHead:
    """Two forecasters on the clusters that both answered. A negative difference favours `a`."""

    a: str
    b: str
    n: int
    questions: int
    brier_a: float | None
    brier_b: float | None
    difference: Estimate | None
    wins: int
    ties: int
    losses: int
    due: int
    """The clusters that the verdict rests on: those past their scheduled close."""
    evidence: float
    """The most that the test's E has reached for `evidence_for`: the winner, or the one ahead."""
    evidence_for: str | None
    verdict: str | None
    more_needed: int | None
    """About how many more clusters a verdict would take if the gap stayed as it is."""
