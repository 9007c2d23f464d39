"""A ledger's times: whole microseconds since 1970, written as RFC 3339 in UTC."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from brierbook.errors import UsageError
from brierbook.model.wording import quote

SECOND = 1_000_000
DAY = 86_400 * SECOND
FIRST_YEAR, LAST_YEAR = 1000, 9998
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TICK = timedelta(microseconds=1)


def instant(when: datetime) -> int:
    since = when - _EPOCH  # Adding its parts takes a third of the time of dividing it.
    return (since.days * 86_400 + since.seconds) * SECOND + since.microseconds


def moment(micros: int, zone: tzinfo = UTC) -> datetime:
    return (_EPOCH + _TICK * micros).astimezone(zone)


def read_instant(text: str) -> int:
    return instant(datetime.fromisoformat(text))


def write_instant(micros: int) -> str:
    """Write a time, with a fraction only where it has one.

    >>> write_instant(86_400 * SECOND), write_instant(1)
    ('1970-01-02T00:00:00Z', '1970-01-01T00:00:00.000001Z')
    """
    return f"{(_EPOCH + _TICK * micros).isoformat()[:-6]}Z"


def deadline(when: date | datetime, zone: tzinfo) -> int:
    """Return a time, or a day's last microsecond, so that the next day's forecasts are after it."""
    if isinstance(when, datetime):
        return instant(when)
    return instant(datetime.combine(when + timedelta(days=1), time(), zone)) - 1


def day_ended(micros: int, zone: tzinfo) -> date | None:
    """Return the day whose last microsecond this is, if it is one."""
    day = moment(micros, zone).date()
    return day if deadline(day, zone) == micros else None


def in_words(micros: int, zone: tzinfo) -> str:
    """Write a time for people: a whole day as that day, and otherwise with its zone.

    >>> in_words(86_400 * SECOND - 1, UTC), in_words(3_600 * SECOND, UTC)
    ('Thu 1 January 1970', 'Thu 1 January 1970, 01:00 UTC')
    """
    local = moment(micros, zone)
    day = f"{local:%a} {local.day} {local:%B %Y}"
    return day if day_ended(micros, zone) else f"{day}, {local:%H:%M %Z}"


def read_zone(name: str | tzinfo | None) -> tzinfo:
    if isinstance(name, tzinfo):
        return name
    if name is None or name.upper() == "UTC":
        return UTC
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise UsageError(
            f"{quote(name)} is not a time zone. Write it like Europe/Paris."
        ) from error


def moment_or_none(micros: int | None) -> datetime | None:
    return None if micros is None else moment(micros)
