"""The account of what was read: every row is either used or listed with a reason."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Skipped:
    """A row that was left out."""

    file: str
    line: int
    """From 1: the line of a text file, the row of a sheet, or the place in a list of records."""
    code: Literal["unusable", "late"]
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
class Note:
    """Something that was inferred, or that a reader of the scores should know."""

    code: str
    text: str
