"""The account of what was read: every row is either used or listed with a reason."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Skipped:
    """A row that was left out."""

    file: str
    line: int
    """From 1: the line of a text file, the row of a sheet, or the place in a list of records."""
    code: Literal["unusable", "late", "ignored"]
    """An export's rows that were never forecasts, such as comments, are ignored."""
    reason: str


@dataclass(frozen=True, slots=True)
class RowCounts:
    """The numbers count rows of forecasts. `skipped` lists rows of questions too."""

    read: int
    used: int
    later: int
    """Made after the as-of time, and so ignored."""
    skipped: tuple[Skipped, ...]


@dataclass(frozen=True, slots=True)
class Understood:
    """How one table was read."""

    file: str
    format: str
    """A reader's name, "form", "pairs" or "table"."""
    holds: Literal["forecasts", "questions"]
    columns: Mapping[str, str]
    """By role: the column that was taken for it, or the several that it was made from."""
    scale: str | None
    """Of its probabilities: "fraction" or "percent"."""
    date_order: str | None
    """`None` if no date could be read in two ways."""
    zone: str
    """That of the times that name none."""


@dataclass(frozen=True, slots=True)
class Note:
    """Something that was inferred, or that a reader of the scores should know."""

    code: str
    text: str
