"""The English for a day or a run of days. Weeks run from Monday to Sunday.

The spellings are listed here because dateparser guesses: it takes “March 32” for a day in 2032,
“2031-13-01” for 13 January and “5” for May.
"""

import re
from calendar import monthrange
from collections.abc import Callable
from datetime import date, timedelta
from typing import Literal, NamedTuple

from brierbook.errors import AmbiguousError

Prefer = Literal["future", "past"]

_MONTHS = "jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? may june? july? aug(?:ust)? "
_MONTHS += "sep(?:t|tember)? oct(?:ober)? nov(?:ember)? dec(?:ember)?"
_WEEKDAYS = "mon(?:day)? tue(?:s|sday)? wed(?:nesday)? thu(?:rs?|rsday)? fri(?:day)? "
_WEEKDAYS += "sat(?:urday)? sun(?:day)?"
MONTH, WEEKDAY = (f"(?:{names.replace(' ', '|')})" for names in (_MONTHS, _WEEKDAYS))
_COUNTS = "one two three four five six seven eight nine ten eleven twelve"
COUNT = rf"(?:\d+|an?|{_COUNTS.replace(' ', '|')})"
_UNIT = "(day|week|month|quarter|year)"
_YEAR = r"(?:(?: of)? (\d{4}|(?:this|next|last) year))?"
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_STEPS = {"last": -1, "next": 1, "yesterday": -1, "tomorrow": 1}
_FEASTS = {
    "christmas eve": "24 dec",
    "christmas(?: day)?": "25 dec",
    "new year'?s eve": "31 dec",
    "new year(?:'?s(?: day)?)?": "1 jan",
}


class Span(NamedTuple):
    first: date
    last: date


def read_span(text: str, today: date, prefer: Prefer) -> Span | None:
    """Read lower-case words, or return None. An impossible date raises ValueError.

    >>> [str(day) for day in read_span("q2", date(2031, 3, 5), "future")]
    ['2031-04-01', '2031-06-30']
    """
    for feast, day in _FEASTS.items():
        text = re.sub(f"^{feast}", day, text)
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|^(?:the )?end of (?:the )?|\bthe ", "", text)
    if match := re.fullmatch(rf"({WEEKDAY})\.? (.*\d.*)", text):
        span = _dated(match[2], today, prefer)
        if span and (span.first != span.last or span.last.weekday() != _place(match[1], _WEEKDAYS)):
            raise ValueError("the weekday is not that of the date")
        return span
    return _relative(text, today, prefer) or _dated(text, today, prefer)


def read_count(word: str) -> int:
    """Read a word that matches COUNT."""
    return int(word) if word.isdigit() else 1 if word[0] == "a" else _place(word, _COUNTS) + 1


def _relative(text: str, today: date, prefer: Prefer) -> Span | None:
    if text in ("today", "tonight", "tomorrow", "yesterday"):
        return _period(today, "day", _STEPS.get(text, 0))
    if match := re.fullmatch(rf"(this|next|last) {_UNIT}", text):
        return _period(today, match[2], _STEPS.get(match[1], 0))
    if match := re.fullmatch(rf"(in )?({COUNT}) {_UNIT}s?(?(1)| (ago|from now))", text):
        steps = read_count(match[2]) * (-1 if match[4] == "ago" else 1)
        first, last = _period(today, match[3], steps)
        if match[3] in _MONTHS_IN:
            first, last = _months(today.year, today.month + steps * _MONTHS_IN[match[3]], 1)
        into = today.weekday() if match[3] == "week" else today.day - 1
        return _period(min(first + timedelta(into), last))
    if match := re.fullmatch(rf"(?:(this|next|last) )?({WEEKDAY})", text):
        ahead = _place(match[2], _WEEKDAYS) - today.weekday()
        days = {
            "next": ahead + 7,
            "last": ahead % 7 - 7,
            "this": ahead % 7 if prefer == "future" else ahead,
            None: ahead % 7 if prefer == "future" else -(-ahead % 7),
        }
        return _period(today, "day", days[match[1]])
    return None


