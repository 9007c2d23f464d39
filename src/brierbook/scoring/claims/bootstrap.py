"""The seeded percentile bootstrap, for many records at once.

Each interval starts the generator afresh, so all records of one length are resampled alike. A
resample is then a row of counts, and its sums for all those records are one matrix product.
"""

from collections.abc import Callable

import numpy as np

from brierbook.model.columns import Floats, Ints
from brierbook.rules.claims.rulebook import Bootstrap
from brierbook.scoring.intervals import resamples

# Bounds the memory that the sums take.
_RECORDS_AT_ONCE = 512


def intervals(
    columns: Floats, starts: Ints, sizes: Ints, statistic: Callable[..., Floats], rules: Bootstrap
) -> Floats:
    """Return the lower bounds and the upper bounds of a statistic of each record's means.

    A record is a stretch of the `columns`, and `statistic` is given the means of each column.
    Resamples on which it is NaN are left out.
    """
    bounds = np.empty((2, len(starts)))
    for size in np.unique(sizes).tolist():
        alike = np.flatnonzero(sizes == size)
        for records in np.split(alike, range(_RECORDS_AT_ONCE, len(alike), _RECORDS_AT_ONCE)):
            values = columns[:, starts[records, None] + np.arange(size)]
            sums = [_sums(values, picks) for picks in resamples(size, rules)]
            found = statistic(*np.concatenate(sums, axis=-1) / size)
            bounds[:, records] = _percentiles(found, rules.tail)
    return bounds


def _sums(values: Floats, picks: Ints) -> Floats:
    """Add up the last axis of the values for each resample, which is a row of places in it."""
    if values.size == picks.shape[1]:  # Counting pays only if several rows share the counts.
        return np.asarray(values.ravel().take(picks).sum(axis=1))[None, None]
    cells = picks + np.arange(0, picks.size, picks.shape[1])[:, None]
    counts = np.bincount(cells.ravel(), minlength=picks.size).reshape(picks.shape)
    return values @ counts.astype(np.float64).T


def _percentiles(rows: Floats, tail: float) -> Floats:
    """Do as `np.nanquantile` at both tails of each row, without its loop over the rows."""
    ordered = np.sort(rows)
    last = np.maximum(np.count_nonzero(~np.isnan(ordered), axis=1) - 1, 0)
    places = np.outer([tail, 1 - tail], last)
    below, above = (
        ordered[np.arange(len(rows)), step(places).astype(int)] for step in (np.floor, np.ceil)
    )
    bounds: Floats = below + (above - below) * (places % 1)
    return bounds
