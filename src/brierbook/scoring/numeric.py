"""Scores of forecasts of a number or a date: WIS, interval coverage and CRPS."""

from dataclasses import dataclass

import numpy as np

from brierbook.model.book import DAY_SECONDS, Book, Kind
from brierbook.model.columns import Bools, Floats, Ints, Ragged, occurs
from brierbook.rules.rulebook import NumericRules
from brierbook.scoring.distributions import Axes, at_levels, quantiles_of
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

    def __init__(
        self, book: Book, rows: Ints, question: Ints, rules: NumericRules, uneven: Bools
    ) -> None:
        """`uneven` marks the questions whose forecasts do not all have the same levels."""
        questions, forecasts = book.questions, book.forecasts
        axes, kind = Axes.of(questions.ranges[question]), questions.kind[question]
        discrete = kind == Kind.DISCRETE
        inset = np.where(discrete, (axes.high - axes.low) / axes.buckets / 2, 0)
        self._low, self._high = axes.low + inset, axes.high - inset
        self._outcome, self._unit = (
            questions.outcome[question],
            np.where(kind == Kind.DATE, DAY_SECONDS, 1),
        )
        bounded = np.clip(self._outcome, self._low, self._high)

        levels, quantiles = forecasts.levels.take(rows), forecasts.quantiles.take(rows)
        cdfs, stated = forecasts.distribution.take(rows), levels.lengths > 0
        reread = np.flatnonzero(~stated | uneven[question])
        usual = np.array(rules.levels)
        read_off = np.empty((len(reread), len(usual)))
        self.crps = np.full(len(rows), np.nan)
        """NaN on a question without a range, where there is no CDF."""
        for batch in _batches(cdfs):
            matrix, wanted = cdfs.take(batch).matrix(), np.isin(batch, reread)
            self.crps[batch] = crps(axes[batch], matrix, bounded[batch], discrete=discrete[batch])
            some = batch[wanted]
            found = quantiles_of(axes[some], matrix[wanted], usual, discrete=discrete[some])
            read_off[np.searchsorted(reread, some)] = found
        self.crps /= self._unit
        for place in np.flatnonzero(cdfs.lengths[reread] == 0):
            read_off[place] = at_levels(levels[reread[place]], quantiles[reread[place]], usual)

        lengths = np.full(len(reread), len(usual))
        common_levels = levels.replacing(reread, Ragged(usual, lengths * 0, lengths))
        common = quantiles.replacing(reread, Ragged.packed(read_off.ravel(), lengths))
        from_cdf = np.zeros(len(rows), np.bool_)
        from_cdf[reread] = cdfs.lengths[reread] > 0
        self.score, _ = self._wis(common_levels, common, from_cdf)
        """WIS at levels common to the question. Whoever could pick their own would pick 0 and 1."""

        unstated = np.flatnonzero(~stated)
        self.levels = levels.replacing(unstated, common_levels.take(unstated))
        self.quantiles = quantiles.replacing(unstated, common.take(unstated))
        """As stated, or else those of the CDF at the rulebook's levels."""
        self.wis, self.intervals = self._wis(self.levels, self.quantiles, ~stated)

    def _wis(self, levels: Ragged, quantiles: Ragged, from_cdf: Bools) -> tuple[Floats, Intervals]:
        """WIS is the mean over levels of twice the pinball loss, from 0 (best) up."""
        owner, _, level = levels.flatten()
        quantile, outcome = quantiles.flatten()[2], self._outcome[owner]
        censored = from_cdf[owner] | np.isinf(outcome)
        observed, cut = (
            np.where(censored, np.clip(value, self._low[owner], self._high[owner]), value)
            for value in (outcome, quantile)
        )
        losses = sum_by(owner, pinball(level=level, quantile=cut, outcome=observed), len(from_cdf))
        # Where both lie beyond a bound, nobody can tell which lies further.
        unknowable = (observed != outcome) & (cut == observed)
        intervals = _central_intervals(owner, level, cut, observed, unknowable)
        return 2 * losses / levels.lengths / self._unit, intervals


def uneven_levels(book: Book, rows: Ints) -> Bools:
    """Mark the questions on which some of the forecasts `rows` have other levels than the rest."""
    owner, place, level = book.forecasts.levels.take(rows).flatten()
    # Lists that differ are all but sure to differ in this sum, and equal lists never do.
    mark = sum_by(owner, np.sqrt(place + 2 + level), len(rows))
    question = book.forecasts.question[rows]
    some = np.zeros(len(book.questions))
    some[question] = mark
    return occurs(question, len(some), where=mark != some[question])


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


def _central_intervals(
    owner: Ints, level: Floats, quantile: Floats, outcome: Floats, unknowable: Bools
) -> Intervals:
    """Pair each level τ below ½ with 1 − τ in the same forecast."""
    steps = 10**9
    ticks = np.rint(level * steps).astype(np.int64)
    keys, lower = owner * (steps + 1) + ticks, np.flatnonzero(2 * ticks < steps)
    wanted = keys[lower] + steps - 2 * ticks[lower]
    upper = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    paired = (keys[upper] == wanted) & ~unknowable[lower] & ~unknowable[upper]
    lower, upper = lower[paired], upper[paired]
    held = (quantile[lower] <= outcome[lower]) & (outcome[lower] <= quantile[upper])
    return Intervals(owner[lower], (steps - 2 * ticks[lower]) / steps, held)
