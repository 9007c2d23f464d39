"""A series of dated numbers, as an outside service gave it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple, Self

from brierbook.model.months import add_months

_PERIOD = re.compile(
    r"(?P<year>[1-8][0-9]{3})(?:-?Q(?P<quarter>[1-4])|[-M](?P<month>[0-9]{2})(?:-(?P<day>[0-9]{2}))?)?",
    re.IGNORECASE,
)


class Period(NamedTuple):
    """A year, a quarter, a month or a day."""

    first: date
    last: date

    @classmethod
    def read(cls, text: str) -> Self | None:
        """Read one, or return `None`.

        >>> [str(Period.read(t)) for t in ("2031", "2031q2", "2031M02", "2031-02-03", "2031-13")]
        ['2031', '2031-Q2', '2031-02', '2031-02-03', 'None']
        """
        if not (found := _PERIOD.fullmatch(text)):
            return None
        year, quarter, month, day = found.groups()
        try:
            begins = 3 * int(quarter) - 2 if quarter else int(month or 1)
            first = date(int(year), begins, int(day or 1))
        except ValueError:
            return None
        months = 3 if quarter else 1 if month else 12
        return cls(first, first if day else add_months(first, months) - timedelta(1))

    @property
    def months(self) -> int:
        """0 for a day."""
        return 0 if self.first == self.last else self.last.month - self.first.month + 1

    def __str__(self) -> str:
        first, last = self
        by_months = {0: str(first), 1: f"{first:%Y-%m}", 3: f"{first.year}-Q{last.month // 3}"}
        return by_months.get(self.months, str(first.year))


class Observation(NamedTuple):
    day: date
    """The first of the period that it measures."""
    value: Decimal | None
    """`None` is a gap."""
    published: date | None
    until: date = date.max
    """The last day before it was revised."""


@dataclass(frozen=True, slots=True)
class Series:
    link: str
    observations: Sequence[Observation]
    reply: bytes = field(repr=False)
    may_keep: bool = True
    """Whether the service's terms let its numbers be stored."""
    doubts: Sequence[str] = ()
    """Reasons for a person to look, whatever the numbers say."""
    months: int | None = None
    """How many one row stands for, or 0 for a day or a week, if the service says."""
    is_roughly_dated: bool = False
    """A number may have been out long before the day given as `published`."""
