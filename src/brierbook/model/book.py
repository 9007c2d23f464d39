"""A book: the questions and forecasts that every score is computed from.

Times are seconds since 1970 in UTC, and NaN where unknown. A book is valid by construction:
whoever builds one has checked its values, so scoring checks nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
import polars as pl

from brierbook.model.columns import Bools, Columnar, Floats, Ints, Labels, Ragged, constant

DAY_SECONDS = 86_400.0


def on_the_day(deadlines: Floats) -> Floats:
    """Round a day's last microsecond, which stands for a bare date, so that the day is whole."""
    return np.where(deadlines % 1 > 0.999_998, np.ceil(deadlines), deadlines)


class Kind(IntEnum):
    BINARY = 0
    CHOICE = 1
    NUMERIC = 2
    DISCRETE = 3
    DATE = 4


@dataclass(frozen=True, slots=True)
class Ranges(Columnar):
    """The range of each numeric, discrete or date question. The bounds are NaN without one."""

    low: Floats
    high: Floats
    zero_point: Floats
    """Makes the scale logarithmic, unless it is NaN."""
    open_lower: Bools
    open_upper: Bools
    buckets: Ints

    @classmethod
    def none(cls, size: int) -> "Ranges":
        return cls(*(constant(value, size) for value in (np.nan, np.nan, np.nan, False, False, 1)))

    def excludes(self, value: Floats) -> Bools:
        """Tell which values lie beyond a closed bound."""
        return ((value < self.low) & ~self.open_lower) | ((value > self.high) & ~self.open_upper)


@dataclass(frozen=True, slots=True)
class Questions:
    """One row for each question."""

    key: pl.Series
    title: Labels
    kind: Ints
    options: Mapping[int, tuple[str, ...]]
    """The options of each choice question, by its row."""
    outcome: Floats
    """1 or 0 for yes or no, the winning option's place, a number or a time, an infinity for
    somewhere beyond a bound, or NaN without an outcome."""
    annulled: Bools
    opens_at: Floats
    closes_at: Floats
    known_at: Floats
    spot_at: Floats
    hidden_until: Floats
    """The end of the period in which forecasters cannot see the consensus."""
    ranges: Ranges
    weight: Floats
    author: Labels
    cluster: Ints
    """Equal for questions that count as one observation; below the number of questions."""
    erased: Bools
    """What it asked was erased from a ledger, so its scores can no longer be checked."""
    attributes: Mapping[str, Labels] = field(default_factory=dict)
    """Some of the forecasts' attributes, with the same names, for questions nobody forecast."""

    def __len__(self) -> int:
        return len(self.key)

    @property
    def numeric(self) -> Bools:
        return self.kind >= Kind.NUMERIC

    @property
    def decided_at(self) -> Floats:
        """When the outcome became known or, without that, the close."""
        return np.where(np.isnan(self.known_at), self.closes_at, self.known_at)

    @property
    def life_ends_at(self) -> Floats:
        """The scheduled close or, without one, when the outcome became known."""
        return np.where(np.isnan(self.closes_at), self.known_at, self.closes_at)

    @property
    def stops_at(self) -> Floats:
        """When forecasting stops: the close, or when the outcome became known if earlier."""
        return np.fmin(self.closes_at, self.known_at)

    @property
    def has_log_score(self) -> Bools:
        """A log score needs probabilities, which quantiles give only on a range."""
        return ~self.numeric | ~np.isnan(self.ranges.low)

    def name(self, row: int) -> str:
        return self.title[row] or str(self.key[row])


@dataclass(frozen=True, slots=True)
class Forecasts:
    """One row for each forecast, in the order of the input.

    On any one question, either every forecast has a `made_at` or none has.
    """

    forecaster: Labels
    question: Ints
    made_at: Floats
    ends_at: Floats
    probability: Floats
    """Of yes, and NaN on other kinds of question."""
    distribution: Ragged
    """On a choice question, a probability for each option, and NaN for one not yet offered. On a
    question with a range, the CDF."""
    levels: Ragged
    quantiles: Ragged
    """In rising order, where the forecast stated any."""
    in_pool: Bools
    opted_out: Bools
    is_price: Bools
    """It is a market's price, and not what the forecaster believed."""
    attributes: Mapping[str, Labels]
    """Further columns to group by, such as `domain`."""

    def __len__(self) -> int:
        return len(self.question)

    def followed_by(self, other: "Forecasts") -> "Forecasts":
        """Append forecasts whose attributes have the same names.

        Their forecasters are new ones, unless they share this very series of names.
        """
        ours, theirs = self.forecaster, other.forecaster
        new = theirs.names is not ours.names
        codes = np.concatenate([ours.codes, theirs.codes + len(ours.names) * new])
        blank = Labels.repeat(None, len(other))
        arrays = ("question", "made_at", "ends_at", "probability")
        flags = ("in_pool", "opted_out", "is_price")
        return Forecasts(
            forecaster=Labels(codes, pl.concat([ours.names, theirs.names]) if new else ours.names),
            distribution=self.distribution.followed_by(other.distribution),
            levels=self.levels.followed_by(other.levels),
            quantiles=self.quantiles.followed_by(other.quantiles),
            attributes={
                name: Labels(
                    np.append(own.codes, other.attributes.get(name, blank).codes), own.names
                )
                for name, own in self.attributes.items()
            },
            **{
                name: np.append(getattr(self, name), getattr(other, name))
                for name in arrays + flags
            },
        )


@dataclass(frozen=True, slots=True)
class Book:
    questions: Questions
    forecasts: Forecasts
