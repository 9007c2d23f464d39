"""What the pool believed, moment by moment."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from brierbook.model.book import Book, Kind
from brierbook.model.columns import Bools, Floats, Ints
from brierbook.rules.rulebook import Method, Rulebook
from brierbook.scoring.runs import Runs
from brierbook.scoring.timed.timeline import Lives, Timeline

# Moments are taken a few at a time, against only the forecasts that stand at any of them.
_MOMENTS = 64
_TINY = 1e-12


@dataclass(frozen=True, slots=True)
class Consensus:
    """One question's consensus: a row for each stretch of time in which the pool was not empty."""

    question: int
    start: Floats
    until: Floats
    """Infinity for a stretch that never ended."""
    forecasters: Ints
    values: Floats
    """Two-dimensional: the probability of yes, or of each option, or the CDF."""


def consensuses(
    book: Book,
    timeline: Timeline,
    lives: Lives,
    method: Method,
    rulebook: Rulebook,
    *,
    most: int | None = None,
) -> Iterator[Consensus]:
    """Yield the consensus of each question that had a pool, thinned to `most` stretches if given.

    - `median`: the median of the standing forecasts, or the mean of their CDFs.
    - `recency`: the same, with the i-th oldest of n ≥ 3 forecasts weighted exp(√i − √n).
    - `geometric`: the geometric mean of the odds, or of each option's or bucket's probability.
    """
    pool = timeline[np.flatnonzero(timeline.in_pool & (timeline.until > timeline.start))]
    made_at = np.nan_to_num(book.forecasts.made_at[pool.rows])
    pool = pool[np.lexsort((pool.rows, made_at, pool.question))]
    runs = Runs(pool.question)
    for first, size in zip(runs.starts.tolist(), runs.sizes.tolist(), strict=True):
        records, question = pool[first : first + size], int(pool.question[first])
        moments = np.unique(np.concatenate([records.start, records.until]))
        moments = moments[moments <= lives.stops[question]]
        if most and len(moments) > most:
            moments = moments[np.linspace(0, len(moments) - 1, most).astype(np.int64)]
        blend = _Blend(book, question, records.rows, method, rulebook)

        counts, values = [], []
        near, begun = np.empty(0, np.int64), 0
        for at in range(0, len(moments), _MOMENTS):
            now = moments[at : at + _MOMENTS, None]
            newer = np.arange(begun, np.searchsorted(records.start, now[-1, 0], side="right"))
            near, begun = np.append(near, newer), begun + len(newer)
            near = near[records.until[near] > now[0]]
            stands = (records.start[near] <= now) & (now < records.until[near])
            counts.append(stands.sum(axis=1))
            if len(near):
                values.append(blend(stands[counts[-1] > 0], blend.values[near]))
        n = np.concatenate(counts)
        until = np.append(moments[1:], np.inf)
        yield Consensus(question, moments[n > 0], until[n > 0], n[n > 0], np.vstack(values))


def blend_of(book: Book, rows: Ints, method: Method, rulebook: Rulebook, voices: Ints) -> Floats:
    """Return the consensus of some forecasts on one question, which are given oldest first.

    Those that share a voice are first made one, and stand where the last of them stood.
    """
    blend = _Blend(book, int(book.forecasts.question[rows[0]]), rows, method, rulebook)
    names, from_end, sizes = np.unique(voices[::-1], return_index=True, return_counts=True)
    last, shared, values = len(rows) - 1 - from_end, sizes > 1, blend.values.copy()
    if shared.any():
        values[last[shared]] = blend(voices == names[shared, None], blend.values)
    return np.asarray(blend(np.ones((1, len(last)), np.bool_), values[np.sort(last)])[0])


