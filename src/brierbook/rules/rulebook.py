"""The fields of a rulebook and the values that each may take. `default.toml` explains them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeAlias


@dataclass(frozen=True, slots=True)
class Must:
    """A condition on a field, with the words that finish "it must be …"."""

    be: str
    holds: Callable[[Any], bool]


def between(low: int, high: int) -> Must:
    return Must(f"from {low:,} to {high:,}", lambda value: low <= value <= high)


Share: TypeAlias = Annotated[float, Must("above 0 and below 1", lambda value: 0 < value < 1)]
Floor: TypeAlias = Annotated[float, Must("from 1e-9 to 0.1", lambda value: 1e-9 <= value <= 0.1)]
Count: TypeAlias = Annotated[int, between(1, 1_000_000)]
Amount: TypeAlias = Annotated[float, between(0, 1_000_000)]
Word: TypeAlias = Annotated[str, Must("1 to 80 characters", lambda text: 0 < len(text) <= 80)]
RISING = Must("in rising order", lambda values: list(values) == sorted(set(values)))

Rule: TypeAlias = Literal["time", "last", "first", "mean"]
Missing: TypeAlias = Literal["omit", "impute"]
Method: TypeAlias = Literal["recency", "median", "geometric"]
TimedScore: TypeAlias = Literal["peer", "spot_peer", "baseline", "spot_baseline"]


@dataclass(frozen=True, slots=True)
class ForecastRules:
    rule: Literal["auto", Rule]
    log_floor: Floor


@dataclass(frozen=True, slots=True)
class MissingRules:
    policy: Missing
    limit: Annotated[float, between(0, 1)]
    within: str


@dataclass(frozen=True, slots=True)
class SampleRules:
    minimum: Annotated[int, between(2, 1_000_000)]
    provisional: Count
    full: Count


@dataclass(frozen=True, slots=True)
class IntervalRules:
    confidence: Annotated[float, Must("from 0.5 to 0.9999", lambda value: 0.5 <= value <= 0.9999)]
    method: Literal["beta", "bootstrap"]
    resamples: Count
    seed: Annotated[int, between(0, 2**32 - 1)]

    @property
    def tail(self) -> float:
        """The chance left out on each side of an interval."""
        return (1 - self.confidence) / 2


@dataclass(frozen=True, slots=True)
class CalibrationRules:
    bins: Annotated[int, between(1, 100)]


@dataclass(frozen=True, slots=True)
class HorizonRules:
    days: Annotated[tuple[Count, ...], RISING]


@dataclass(frozen=True, slots=True)
class RankingRules:
    penalty: Amount
    coverage_gap: Annotated[float, between(0, 1)]
    method: Literal["penalised", "forecastbench"]
    kinds: str


@dataclass(frozen=True, slots=True)
class VerdictRules:
    stakes: tuple[Share, ...]
    threshold: Annotated[float, between(2, 1_000_000)]


@dataclass(frozen=True, slots=True)
class NumericRules:
    density_floor: Floor
    tail_mass: Annotated[float, Must("from 0.001 to 0.4", lambda value: 0.001 <= value <= 0.4)]
    levels: Annotated[tuple[Share, ...], RISING]


@dataclass(frozen=True, slots=True)
class TimedRules:
    spot: Literal["question", "hidden", "share"]
    spot_share: Annotated[float, between(0, 1)]
    hidden_weighting: bool
    hidden_weight: Annotated[float, between(0, 1)]


@dataclass(frozen=True, slots=True)
class BoardRules:
    spot: bool
    opt_out: bool
    coverage_weighting: bool
    coverage_floor: Amount
    question_floor: Amount


@dataclass(frozen=True, slots=True)
class TournamentRules:
    score: TimedScore
    prize_pool: Annotated[float, between(0, 10**12)]
    minimum_prize: Annotated[float, between(0, 10**12)]


@dataclass(frozen=True, slots=True)
class MedalRules:
    gold: Share
    silver: Share
    bronze: Share
    forecasters_per_point: Count


@dataclass(frozen=True, slots=True)
class PeriodRules:
    years: Annotated[tuple[Annotated[int, between(1, 100)], ...], RISING]
    cycle_from: Count
    cycle_start: Count
    grace_days: Annotated[float, between(0, 365)]
    buffer_days: Annotated[float, between(0, 365)]


@dataclass(frozen=True, slots=True)
class Rulebook:
    name: Word
    version: Word
    forecasts: ForecastRules
    missing: MissingRules
    samples: Annotated[
        SampleRules,
        Must("such that provisional ≤ full", lambda samples: samples.provisional <= samples.full),
    ]
    intervals: IntervalRules
    calibration: CalibrationRules
    horizons: HorizonRules
    ranking: RankingRules
    verdict: VerdictRules
    numeric: NumericRules
    timed: TimedRules
    boards: BoardRules
    tournament: TournamentRules
    medals: Annotated[
        MedalRules,
        Must("such that gold ≤ silver ≤ bronze", lambda m: m.gold <= m.silver <= m.bronze),
    ]
    periods: PeriodRules

    @property
    def columns(self) -> tuple[str, ...]:
        """The further columns that a book should carry, where the input has them."""
        return tuple(filter(None, (self.missing.within, self.ranking.kinds)))
