"""The spellings of one day, one time of day and one offset from UTC."""

import math
import re
import unicodedata
from datetime import date

from brierbook.formats.typed.clocks import ZONES
from brierbook.model.book import DAY_SECONDS
from brierbook.model.instants import FIRST_YEAR, LAST_YEAR

_MONTH_NAMES = (
    "january januar janvier enero gennaio janeiro januari",
    "february februar fevrier febrero febbraio fevereiro februari",
    "march marz mrz mars marzo marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b")
_FILLER = re.compile(r"(?<=\d)(st|nd|rd|th|er)\b|\b(of|de)\b|[年月日]")
_CLOCK = re.compile(r"(\d\d?)(?::(\d\d?))?(?::(\d\d?(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)?")
_OFFSET = re.compile(r"(?:utc|gmt)? ?([+\-−])(\d\d?):?(\d\d)?(?: ?\(.*\)| utc)?")
_EPOCH = date(1970, 1, 1).toordinal()


def read_day(text: str) -> tuple[float, float]:
    """Return the start of a day, read day first and read month first; NaN where it is no date.

    >>> [seconds / DAY_SECONDS for seconds in read_day("2/1/1970") + read_day("3rd jan 1970")]
    [1.0, 31.0, 2.0, 2.0]
    """
    letters = unicodedata.normalize("NFKD", text[:60]).encode("ascii", "ignore").decode()
    if re.search("[年月]", text):
        letters = text[:60]
    words = _FILLER.sub(" ", _WEEKDAY.sub("", letters))
    parts = re.findall(r"[a-z]+|[0-9]+", words)
    if len(parts) == 1 and len(parts[0]) == 8:
        parts = [parts[0][:4], parts[0][4:6], parts[0][6:]]
    if len(parts) != 3:
        return math.nan, math.nan

    first, second, third = parts
    if len(first) == 4 and first.isdigit():
        only = _day(first, second, third)
    elif first.isalpha():
        only = _day(third, first, second)
    elif second.isalpha():
        only = _day(third, second, first)
    else:
        return _day(third, second, first), _day(third, first, second)
    return only, only


def _day(year: str, month: str, day: str) -> float:
    try:
        number = int(year)
        if len(year) == 2:
            number += 2000 if number < 69 else 1900
        if not FIRST_YEAR <= number <= LAST_YEAR:
            return math.nan
        return (date(number, _month(month), int(day)).toordinal() - _EPOCH) * DAY_SECONDS
    except (ValueError, OverflowError):
        return math.nan


def _month(word: str) -> int:
    if word.isdigit():
        return int(word)
    months = [
        number
        for number, names in enumerate(_MONTH_NAMES, start=1)
        if any(name.startswith(word) for name in names.split())
    ]
    return months[0] if len(months) == 1 and len(word) >= 3 else 0


def read_clock(text: str) -> float:
    """Return the seconds since midnight, or NaN.

    >>> read_clock("1:02:3"), read_clock("12:30 am")
    (3723.0, 1800.0)
    """
    if not (match := _CLOCK.fullmatch(text)):
        return math.nan
    hour, minute = int(match[1]), int(match[2] or 0)
    second = float((match[3] or "0").replace(",", "."))
    if match[4]:
        if not 1 <= hour <= 12:
            return math.nan
        hour = hour % 12 + (12 if match[4] == "p" else 0)
    seconds = hour * 3600 + minute * 60 + second
    return seconds if minute < 60 and second < 61 and seconds <= DAY_SECONDS else math.nan


def read_offset(text: str) -> float:
    """Return the seconds ahead of UTC, or NaN.

    >>> read_offset("+05:30"), read_offset("gmt-8")
    (19800.0, -28800.0)
    """
    if text in ZONES:
        return ZONES[text] * 3600.0
    if not (match := _OFFSET.fullmatch(text)) or int(match[2]) > 14 or int(match[3] or 0) > 59:
        return math.nan
    return (1 if match[1] == "+" else -1) * (int(match[2]) * 3600.0 + int(match[3] or 0) * 60)
