"""Bayes' rule, held back so that a day's news cannot swing a forecast."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from brierbook.model.attempts import Confidence

LEAST_RATIO, MOST_RATIO = 0.1, 10
LOWEST, HIGHEST = 0.05, 0.95
_NEUTRAL = 0.85, 1.15
_KEPT: Mapping[Confidence, float] = {"low": 0.4, "medium": 0.7, "high": 1}
# By the days to the close. The first and the last are Seldon Vault's, and the rest lie between.
_CAPS = {7: 0.15, 30: 0.1, 365: 0.05, 3 * 365: 0.02, 10 * 365: 0.01, 30 * 365: 0.003}
_LEAST_CAP = 0.001


@dataclass(frozen=True, slots=True)
class Footing:
    """Where a forecast stands before an update."""

    prior: float
    opening: float
    """Where it stood before the day's first update."""
    days_left: float

    def limited(self, wanted: float) -> float:
        """Keep within the day's cap and the bounds. A prior beyond them is not pulled back."""
        cap = next((cap for days, cap in _CAPS.items() if self.days_left <= days), _LEAST_CAP)
        low, high = max(self.opening - cap, LOWEST), min(self.opening + cap, HIGHEST)
        return min(max(wanted, min(low, self.prior)), max(high, self.prior))


def updated(footing: Footing, ratio: float, confidence: Confidence) -> float:
    """Return r·p / (r·p + 1 − p), where r is the ratio to the power of 1, 0.7 or 0.4.

    A ratio from 0.85 to 1.15 changes nothing.

    >>> updated(Footing(0.5, 0.5, days_left=7), 3, "high")
    0.65
    """
    if is_neutral(ratio):
        return footing.prior
    return footing.limited(unlimited(footing.prior, ratio, confidence))


def is_neutral(ratio: float) -> bool:
    return _NEUTRAL[0] <= ratio <= _NEUTRAL[1]


def unlimited(prior: float, ratio: float, confidence: Confidence) -> float:
    odds: float = ratio ** _KEPT[confidence] * prior
    return odds / (odds + 1 - prior)


def combined(
    said: Sequence[tuple[float, Confidence]], shares: Sequence[float]
) -> tuple[float, Confidence]:
    """Return one ratio and confidence that come to the weighted geometric mean of the damped ones.

    Multiplying them would count the same news once for each reader.
    """
    both = list(zip(said, shares, strict=True))
    kept = sum(share * _KEPT[confidence] for (_, confidence), share in both)
    nearest = min(_KEPT, key=lambda level: abs(_KEPT[level] - kept))
    pull = sum(share * _KEPT[confidence] * math.log(own) for (own, confidence), share in both)
    return min(max(math.exp(pull / _KEPT[nearest]), LEAST_RATIO), MOST_RATIO), nearest
