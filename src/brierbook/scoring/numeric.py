"""Scores of forecasts of a number or a date: WIS, interval coverage and CRPS."""

from dataclasses import dataclass

import numpy as np

from brierbook.model.book import DAY, Book, Kind
from brierbook.model.columns import Bools, Floats, Ints, Ragged
from brierbook.rules.rulebook import NumericRules
from brierbook.scoring.distributions import Axes, quantiles_of
from brierbook.scoring.runs import sum_by

# CDFs are taken this many values at a time, to bound the memory that their quantiles need.
_BATCH_VALUES = 1 << 19


@dataclass(frozen=True, slots=True)
class Intervals:
    """Every central interval that some forecasts state."""

    forecast: Ints
    nominal: Floats
    held: Bools


class Measured:
    """Forecasts set against their outcomes, in the question's unit or, for dates, in days.

    A CDF says nothing of the shape beyond an open bound, so it is scored as if it and the outcome
    stopped there. So are quantiles, when all that is known of the outcome is that it is beyond.
    """

    def __init__(self, book: Book, rows: Ints, question: Ints, rules: NumericRules) -> None:
        questions, forecasts = book.questions, book.forecasts
        axes, kind = Axes.of(questions.ranges[question]), questions.kind[question]
        outcome, discrete = questions.outcome[question], kind == Kind.DISCRETE
        inset = np.where(discrete, (axes.high - axes.low) / axes.buckets / 2, 0)
        low, high = axes.low + inset, axes.high - inset
        bounded = np.clip(outcome, low, high)

        self.crps = np.full(len(rows), np.nan)
        """NaN on a question without a range, where there is no CDF."""
        self.levels, self.quantiles = forecasts.levels.take(rows), forecasts.quantiles.take(rows)
        """As stated, or else those of the CDF at the rulebook's levels."""
        stated, cdfs = self.levels.lengths > 0, forecasts.distribution.take(rows)
        levels, derived, found = np.array(rules.levels), [], []
        for batch in _batches(cdfs):
            matrix = cdfs.take(batch).matrix()
            self.crps[batch] = crps(axes[batch], matrix, bounded[batch], discrete=discrete[batch])
            derived.append(some := batch[~stated[batch]])
            found.append(
                quantiles_of(axes[some], matrix[~stated[batch]], levels, discrete=discrete[some])
            )
        if derived:
            some = np.concatenate(derived)
            lengths = np.full(len(some), len(levels))
            self.levels = self.levels.replacing(some, Ragged(levels, lengths * 0, lengths))
            self.quantiles = self.quantiles.replacing(
                some, Ragged.packed(np.vstack(found).ravel(), lengths)
            )

        owner, _, level = self.levels.flatten()
        quantile = self.quantiles.flatten()[2]
        censored = (~stated | np.isinf(outcome))[owner]
        observed = np.where(censored, bounded[owner], outcome[owner])
        cut = np.where(censored, np.clip(quantile, low[owner], high[owner]), quantile)
        unit = np.where(kind == Kind.DATE, DAY, 1)
        losses = sum_by(owner, pinball(level=level, quantile=cut, outcome=observed), len(rows))
        self.score: Floats = 2 * losses / self.levels.lengths / unit
        """WIS, the mean over levels of twice the pinball loss: from 0 (best) up."""
        self.crps /= unit
        self.intervals = _central_intervals(owner, level, cut, observed)


def pinball(*, level: Floats, quantile: Floats, outcome: Floats) -> Floats:
    """Return (1[y < q] − τ)(q − y), from 0 (best) up.

    >>> pinball(level=np.array([0.9]), quantile=np.array([10.0]), outcome=np.array([20.0])).tolist()
    [9.0]
    """
    return ((outcome < quantile) - level) * (quantile - outcome)


def crps(axes: Axes, cdfs: Floats, outcome: Floats, *, discrete: Bools) -> Floats:
    """Return ∫ (F(x) − 1[y ≤ x])² dx over the range, from 0 (best) up.

    F is straight within each bucket. On a discrete question it steps at each bucket's value.
    """
    edges = axes.value(np.linspace(0, 1, cdfs.shape[1]))
    left, width, start, stop = edges[:, :-1], np.diff(edges), cdfs[:, :-1], cdfs[:, 1:]

    def squared(a: Floats, b: Floats) -> Floats:
        """The mean square of a straight line from a to b."""
        return (a * a + a * b + b * b) / 3

    share = np.clip((outcome[:, None] - left) / width, 0, 1)
    at = start + share * (stop - start)
    straight = share * squared(start, at) + (1 - share) * squared(1 - at, 1 - stop)
    share = np.clip((outcome[:, None] - left) / width - 0.5, 0, 1)
    stepped = share * stop**2 + (1 - share) * (1 - stop) ** 2
    stepped[:, -1] = 0  # The range ends at the last value, in the middle of its bucket.
    return np.asarray((np.where(discrete[:, None], stepped, straight) * width).sum(axis=1))


def _batches(cdfs: Ragged) -> list[Ints]:
    """Split the rows that have a CDF into batches of one length."""
    batches = []
    for length in np.unique(cdfs.lengths[cdfs.lengths > 0]).tolist():
        rows = np.flatnonzero(cdfs.lengths == length)
        batches += np.array_split(rows, min(len(rows), 1 + len(rows) * length // _BATCH_VALUES))
    return batches


def _central_intervals(owner: Ints, level: Floats, quantile: Floats, outcome: Floats) -> Intervals:
    """Pair each level τ below ½ with 1 − τ in the same forecast."""
    steps = 10**9
    ticks = np.rint(level * steps).astype(np.int64)
    keys, lower = owner * (steps + 1) + ticks, np.flatnonzero(2 * ticks < steps)
    wanted = keys[lower] + steps - 2 * ticks[lower]
    upper = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    lower, upper = lower[keys[upper] == wanted], upper[keys[upper] == wanted]
    held = (quantile[lower] <= outcome[lower]) & (outcome[lower] <= quantile[upper])
    return Intervals(owner[lower], (steps - 2 * ticks[lower]) / steps, held)
