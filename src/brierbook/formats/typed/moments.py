"""One typed day or moment."""

import re
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from brierbook.errors import AmbiguousError, UsageError
from brierbook.formats.typed.clocks import split_clock
from brierbook.formats.typed.days import COUNT, Prefer, Span, read_count, read_span
from brierbook.model.instants import FIRST_YEAR, LAST_YEAR
from brierbook.model.wording import quote

_LONGEST = 100
_ELAPSED = re.compile(rf"(in )?({COUNT}) (hour|hr|minute|min)s?(?(1)| (ago|from now))")
_END_OF = re.compile(r"^(?:the )?end of (?:the )?(?=(?:day|week|month|quarter|year)\b)")
_ADVICE = "Write it like 2031-03-14, 2031-03-14 17:00, Friday 5pm or in 3 days."


def read_moment(
    when: str | date | datetime, *, now: datetime, zone: tzinfo, prefer: Prefer, what: str
) -> date | datetime:
    """Return a date, or a datetime in UTC if a time of day was given.

    A week, month, quarter or year means its last day. “Friday” is the nearest one in the direction
    of `prefer`, today included. “Next Friday” is the Friday of next week, which starts on Monday.

    >>> wednesday = datetime(2031, 3, 5, tzinfo=UTC)
    >>> read_moment("next Friday", now=wednesday, zone=UTC, prefer="future", what="--closes")
    datetime.date(2031, 3, 14)
    """
    try:
        found = interpret(when, now, zone, prefer) if isinstance(when, str) else when
        if isinstance(found, Span):
            found = found.last
        if isinstance(found, datetime):
            found = (found if found.tzinfo else found.replace(tzinfo=zone)).astimezone(UTC)
    except AmbiguousError as doubt:
        raise AmbiguousError(f"{what} {quote(when)} {doubt}") from None
    except (ValueError, OverflowError):
        raise UsageError(
            f"{what} {quote(when)} is not a day or time that exists. Check it against a calendar."
        ) from None
    if found is None:
        raise UsageError(f"{what} {quote(when)} is not a date or time. {_ADVICE}")
    if not FIRST_YEAR <= found.year <= LAST_YEAR:
        raise UsageError(
            f"{what} {quote(when)} is outside the years {FIRST_YEAR} to {LAST_YEAR}. {_ADVICE}"
        )
    return found


def interpret(text: str, now: datetime, zone: tzinfo, prefer: Prefer) -> Span | datetime | None:
    """Return what the words name, or None. What cannot exist raises ValueError or OverflowError."""
    if len(text) > _LONGEST:
        return None
    text = " ".join(re.sub(r",(?!\d)", " ", text.lower().replace("’", "'")).split())
    now = now.astimezone(UTC)  # In a zone with daylight saving, adding hours would move the wall.
    if text == "now":
        return now
    if match := _ELAPSED.fullmatch(text):
        minutes = read_count(match[2]) * (60 if match[3][0] == "h" else 1)
        return now + timedelta(minutes=-minutes if match[4] == "ago" else minutes)

    words, clock, clock_zone = split_clock(text, zone)
    span = read_span(_END_OF.sub("this ", words), now.astimezone(zone).date(), prefer)
    if clock is None:
        return span

    def on(day: date) -> datetime:
        # As in files, a repeated hour is its first, and a skipped one runs on.
        return (datetime.combine(day, time(), clock_zone) + clock).astimezone(UTC)

    if not words:
        today = now.astimezone(clock_zone).date()
        near = [on(today + timedelta(days)) for days in (-1, 0, 1)]
        if prefer == "future":
            return min(moment for moment in near if moment >= now)
        return max(moment for moment in near if moment <= now)
    # “Tonight at 8:00” does not mean this morning.
    if span is None or (words == "tonight" and clock <= timedelta(hours=12)):
        return None
    return on(span.last) if span.first == span.last or "end of" in words else None