def _dated(text: str, today: date, prefer: Prefer) -> Span | None:
    def placed(year: str | None, within: Callable[[int], Span]) -> Span:
        if year:
            return within(int(year) if year.isdigit() else today.year + _STEPS.get(year[:4], 0))
        span = within(today.year)
        if prefer == "future":
            return span if span.last >= today else within(today.year + 1)
        return span if span.first <= today else within(today.year - 1)

    if span := _numeric(text):
        return span
    if match := re.fullmatch(rf"q([1-4]){_YEAR}", re.sub(r"^(\d{4})[ -]?(q\d)$", r"\2 \1", text)):
        quarter = int(match[1])
        return placed(match[2], lambda year: _months(year, 3 * quarter - 2, 3))

    text = re.sub(r"\. ?|(?<=\w)-(?=[a-z])|(?<=[a-z])-(?=\d)", " ", text).strip()
    text = re.sub(rf"^({MONTH}) (\d\d?)\b", r"\2 \1", text)
    if match := re.fullmatch(rf"(?:(\d\d?) (?:of )?)?({MONTH}){_YEAR}", text):
        day, month = match[1], _place(match[2], _MONTHS) + 1
        unit = "day" if day else "month"
        return placed(match[3], lambda year: _period(date(year, month, int(day or 1)), unit))
    if match := re.fullmatch(r"(\d\d?) (?:de )?([^\W\d]{3,}) (?:de )?(\d{4})", text):
        return _translated(int(match[1]), match[2], int(match[3]))
    return None


def _numeric(text: str) -> Span | None:
    if match := re.fullmatch(r"(\d{4})(?:(\d\d)(\d\d)|[-/.](\d\d?)[-/.](\d\d?))", text):
        return _period(date(*(int(part) for part in match.groups() if part)))
    if match := re.fullmatch(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})", text):
        return _period(_numbered(int(match[1]), match[2], int(match[3]), int(match[4])))
    if match := re.fullmatch(r"(\d{4})-?w(\d\d)(?:-?(\d))?", text):
        start = date.fromisocalendar(int(match[1]), int(match[2]), int(match[3] or 1))
        return _period(start, "day" if match[3] else "week")
    if match := re.fullmatch(r"(\d{4})(?:-(\d\d))?", text):
        return _period(date(int(match[1]), int(match[2] or 1), 1), "month" if match[2] else "year")
    return None


def _numbered(first: int, mark: str, second: int, year: int) -> date:
    # No country writes the month first between full stops.
    if first > 12 or first == second or (mark == "." and second <= 12):
        return date(year, second, first)
    if second > 12:
        return date(year, first, second)
    raise AmbiguousError(
        "could have the day or the month first. "
        f"Write {date(year, second, first)} or {date(year, first, second)}."
    )


def _translated(day: int, month: str, year: int) -> Span | None:
    """Ask dateparser for the month alone, in the languages that files may use."""
    import dateparser

    found = dateparser.parse(
        f"15 {month} 2001",
        languages=["de", "fr", "es", "it", "pt", "nl"],
        settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]},
    )
    if found is None or (found.day, found.year) != (15, 2001):
        return None
    return _period(date(year, found.month, day))


def _period(day: date, unit: str = "day", steps: int = 0) -> Span:
    """Return the day, week, month, quarter or year that is `steps` from the one holding `day`."""
    if size := _MONTHS_IN.get(unit):
        return _months(day.year, day.month - (day.month - 1) % size + steps * size, size)
    if unit == "week":
        monday = day + timedelta(7 * steps - day.weekday())
        return Span(monday, monday + timedelta(6))
    return Span(day + timedelta(steps), day + timedelta(steps))


def _months(year: int, month: int, size: int) -> Span:
    """Return `size` months within one year. `month` may run over into other years."""
    year, before = divmod(12 * year + month - 1, 12)
    first, last = date(year, before + 1, 1), before + size
    return Span(first, date(year, last, monthrange(year, last)[1]))


def _place(word: str, names: str) -> int:
    return next(place for place, name in enumerate(names.split()) if re.fullmatch(name, word))
