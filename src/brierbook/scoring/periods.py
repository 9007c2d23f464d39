"""The periods that boards and medals cover."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from brierbook.model.book import DAY, on_the_day
from brierbook.model.columns import Floats, Ints, Labels
from brierbook.rules.rulebook import PeriodRules


@dataclass(frozen=True, slots=True, order=True)
class Period:
    """Whole calendar years in UTC, from `first` to `last`."""

    first: int
    last: int

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}-{self.last}"

    @property
    def start(self) -> float:
        return float(_new_year(np.array(self.first)))

    @property
    def end(self) -> float:
        return float(_new_year(np.array(self.last + 1)))


def periods_of(opens_at: Floats, closes_at: Floats, known_at: Floats, rules: PeriodRules) -> Labels:
    """Put each question that has an opening and a close in the shortest period that it fits.

    It fits if it opens in the period, is scheduled to close within a few days of its end, and
    resolves within the buffer. So resolving early never moves a question, and resolving late can.
    Long periods start on a fixed cycle; where none fits, one starts in the year of the opening.
    """
    dated = ~np.isnan(opens_at + closes_at)
    resolved = np.fmax(on_the_day(known_at), on_the_day(closes_at))[dated]
    must_end = np.maximum(
        on_the_day(closes_at[dated]) - rules.grace_days * DAY, resolved - rules.buffer_days * DAY
    )
    opened = _year(opens_at[dated])
    needed = np.maximum(_year(np.ceil(must_end) - 1), opened)

    longest = rules.years[-1]
    first, last = opened, opened + (needed - opened) // longest * longest + longest - 1
    on_cycle = [(years, years if years >= rules.cycle_from else 1) for years in rules.years]
    for years, step in reversed(on_cycle + [(years, 1) for years in rules.years]):
        start = opened - (opened - rules.cycle_start) % step
        fits = start + years > needed
        first, last = np.where(fits, start, first), np.where(fits, start + years - 1, last)

    found, which = np.unique(np.column_stack([first, last]), axis=0, return_inverse=True)
    codes = np.full(len(dated), -1)
    codes[dated] = which
    return Labels(
        codes, pl.Series([str(Period(*pair)) for pair in found.tolist()], dtype=pl.String)
    )


def _year(moments: Floats) -> Ints:
    return np.floor(moments).astype("datetime64[s]").astype("datetime64[Y]").astype(np.int64) + 1970


def _new_year(years: Ints) -> Floats:
    return (years - 1970).astype("datetime64[Y]").astype("datetime64[s]").astype(np.float64)
