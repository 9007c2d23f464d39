"""The range of a numeric question, its buckets, and CDFs over them.

A CDF has a value at each edge of the N inner buckets. Bucket 0 lies below the range and bucket
N + 1 above it. A *position* runs from 0 at the lower bound to 1 at the upper.
"""

from __future__ import annotations

from dataclasses import fields

import numpy as np
import scipy

from brierbook.model.book import Ranges
from brierbook.model.columns import Bools, Floats, Ints, Ragged

# How many standard deviations the range is taken to span, where the quantiles do not say.
_DEFAULT_SLOPE = 4.0
_LEAST_TAIL = 0.001
_EDGE = 1e-9


class Axes(Ranges):
    """Ranges with their arithmetic. Arrays given to the methods have one row for each."""

    @classmethod
    def of(cls, ranges: Ranges) -> Axes:
        return cls(*(getattr(ranges, field.name) for field in fields(ranges)))

    def position(self, value: Floats) -> Floats:
        """Return where values lie. One beyond a log scale's zero point is very far off."""
        linear = (value - self.low) / (self.high - self.low)
        near, far = self.low - self.zero_point, self.high - self.zero_point
        logarithmic = np.log(np.maximum((value - self.zero_point) / near, 1e-30)) / np.log(
            far / near
        )
        return np.where(np.isnan(self.zero_point), linear, logarithmic)

    def value(self, position: Floats) -> Floats:
        """Invert `position`, for a row of positions on each axis."""
        low, high, zero = self.low[:, None], self.high[:, None], self.zero_point[:, None]
        logarithmic = zero + (low - zero) * ((high - zero) / (low - zero)) ** position
        return np.where(np.isnan(zero), low + (high - low) * position, logarithmic)

    def bucket(self, outcome: Floats) -> Ints:
        """Return each outcome's bucket. An inner edge belongs to the bucket on its left."""
        position = self.position(np.clip(outcome, self.low, self.high))
        inner = np.clip(np.floor(position * self.buckets + 1 - 1e-10), 1, self.buckets)
        # Values, not positions, are set against the bounds, so that rounding cannot cross one.
        outer = np.where(outcome < self.low, 0, self.buckets + 1)
        return np.where((outcome < self.low) | (outcome > self.high), outer, inner).astype(np.int64)

    def mass(self, cdfs: Ragged, bucket: Ints) -> Floats:
        above = cdfs.values[cdfs.starts + np.minimum(bucket, self.buckets)]
        below = cdfs.values[cdfs.starts + np.maximum(bucket - 1, 0)]
        return np.where(bucket > self.buckets, 1, above) - np.where(bucket == 0, 0, below)

    def flat_mass(self, bucket: Ints, tail: float) -> Floats:
        """Return the flat prior's mass: `tail` beyond each open bound, and the rest even."""
        inner = (1 - tail * self.open_lower - tail * self.open_upper) / self.buckets
        return np.where((bucket == 0) | (bucket > self.buckets), tail, inner)


def cdfs_from_quantiles(ranges: Ranges, levels: Ragged, quantiles: Ragged, floor: float) -> Ragged:
    """Return a valid CDF through each forecast's quantiles, which are in rising order.

    Between and beyond them it is normal in position, so two quantiles give a normal distribution,
    or a log-normal on a log scale. A flat part is mixed in so that each bucket has floor / buckets.
    """
    axes, (owner, _, values) = Axes.of(ranges), quantiles.flatten()
    positions = Ragged.packed(np.clip(axes[owner].position(values), -1e6, 1e6), quantiles.lengths)
    cdfs = [
        _cdf(positions[row], levels[row], int(size), (bool(lower), bool(upper)), floor)
        for row, (size, lower, upper) in enumerate(
            zip(axes.buckets, axes.open_lower, axes.open_upper, strict=True)
        )
    ]
    return Ragged.packed(np.concatenate([np.empty(0), *cdfs]), axes.buckets + 1)


def _cdf(
    at: Floats, levels: Floats, buckets: int, is_open: tuple[bool, bool], floor: float
) -> Floats:
    tails = _LEAST_TAIL * np.array(is_open)
    rest = 1 - floor - tails.sum()
    # Allow for the flat part beforehand, so that the mixture passes through the quantiles.
    levels = (levels - tails[0] - floor * np.clip(at, 0, 1)) / rest
    scores = scipy.special.ndtri(np.maximum.accumulate(np.clip(levels, 1e-6, 1 - 1e-6)))

    gaps = np.diff(at)
    slopes = np.maximum(np.diff(scores)[gaps > _EDGE] / gaps[gaps > _EDGE], 0)
    first, last = slopes[[0, -1]] if len(slopes) else (_DEFAULT_SLOPE, _DEFAULT_SLOPE)
    edges = np.linspace(0, 1, buckets + 1)
    # As with outcomes, tied quantiles on an edge are in the bucket on its left, or the first.
    grid = edges + np.where(edges > 0, _EDGE, -_EDGE) / buckets
    beyond = first * np.minimum(grid - at[0], 0) + last * np.maximum(grid - at[-1], 0)
    curve = scipy.special.ndtr(np.interp(grid, at, scores) + beyond)

    # What would lie past a closed bound is spread over that tail, which leaves the quantiles be.
    lowest, highest = scipy.special.ndtr(scores[[0, -1]])
    knots = np.clip([curve[0], lowest, highest, curve[-1]], curve[0], curve[-1])
    targets = np.array([curve[0] if is_open[0] else 0, *knots[1:3], curve[-1] if is_open[1] else 1])
    curve = np.interp(curve, knots, targets)
    curve[[0, -1]] = targets[[0, -1]]
    cdf = tails[0] + floor * edges + rest * np.maximum.accumulate(curve)
    cdf[-1] = cdf[-1] if is_open[1] else 1
    return np.asarray(cdf)


def at_levels(levels: Floats, quantiles: Floats, wanted: Floats) -> Floats:
    """Read quantiles at other levels, taking them to be normal between and beyond those given.

    >>> at_levels(np.array([0.1, 0.9]), np.array([10.0, 40.0]), np.array([0.5, 0.99])).round(1)
    array([25. , 52.2])
    """
    scores, asked = (scipy.special.ndtri(np.clip(p, 1e-10, 1 - 1e-10)) for p in (levels, wanted))
    first, last = (np.diff(quantiles) / np.diff(scores))[[0, -1]] if len(levels) > 1 else (0, 0)
    beyond = first * np.minimum(asked - scores[0], 0) + last * np.maximum(asked - scores[-1], 0)
    return np.asarray(np.interp(asked, scores, quantiles) + beyond)


def quantiles_of(axes: Axes, cdfs: Floats, levels: Floats, *, discrete: Bools) -> Floats:
    """Return a row of quantiles for each row of `cdfs`. One beyond a bound is at that bound."""
    buckets = cdfs.shape[1] - 1
    bucket = np.clip((cdfs[:, None, :] < levels[:, None] - 1e-12).sum(axis=2), 1, buckets)
    below, above = (np.take_along_axis(cdfs, edge, axis=1) for edge in (bucket - 1, bucket))
    within = np.clip((levels - below) / np.maximum(above - below, 1e-300), 0, 1)
    return axes.value((bucket - 1 + np.where(discrete[:, None], 0.5, within)) / buckets)
