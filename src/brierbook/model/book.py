"""A book: the questions and forecasts that every score is computed from.

Times are seconds since 1970 in UTC, and NaN where unknown. A book is valid by construction:
whoever builds one has checked its values, so scoring checks nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum

import polars as pl

from brierbook.model.columns import Bools, Floats, Ints, Labels, Ragged

DAY = 86_400.0


class Kind(IntEnum):
    BINARY = 0
    CHOICE = 1


@dataclass(frozen=True, slots=True)
class Questions:
    """One row for each question."""

    key: pl.Series
    title: Labels
    kind: Ints
    options: Mapping[int, tuple[str, ...]]
    """The options of each choice question, by its row."""
    outcome: Floats
    """1 or 0 for yes or no, the winning option's place, or NaN without an outcome."""
    annulled: Bools
    opens_at: Floats
    closes_at: Floats
    known_at: Floats
    cluster: Ints
    """Equal for questions that count as one observation; below the number of questions."""

    def __len__(self) -> int:
        return len(self.key)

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
    """On a choice question, a probability for each option, and NaN for one not yet offered."""
    attributes: Mapping[str, Labels]
    """Further columns to group by, such as `domain`."""

    def __len__(self) -> int:
        return len(self.question)


@dataclass(frozen=True, slots=True)
class Book:
    questions: Questions
    forecasts: Forecasts
