"""Intervals on means and shares."""

from collections.abc import Iterator
from statistics import NormalDist

import numpy as np
import scipy
from numpy.typing import NDArray

from brierbook.model.columns import Floats, Ints
from brierbook.model.figures import Estimate
from brierbook.rules.claims.rulebook import Bootstrap
from brierbook.rules.rulebook import IntervalRules, Rulebook
from brierbook.scoring.runs import BLOCK_ROWS, Runs, ratio

_STEP = 0x6D2B79F5


def bounded(value: float, low: float, high: float, *, enough: bool = True) -> Estimate:
    """Return a value with its interval, if that is a number and there is `enough` behind it."""
    if enough and not np.isnan(low):
        return Estimate(float(value), float(low), float(high))
    return Estimate(float(value), None, None)


def mean_scores(scores: Floats, records: Runs, rules: IntervalRules) -> Floats:
    """Return three rows: the mean Brier score of each record, and its lower and upper bound."""
    total = records.sum(scores)
    if rules.method == "beta":
        bounds = np.array(beta_interval(records.sizes, total, records.sum(scores**2), rules.tail))
    else:
        each = np.split(scores, records.starts[1:])
        bounds = np.array([bootstrap_interval(record, rules) for record in each]).T
    return np.vstack([total / records.sizes, bounds])


def beta_interval(n: Ints, total: Floats, squares: Floats, tail: float) -> tuple[Floats, Floats]:
    """Bound the mean of n scores between 0 and 1, from their sum and their sum of squares.

    Half an observation at each end stands in for the rare confident miss that a short record
    lacks. A beta distribution is fitted to the mean by moments, and the interval is widened to
    hold the mean itself.
    """
    centre = (total + 0.5) / (n + 1)
    variance = ((squares + 0.5) / (n + 1) - centre**2) / (n + 2)
    size = centre * (1 - centre) / variance - 1
    low, high = (
        scipy.special.betaincinv(centre * size, (1 - centre) * size, q) for q in (tail, 1 - tail)
    )
    return np.minimum(low, total / n), np.maximum(high, total / n)


def wilson_interval(share: Floats, n: Floats, tail: float) -> tuple[Floats, Floats]:
    """Bound a share seen in n trials, by Wilson's score interval."""
    pull = ratio(NormalDist().inv_cdf(tail) ** 2, n)
    centre = (share + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * np.maximum(share * (1 - share), 0) + pull**2 / 4) / (1 + pull)
    return np.clip(centre - reach, 0, share), np.clip(centre + reach, share, 1)


def share_with_interval(part: int, whole: int, rules: IntervalRules) -> Estimate | None:
    """Return part / whole, from 0 to 1, with Wilson's interval. There is no share of nothing."""
    if not whole:
        return None
    share = np.array([part / whole])
    [low], [high] = wilson_interval(share, np.array([float(whole)]), rules.tail)
    return bounded(share[0], low, high)


def mean_with_t_interval(values: Floats, rulebook: Rulebook) -> Estimate:
    n, mean = len(values), float(values.mean())
    if n < rulebook.samples.minimum:
        return Estimate(mean, None, None)
    reach = float(
        scipy.special.stdtrit(n - 1, 1 - rulebook.intervals.tail) * values.std(ddof=1) / n**0.5
    )
    return Estimate(mean, mean - reach, mean + reach)


def bootstrap_interval(scores: Floats, rules: IntervalRules) -> tuple[float, float]:
    """Bound a mean by the percentile bootstrap, drawing from one seeded mulberry32 stream."""
    means = [scores[picks].mean(axis=1) for picks in resamples(len(scores), rules)]
    low, high = np.quantile(np.concatenate(means), [rules.tail, 1 - rules.tail])
    return float(low), float(high)


def resamples(n: int, rules: IntervalRules | Bootstrap) -> Iterator[Ints]:
    """Yield batches of resamples, each a row of n places below n, from the stream's start."""
    batch = max(1, BLOCK_ROWS // n)
    for first in range(0, rules.resamples, batch):
        draws = mulberry32(rules.seed, first * n, min(first + batch, rules.resamples) * n)
        picks = np.multiply(draws, n, dtype=np.int64)
        picks >>= 32
        yield picks.reshape(-1, n)


def mulberry32(seed: int, start: int, stop: int) -> NDArray[np.uint32]:
    """Return draws `start` to `stop` of the generator, whose state is just a counter.

    >>> mulberry32(20260913, 0, 3).tolist()
    [2221926346, 2204766945, 1293472058]
    """
    state = np.arange(stop - start, dtype=np.uint32) * np.uint32(_STEP)
    state += np.uint32((seed + (start + 1) * _STEP) % 2**32)
    mixed = (state ^ (state >> 15)) * (state | 1)
    mixed ^= mixed + (mixed ^ (mixed >> 7)) * (mixed | 61)
    draws: NDArray[np.uint32] = mixed ^ (mixed >> 14)
    return draws
