"""The periods that boards and medals cover."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo

import numpy as np
import polars as pl

from brierbook.errors import UsageError
from brierbook.model.book import DAY_SECONDS, Questions, on_the_day
from brierbook.model.columns import Floats, Ints, Labels
from brierbook.model.wording import quote
from brierbook.rules.rulebook import PeriodRules


@dataclass(frozen=True, slots=True)
class Period:
    """Whole calendar years, from `first` to `last`."""

    first: int
    last: int
    zone: tzinfo = UTC

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}-{self.last}"

    @property
    def start(self) -> float:
        return _new_year(self.first, self.zone)

    @property
    def end(self) -> float:
        return _new_year(self.last + 1, self.zone)


def periods_of(questions: Questions, opens_at: Floats, rules: PeriodRules, zone: tzinfo) -> Labels:
    """Put each question that has an opening and a close in the shortest period that it fits.

    It fits if it opens in the period, is scheduled to close within a few days of its end, and
    resolves within the buffer. So resolving early never moves a question, and resolving late can.
    Long periods start on a fixed cycle; where none fits, one starts in the year of the opening.
    """
    dated = ~np.isnan(opens_at + questions.life_ends_at)
    if not dated.any():
        return Labels.repeat(None, len(dated))
    closes_at, known_at = (
        on_the_day(t[dated]) for t in (questions.life_ends_at, questions.known_at)
    )
    resolved = np.fmax(known_at, closes_at)
    must_end = np.maximum(
        closes_at - rules.grace_days * DAY_SECONDS, resolved - rules.buffer_days * DAY_SECONDS
    )
    opened = _year(opens_at[dated], zone)
    needed = np.maximum(_year(np.ceil(must_end) - 1, zone), opened)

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


def _year(moments: Floats, zone: tzinfo) -> Ints:
    first, last = (datetime.fromtimestamp(at, zone).year for at in (moments.min(), moments.max()))
    starts = [_new_year(year, zone) for year in range(first + 1, last + 1)]
    return first + np.searchsorted(starts, moments, side="right")


def _new_year(year: int, zone: tzinfo) -> float:
    return datetime(year, 1, 1, tzinfo=zone).timestamp()


def read_period(text: str | int | None, zone: tzinfo) -> Period | None:
    if text is None:
        return None
    years = re.fullmatch(r"([1-8]\d{3})(?:[-–]([1-8]\d{3}))?", str(text).strip())
    if not years or (years[2] or years[1]) < years[1]:
        raise UsageError(f"{quote(text)} is not a period. Write it like 2026 or 2025-2026.")
    return Period(int(years[1]), int(years[2] or years[1]), zone)
