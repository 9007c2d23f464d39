"""The words in a passage that name a time, and the days that they cover."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import TypeAlias

from brierbook.claims.numerals import NUMERAL, THROUGH, read_numeral
from brierbook.claims.passages import Passage, grammar
from brierbook.claims.readings import Words
from brierbook.errors import AmbiguousError
from brierbook.formats.typed.days import MONTH, Span, read_span
from brierbook.model.months import add_months
from brierbook.rules.claims.rulebook import AnchorKind

_Reader: TypeAlias = Callable[[re.Match[str], date], tuple[AnchorKind, Span]]

_YEAR = r"(?:(?:19|20|21)[0-9]{2}|'[0-9]{2})(?![0-9%]|[.,][0-9])"
_OF_YEAR = rf"(?:,? ?(?:of |in )?(?P<year>{_YEAR}|(?:this|next|last|the) year))?"
_DAY = r"(?P<day>[0-3]?[0-9])(?:st|nd|rd|th)?(?![0-9%]|[.,:][0-9])"
_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_PLACES = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": 4, "final": 4}
_UNIT = r"(?P<unit>day|week|month|quarter|year|decade)s?"
_COUNT = rf"(?:{NUMERAL}{THROUGH})?(?P<count>{NUMERAL}|half an?|an?)[-\s]"
_HALF = r"(?P<half> and a half)?"
_LENGTHS = {"day": 1, "week": 7, "month": 1, "quarter": 3, "year": 12, "decade": 120}


@dataclass(frozen=True, slots=True)
class Time:
    words: Words
    kind: AnchorKind
    span: Span | None
    doubt: str = ""
    """Why it has no span, in words that follow a quotation."""


def times(passage: Passage, today: date) -> list[Time]:
    """Return the times in order. Of two that overlap, the earlier and then the longer stays."""
    kept: list[Time] = []
    for time in sorted(_all(passage, today), key=lambda t: (t.words.start, -t.words.end)):
        if not kept or time.words.start >= kept[-1].words.end:
            kept.append(time)
    return kept


def nearest_new_year(day: date) -> date:
    return date(day.year + (day.month > 6), 1, 1)


def _all(passage: Passage, today: date) -> Iterator[Time]:
    for pattern, reader in _SPELLINGS:
        for found in passage.matches(pattern):
            words = passage.words(*found.span())
            try:
                yield Time(words, *reader(found, today))
            except AmbiguousError as doubt:
                yield Time(words, "date", None, str(doubt))
            except (ValueError, OverflowError):
                yield Time(words, "date", None, "is no day of the calendar.")


def _span(words: str, today: date) -> Span:
    span = read_span(" ".join(words.lower().replace("'", "20").split()), today, "future")
    if span is None:
        raise ValueError(words)
    return span


def _year(found: re.Match[str]) -> str:
    year = " ".join((found["year"] or "").lower().split())
    return f"20{year}" if len(year) == 2 else year.replace("the year", "this year")


def _as_written(kind: AnchorKind) -> _Reader:
    return lambda found, today: (kind, _span(found[0].replace("'", ""), today))


def _date(found: re.Match[str], today: date) -> tuple[AnchorKind, Span]:
    return "date", _span(f"{found['day']} {found['month']} {_year(found)}", today)


def _month(found: re.Match[str], today: date) -> tuple[AnchorKind, Span]:
    span = _span(f"{found['month']} {_year(found)}", today)
    if found["next"] and not found["year"] and span.last.year == today.year:
        if span.first > today:
            raise AmbiguousError(f"could be in {today.year} or in {today.year + 1}.")
        span = _span(f"{found['month']} next year", today)
    return "month", span


def _quarter(found: re.Match[str], today: date) -> tuple[AnchorKind, Span]:
    number = _PLACES.get(found["number"].lower(), found["number"])
    return "quarter", _span(f"q{number} {_year(found)}", today)


def _half(found: re.Match[str], today: date) -> tuple[AnchorKind, Span]:
    first = found["number"].lower() in ("1", "first")
    last = _span(f"{'june' if first else 'december'} {_year(found)}", today).last
    return "first_half" if first else "second_half", Span(date(last.year, last.month - 5, 1), last)


def _period(found: re.Match[str], today: date) -> tuple[AnchorKind, Span]:
    unit, ahead = found["unit"].lower(), "next" in found[0].lower()
    if unit == "decade":
        return _decade(today.year + 10 * ahead)
    kinds: dict[str, AnchorKind] = {"month": "month", "quarter": "quarter", "year": "year"}
    return kinds.get(unit, "within"), _span(f"{'next' if ahead else 'this'} {unit}", today)


def _decade(year: int) -> tuple[AnchorKind, Span]:
    first = year - year % 10
    return "decade_end", Span(date(first, 1, 1), date(first + 9, 12, 31))


def _years(found: re.Match[str], today: date) -> tuple[AnchorKind, Span]:
    return "year", _span(found["year"][:2] + found["to"] if found["to"] else found["year"], today)


def _length(found: re.Match[str], today: date) -> tuple[AnchorKind, Span]:
    word, unit = (found["count"] or "a").lower(), found["unit"].lower()
    count = 0.5 if word.startswith("half") else 1 if word in ("a", "an") else read_numeral(word)
    steps = (float(count) + 0.5 * bool(found["half"])) * _LENGTHS[unit]
    if not steps.is_integer():
        raise AmbiguousError("is no whole number of months or days.")
    if unit in ("day", "week"):
        return "within", Span(today, today + timedelta(steps))
    return "decade" if steps == 120 else "within", Span(today, add_months(today, int(steps)))


_THIS_OR_NEXT = r"(?:this|(?<!the\s)next|(?:the )?(?:end|rest) of (?:the |this )?(?:next )?)"
_HENCE = r"(?: from (?:now|today)|'? time| away)?"
_READERS: dict[str, _Reader] = {
    r"[0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4}": _as_written("date"),
    rf"(?:{_WEEKDAY},? )?(?:the )?{_DAY} (?:of )?(?P<month>{MONTH})\b{_OF_YEAR}": _date,
    rf"(?:{_WEEKDAY},? )?(?P<month>{MONTH})\.? (?:the )?{_DAY}{_OF_YEAR}": _date,
    r"christmas(?: eve| day)?|new year's (?:eve|day)": _as_written("date"),
    rf"(?:this |next )?{_WEEKDAY}": _as_written("date"),
    r"this time next year": lambda _, today: ("within", Span(today, add_months(today, 12))),
    r"tomorrow|tonight": _as_written("within"),
    rf"(?:this |(?P<next>next ))?(?P<month>{MONTH})\b(?:\.(?= [0-9]))?{_OF_YEAR}": _month,
    rf"Q(?P<number>[1-4]){_OF_YEAR}": _quarter,
    rf"(?P<year>{_YEAR})[-\s]?Q(?P<number>[1-4])": _quarter,
    r"(?P<number>[1-4])Q ?(?P<year>(?:20)?[0-9]{2})?": _quarter,
    rf"the (?P<number>{'|'.join(_PLACES)})[-\s]quarter{_OF_YEAR}": _quarter,
    rf"H(?P<number>[12]){_OF_YEAR}": _half,
    r"(?P<number>[12])H ?(?P<year>(?:20)?[0-9]{2})": _half,
    rf"(?:the )?(?P<number>first|second|latter|back) half{_OF_YEAR}": _half,
    rf"{_THIS_OR_NEXT} ?{_UNIT}(?<!s)": _period,
    rf"(?:the )?{_UNIT}(?:'s)?(?:[-\s]end| is (?:out|over)| ends)": _period,
    r"(?<=within\s)the (?P<unit>month|year|decade)": _period,
    r"the new year": lambda _, today: ("year", _span(str(nearest_new_year(today).year), today)),
    r"the (?P<year>2[01][0-9]0)'?s": lambda found, _: _decade(int(found["year"])),
    rf"(?:the year )?(?P<year>{_YEAR})(?:[-/](?P<to>[2-9][0-9])\b)?": _years,
    rf"the (?:next|coming) (?:{_COUNT})?{_UNIT}{_HALF}(?<!s)": _length,
    rf"(?:the (?:next|coming) )?{_COUNT}{_UNIT}{_HALF}{_HENCE}": _length,
}
_SPELLINGS = [(grammar(rf"(?<![\w$€£.])(?:{each})(?!\w)"), read) for each, read in _READERS.items()]
