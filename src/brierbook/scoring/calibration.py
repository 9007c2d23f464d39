"""Whether things happen as often as was said: bins, and the isotonic decomposition."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy

from brierbook.model.columns import Floats, Ints
from brierbook.model.figures import CalibrationBin, Decomposition
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.intervals import wilson_interval
from brierbook.scoring.runs import Runs, ratio, stable_order, sum_by

# Probabilities are compared in steps of 1e-12, so that 0.1 + 0.2 and 1 − 0.7 are both 0.3.
_STEPS = 10**12


@dataclass(frozen=True)
class Events:
    """Yes/no events, each with a positive weight, forecast by groups numbered below `groups`."""

    groups: int
    group: Ints
    weight: Floats
    probability: Floats
    happened: Floats

    @cached_property
    def steps(self) -> Ints:
        return np.rint(self.probability * _STEPS).astype(np.int64)

    def bins(self, number: int) -> Ints:
        return np.minimum(self.steps * number // _STEPS, number - 1)


def calibration_bins(events: Events, rulebook: Rulebook) -> list[tuple[CalibrationBin, ...]]:
    """Return each group's bins that hold a forecast: [0, 0.1), … [0.9, 1] by default."""
    bins = rulebook.calibration.bins
    cell = events.group * bins + events.bins(bins)
    size = events.groups * bins
    counts = np.bincount(cell, minlength=size)
    filled = np.flatnonzero(counts)
    weight = sum_by(cell, events.weight, size)[filled]
    forecast = sum_by(cell, events.weight * events.probability, size)[filled] / weight
    observed = sum_by(cell, events.weight * events.happened, size)[filled] / weight
    low, high = wilson_interval(observed, weight, rulebook.intervals.tail)

    found: list[list[CalibrationBin]] = [[] for _ in range(events.groups)]
    columns = (filled, counts[filled], forecast, observed, low, high)
    for index, *figures in zip(*(column.tolist() for column in columns), strict=True):
        group, place = divmod(index, bins)
        found[group].append(CalibrationBin(place / bins, (place + 1) / bins, *figures))
    return [tuple(group) for group in found]


def misfits(
    events: Events, bins: tuple[CalibrationBin, ...], rulebook: Rulebook
) -> tuple[CalibrationBin, ...]:
    """Pick one group's bins that are off even when the error rate is shared among them all."""
    strict = replace(rulebook.intervals, confidence=1 - 2 * rulebook.intervals.tail / len(bins))
    [wider] = calibration_bins(events, replace(rulebook, intervals=strict))
    return tuple(b for b in wider if not b.low - 1e-9 <= b.forecast <= b.high + 1e-9)


def decompositions(events: Events) -> list[Decomposition | None]:
    """Split each group's Brier score by CORP (Dimitriadis, Gneiting and Jordan 2021).

    With S the Brier score of the forecasts, R that of their isotonic recalibration and U that of
    the base rate: miscalibration = S − R (lower is better), discrimination = U − R (higher is
    better) and uncertainty = U. None is negative, and U is at most 0.25.
    """
    if len(events.group) == 0:
        return [None] * events.groups
    keys = events.group * (_STEPS + 1) + events.steps
    order = stable_order(keys)
    ties = Runs(keys.take(order))
    first = order.take(ties.starts)
    group, probability = events.group.take(first), events.probability.take(first)
    weight = ties.sum(events.weight.take(order))
    hits = ties.sum((events.weight * events.happened).take(order))
    # Lifting each group above the one before lets a single fit serve them all.
    steps = scipy.optimize.isotonic_regression(hits / weight + 2 * group, weights=weight).blocks[
        :-1
    ]
    step_weight, step_hits = np.add.reduceat(weight, steps), np.add.reduceat(hits, steps)

    total = sum_by(group[steps], step_weight, events.groups)

    def mean(of: Ints, sums: Floats) -> Floats:
        return ratio(sum_by(of, sums, events.groups), total)

    stated = mean(group, hits * (1 - probability) ** 2 + (weight - hits) * probability**2)
    recalibrated = mean(group[steps], step_hits * (1 - step_hits / step_weight))
    base_rate = mean(group[steps], step_hits)
    uncertainty = base_rate * (1 - base_rate)
    parts = (
        np.maximum(stated - recalibrated, 0),
        np.maximum(uncertainty - recalibrated, 0),
        uncertainty,
    )
    return [
        Decomposition(*figures) if seen > 0 else None
        for seen, *figures in zip(total, *(part.tolist() for part in parts), strict=True)
    ]