class _Blend:
    """Combines one question's forecasts, oldest first, given which stand at each moment."""

    def __init__(
        self, book: Book, question: int, rows: Ints, method: Method, rulebook: Rulebook
    ) -> None:
        self._kind, self._method = book.questions.kind[question], method
        self._floor = rulebook.forecasts.log_floor
        if self._kind == Kind.BINARY:
            self.values = book.forecasts.probability[rows][:, None]
        else:
            self.values = book.forecasts.distribution.take(rows).matrix()
        ranges = book.questions.ranges
        self._is_open = ranges.open_lower[question], ranges.open_upper[question]
        if self._kind >= Kind.NUMERIC:
            self._floor = rulebook.numeric.density_floor / ranges.buckets[question]

    def __call__(self, stands: Bools, values: Floats) -> Floats:
        weights = self._weights(stands)
        if self._kind == Kind.CHOICE:
            return self._choices(values, weights, stands)
        if self._kind == Kind.BINARY:
            if self._method == "geometric":
                return self._geometric(np.hstack([values, 1 - values]), weights)[:, :1]
            return _medians(values, weights)
        if self._method != "geometric":
            return np.asarray(weights @ values / weights.sum(axis=1, keepdims=True))
        masses = np.diff(values, prepend=0, append=1)
        possible = np.ones(masses.shape[1], np.bool_)
        possible[[0, -1]] = self._is_open
        blended = np.zeros((len(weights), len(possible)))
        blended[:, possible] = self._geometric(masses[:, possible], weights)
        return np.asarray(np.minimum(blended.cumsum(axis=1)[:, :-1], 1))

    def _weights(self, stands: Bools) -> Floats:
        if self._method != "recency":
            return stands.astype(np.float64)
        rank = stands.cumsum(axis=1)
        n = rank[:, -1:]
        return np.where(n >= 3, np.exp(np.sqrt(rank) - np.sqrt(n)), 1) * stands

    def _geometric(self, chances: Floats, weights: Floats) -> Floats:
        logs = np.log(np.maximum(chances, self._floor))
        means = np.exp(weights @ logs / weights.sum(axis=1, keepdims=True))
        return np.asarray(means / means.sum(axis=1, keepdims=True))

    def _choices(self, values: Floats, weights: Floats, stands: Bools) -> Floats:
        """Blend the options that every standing forecast has. The rest go to the catch-all."""
        blended = np.full((len(weights), values.shape[1]), np.nan)
        patterns, which = np.unique(~(stands @ np.isnan(values)), axis=0, return_inverse=True)
        # Where only the catch-all is common to all, a missing option has to count as 0.
        patterns[patterns.sum(axis=1) < 2] = True
        for number, live in enumerate(patterns):
            folded = np.nan_to_num(values[:, live])
            folded[:, -1] += np.nansum(values[:, ~live], axis=1)
            moments = np.flatnonzero(which == number)
            blend = self._geometric if self._method == "geometric" else self._option_medians
            blended[np.ix_(moments, live)] = blend(folded, weights[moments])
        return blended

    def _option_medians(self, values: Floats, weights: Floats) -> Floats:
        """Scale the options' medians to sum to 1, keeping each at or above the floor."""
        options = values.shape[1]
        floor = min(self._floor, 0.5 / options)
        excess = np.maximum(_medians(values, weights) - floor, 0)
        # If every median is at the floor, as when each is sure of another option, they share alike.
        excess[excess.sum(axis=1) < _TINY] = 1
        return np.asarray(
            floor + (1 - floor * options) * excess / excess.sum(axis=1, keepdims=True)
        )


def _medians(values: Floats, weights: Floats) -> Floats:
    """Return each column's weighted median under each row of weights. An exact half averages."""
    medians = np.empty((len(weights), values.shape[1]))
    for place, column in enumerate(values.T):
        order = np.argsort(column)
        running = weights[:, order].cumsum(axis=1)
        half = running[:, -1:] / 2
        lower, upper = (running >= half).argmax(axis=1), (running > half).argmax(axis=1)
        medians[:, place] = (column[order[lower]] + column[order[upper]]) / 2
    return medians
