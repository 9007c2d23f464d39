"""What a record says about the next forecast. The field names are those of the JSON output."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, TypeAlias

from brierbook.model.intake import Note

Direction: TypeAlias = Literal["improving", "stable", "degrading"]
Bias: TypeAlias = Literal["overestimates", "underestimates"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Weight:
    forecaster: str
    domain: str | None
    n: int
    """Clusters that were resolved in the last 30 days."""
    brier: float
    weight: float
    """A domain's add up to 1, unless everyone in it is disqualified."""
    disqualified: bool
    trend: Direction | None
    """`None` unless both halves of the 30 days have a question."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Advice:
    """A range of probabilities in which a forecaster is off by more than luck explains."""

    from_: float
    to: float
    n: int
    forecast: float
    observed: float
    least_shift: float
    """The smallest change that the data ask for. Below 0, it is downward."""


@dataclass(frozen=True, slots=True, kw_only=True)
class CalibrationBlock:
    """One forecaster's last 30 days. Without any history, `n` is 0 and the text is empty."""

    n: int = 0
    brier: float | None = None
    label: Literal["excellent", "good", "needs improvement"] | None = None
    lean: float | None = None
    """The mean of probability less outcome, on questions of yes or no."""
    bias: Bias | None = None
    """Only where the lean is more than luck explains."""
    advice: Sequence[Advice] = ()
    text: str = ""
    """All of it in words, for a prompt."""


@dataclass(frozen=True, slots=True, kw_only=True)
class WeightedConsensus:
    question: str
    domain: str | None
    forecasters: int
    newcomers: int
    """Those without a recent record in the domain."""
    values: Sequence[float]
    """The probability of yes, or of each option."""
    unweighted: Sequence[float]


@dataclass(frozen=True, slots=True, kw_only=True)
class Weights:
    weights: Sequence[Weight]
    since: datetime
    until: datetime
    consensus: WeightedConsensus | None = None
    """Of a question, if one was named."""
    calibration: CalibrationBlock | None = None
    """Of a forecaster, if one was named."""
    notes: Sequence[Note] = ()
