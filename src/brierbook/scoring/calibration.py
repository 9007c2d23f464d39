"""Whether things happen as often as was said: bins, and the isotonic decomposition."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import isotonic_regression

from brierbook.model.columns import Floats, Ints
from brierbook.model.figures import CalibrationBin, Decomposition
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.brier import brier
from brierbook.scoring.intervals import wilson_interval
from brierbook.scoring.runs import Runs, ratio, stable_order, sum_by

# Probabilities are compared in steps of 1e-12, so that 0.1 + 0.2 and 1 − 0.7 are both 0.3.
_STEPS = 10**12


@dataclass(frozen=True, slots=True)
class Events:
    """Yes/no events, each with a positive weight, forecast by groups numbered below `groups`."""

    groups: int
    group: Ints
    weight: Floats
    probability: Floats
    happened: Floats

    def steps(self) -> Ints:
        return np.rint(self.probability * _STEPS).astype(np.int64)


def calibration_bins(events: Events, rulebook: Rulebook) -> list[tuple[CalibrationBin, ...]]:
    """Return each group's bins that hold a forecast: [0, 0.1), … [0.9, 1] by default."""
    bins = rulebook.calibration.bins
    cell = events.group * bins + np.minimum(events.steps() * bins // _STEPS, bins - 1)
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


def decompositions(events: Events) -> list[Decomposition | None]:
    """Split each group's Brier score by CORP (Dimitriadis, Gneiting and Jordan 2021).

    With S the Brier score of the forecasts, R that of their isotonic recalibration and U that of
    the base rate: miscalibration = S − R (lower is better), discrimination = U − R (higher is
    better) and uncertainty = U. None is negative, and U is at most 0.25.
    """
    if len(events.group) == 0:
        return [None] * events.groups
    size, group = events.groups, events.group
    happened = events.weight * events.happened
    total = sum_by(group, events.weight, size)
    base_rate = ratio(sum_by(group, happened, size), total)
    uncertainty = base_rate * (1 - base_rate)
    scores = brier(probability=events.probability, happened=events.happened)
    stated = ratio(sum_by(group, events.weight * scores, size), total)
    recalibrated = ratio(_recalibrated_loss(events, happened), total)
    parts = (
        np.maximum(stated - recalibrated, 0),
        np.maximum(uncertainty - recalibrated, 0),
        uncertainty,
    )
    return [
        Decomposition(*figures) if weight > 0 else None
        for weight, *figures in zip(total, *(part.tolist() for part in parts), strict=True)
    ]


def _recalibrated_loss(events: Events, happened: Floats) -> Floats:
    """Return each group's weighted sum of squared errors about its isotonic fit."""
    keys = events.group * (_STEPS + 1) + events.steps()
    order = stable_order(keys)
    ties = Runs(keys[order])
    group = events.group[order[ties.starts]]
    weight, hits = ties.sum(events.weight[order]), ties.sum(happened[order])
    # Lifting each group above the one before lets a single fit serve them all.
    steps = isotonic_regression(hits / weight + 2 * group, weights=weight).blocks[:-1]
    weight, hits = np.add.reduceat(weight, steps), np.add.reduceat(hits, steps)
    return sum_by(group[steps], hits * (1 - hits / weight), events.groups)
