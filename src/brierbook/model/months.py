"""Calendar arithmetic for the deadlines of claims."""

from calendar import monthrange
from datetime import date


def add_months(day: date, months: int) -> date:
    """Keep the day of the month, or take the last day of a shorter month.

    >>> add_months(date(2024, 2, 29), 24)
    datetime.date(2026, 2, 28)
    """
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))
