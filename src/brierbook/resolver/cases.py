"""All that the resolver is told of a question."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta


@dataclass(frozen=True, slots=True, kw_only=True)
class Case:
    title: str
    criteria: str
    opened_on: date
    closes_on: date
    is_closed: bool
    is_reworded: bool = False
    now: datetime
    """In UTC."""

    @property
    def today(self) -> date:
        return self.now.date()

    @property
    def last_whole_day(self) -> date:
        """The last day that is over in every time zone."""
        return (self.now - timedelta(hours=36)).date()
