"""Numeric, discrete and date questions: their ranges and their outcomes."""

from functools import partial

import numpy as np

from brierbook.formats.cells.answers import ANNULLED, read_answers
from brierbook.formats.facts import Facts
from brierbook.formats.measures import read_measures, written
from brierbook.formats.tables.table import spelt
from brierbook.model.book import Kind, Ranges
from brierbook.model.columns import Bools, Floats, Ints, Labels

DEFAULT_BUCKETS, MOST_BUCKETS = 200, 10_000
_BEYOND = {"belowlowerbound": -np.inf, "aboveupperbound": np.inf}
# A range, or its distance from the zero point, that is smaller than this share is lost in rounding.
_FINEST = 1e-9


def read_ranges(facts: Facts, kind: Ints) -> Ranges:
    """Return each question's range. The rows of a question whose range cannot work are skipped."""
    numeric = kind >= Kind.NUMERIC
    if not numeric.any():
        return Ranges.none(facts.size)
    low, high, zero = (
        read_fact(facts, role, among=numeric, is_date=kind == Kind.DATE)
        for role in ("range_min", "range_max", "zero_point")
    )
    buckets = read_fact(facts, "buckets", among=numeric)
    discrete, span = kind == Kind.DISCRETE, high - low
    # Whole bounds on a discrete question are its first and last values, half a step inside.
    inner = (
        discrete
        & (np.floor(low) == low)
        & (np.floor(high) == high)
        & ~(np.abs(buckets - span - 1) > 0)
    )
    low, high, span = low - inner / 2, high + inner / 2, span + inner
    buckets = np.where(np.isnan(buckets), np.where(discrete, span, DEFAULT_BUCKETS), buckets)

    ranged, logarithmic = ~np.isnan(span), ~np.isnan(zero)
    gap = np.maximum(low - zero, zero - high)
    faults = {
        "range_min and range_max go together": np.isnan(low) != np.isnan(high),
        "range_min must be clearly below range_max": span
        <= _FINEST * np.maximum(abs(low), abs(high)),
        "zero_point must lie outside the range, and not vastly far": (gap <= 0)
        | (gap > span / _FINEST)
        | (gap < span * _FINEST**2),
        "a discrete question has no zero_point": discrete & logarithmic,
        f"buckets must be a whole number from 2 to {MOST_BUCKETS:,}": ranged
        & ~((buckets >= 2) & (buckets <= MOST_BUCKETS) & (np.rint(buckets) == buckets)),
    }
    for reason, faulty in faults.items():
        facts.skip_questions(faulty, reason)
        ranged &= ~faulty
    open_lower, open_upper = (
        facts.agreed(role, facts.rows.flags(role)) == 1 for role in ("open_lower", "open_upper")
    )
    return Ranges(
        low=np.where(ranged, low, np.nan),
        high=np.where(ranged, high, np.nan),
        zero_point=np.where(ranged, zero, np.nan),
        open_lower=open_lower,
        open_upper=open_upper,
        buckets=np.where(ranged, buckets, 1).astype(np.int64),
    )


def read_fact(facts: Facts, role: str, *, among: Bools, is_date: Bools | None = None) -> Floats:
    """Return a number, or a date, for each of the questions in `among`."""
    rows, on = facts.rows, facts.question.spread(among, False)
    dates = facts.question.spread(among & (False if is_date is None else is_date), False)
    values = read_measures(rows, role, among=on, is_date=dates, starts=role == "range_min")
    if not rows.has(role):
        return facts.agreed(role, values)
    unreadable = on & np.isnan(values) & (rows.labels(role).codes >= 0)
    rows.skip(unreadable, lambda row: rows.complaint(role, _is_not(dates[row]), row))
    agreed = facts.agreed(role, values)
    facts.skip_unknown(role, agreed, np.flatnonzero(unreadable))
    return agreed


def read_values(facts: Facts, kind: Ints, ranges: Ranges, cells: Labels) -> Floats:
    """Return the outcome that each row states on a numeric question, or NaN."""
    rows, question = facts.rows, facts.question
    on, is_date = (
        question.spread(marked, False) for marked in (kind >= Kind.NUMERIC, kind == Kind.DATE)
    )
    said = cells.spread(read_answers(cells.names), np.nan)
    beyond = cells.spread(np.array([_BEYOND.get(spelt(name), 0) for name in cells.names], float), 0)
    stated = on & ~np.isnan(said) & (said != ANNULLED) & (beyond == 0)
    values = read_measures(rows, "outcome", among=stated, is_date=is_date)
    rows.skip(
        stated & np.isnan(values), lambda row: rows.complaint("outcome", _is_not(is_date[row]), row)
    )
    values = np.where(beyond != 0, beyond, values)

    own = ranges[question.codes]
    unbounded = on & np.isinf(values) & np.isnan(own.low)
    rows.skip(unbounded, partial(rows.complaint, "outcome", "needs range_min and range_max"))
    impossible = on & own.excludes(values)
    rows.skip(
        impossible,
        lambda row: rows.complaint("outcome", past_bound(own, row, values[row], is_date[row]), row),
    )
    inside = (
        question.spread(kind == Kind.DISCRETE, False) & (values >= own.low) & (values <= own.high)
    )
    steps = (np.where(inside, values, np.nan) - own.low) / (own.high - own.low) * own.buckets
    between = np.abs(steps % 1 - 0.5) > 1e-6
    rows.skip(between, partial(rows.complaint, "outcome", "is not one of the question's values"))
    refused = unbounded | impossible | between
    return np.where(said == ANNULLED, ANNULLED, np.where(refused, np.nan, values))


def past_bound(ranges: Ranges, row: int, value: float, is_date: bool) -> str:
    if value < ranges.low[row]:
        return f"is below the closed lower bound {written(ranges.low[row], is_date=is_date)}"
    return f"is above the closed upper bound {written(ranges.high[row], is_date=is_date)}"


def _is_not(date: bool) -> str:
    return "is not a date" if date else "is not a plain number (for a date, set type to date)"
