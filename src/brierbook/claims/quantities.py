"""The quantity rules: from a claim about a number to a threshold, and from that to an outcome."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from brierbook.claims.numerals import NUMERAL, THROUGH, read_numeral
from brierbook.claims.passages import Passage, grammar
from brierbook.claims.readings import Threshold
from brierbook.claims.stated import stated
from brierbook.errors import AmbiguousError, UsageError
from brierbook.formats.typed.days import MONTH
from brierbook.model.dossiers import Bounds
from brierbook.model.months import add_months
from brierbook.model.wording import listing, quote
from brierbook.rules.claims.rulebook import ClaimRulebook

_SCALES = {"thousand": 3, "k": 3, "million": 6, "m": 6, "mn": 6, "billion": 9, "b": 9, "bn": 9}
_SCALES |= {"trillion": 12, "tn": 12}
_UP = r"(?:ris|increas)(?:e|es|ing)|(?:grow|climb|jump|gain|soar)(?:s|ing)?|up|higher|more"
_DOWN = r"(?:declin|decreas)(?:e|es|ing)|(?:fall|drop|shrink|sink)(?:s|ing)?|down|lower|fewer|less"
_BOUNDS = {
    "least": r"at least|no (?:less|fewer|lower) than|at or above",
    "most": r"at most|no (?:more|higher) than|at or below",
    "above": r"(?:more|higher|greater) than|above|over|exceeds?|tops?|surpass(?:es)?|past",
    "below": r"(?:less|fewer|lower) than|below|under",
    "about": r"about|around|roughly|approximately|near(?:ly)?|almost",
}


def _amount(name: str) -> str:
    return (
        rf"(?P<{name}_sign>-|minus )?(?P<{name}_money>[$€£])?(?P<{name}>{NUMERAL})"
        rf"(?: ?(?P<{name}_scale>{'|'.join(_SCALES)})\b)?(?P<{name}_share> ?(?:%|per ?cent))?"
    )


_QUANTITY = grammar(
    rf"(?<![\w.$€£-])(?:(?:(?P<up>{_UP})|(?P<down>{_DOWN})) "
    r"(?:(?P<to>to )|by |(?P<start>from \S+ to ))?"
    r"|(?P<reach>reach(?:es)?|hits?|go(?:es)? to) )?"
    rf"(?:(?:{'|'.join(f'(?P<{name}>{words})' for name, words in _BOUNDS.items())}) )?"
    rf"(?:(?:between |from )?{_amount('first')}{THROUGH})?{_amount('last')}"
    r"(?:(?P<or_more>\+| or (?:more|higher|above))|(?P<or_less> or (?:less|fewer|lower|below)))?"
    r"(?![\w-]|[.,][0-9])"
)
_TIME = grammar(
    r"\b(?:(?:in|by|of|before|during|until|through|for|than|since|Q[1-4]|H[12])[-\s]"
    r"(?:early |late |mid[-\s])?(?:19|20)[0-9]{2}(?:-[0-9]{2}){0,2}\b(?![.,][0-9])"
    rf"|(?:[0-9]{{1,2}}(?:st|nd|rd|th)? )?(?-i:(?=[A-Z])){MONTH}\b"
    r"(?: [0-9]{1,2}\b)?(?:,? [0-9]{4})?"
    rf"|(?:in|within|next) (?:{NUMERAL}{THROUGH})?{NUMERAL} (?:day|week|month|year)s?"
    r"|phase [1-4]|S&P [0-9]+|(?:FTSE|Nasdaq|Nikkei|Russell|Fortune|Stoxx) [0-9]+)"
)
_DIRECTION = grammar(rf"\b(?:(?P<up>{_UP})|{_DOWN}|(?P<times>doubles?|triples?|halves?))\b")
_TIMES = {"d": Decimal(2), "t": Decimal(3), "h": Decimal("0.5")}


@dataclass(frozen=True, slots=True)
class Figure:
    series: str
    value: Decimal
    published_on: date


@dataclass(frozen=True, slots=True)
class Settled:
    state: Literal["occurred", "not_occurred", "unresolvable"] | None
    """`None` while the series may yet publish."""
    value: Decimal | None
    """To be stored and shown. How far off the claim was plays no part in a score (Q6)."""


def read_threshold(
    text: str, rulebook: ClaimRulebook, *, baseline: Decimal | None = None
) -> Threshold | None:
    """Read the one number or direction in some words. A percentage is read as points: 5% is 5.

    `baseline` is the figure that a bare direction, such as “will rise”, starts from.

    >>> from brierbook.rules.claims.loading import built_in
    >>> found = read_threshold("Sales will be about $2 million in 2031.", built_in())
    >>> found.rule, int(found.low), int(found.high)
    ('Q4', 1600000, 2400000)
    """
    passage = _figures(Passage.of(text), rulebook)
    found = list(passage.matches(_QUANTITY))
    # A count such as “one” gives way to a figure that is plainly the claim's.
    found = list(filter(_is_plain, found)) or found
    if len(found) > 1:
        numbers = listing((quote(each[0]) for each in found), last="or")
        raise AmbiguousError(f"The threshold could be {numbers}. Give just the words that set it.")
    if not found:
        return _direction(passage, baseline)
    return _threshold(passage, found[0], rulebook, baseline)


def plain_threshold(claim: Passage, rulebook: ClaimRulebook) -> Threshold | None:
    """Return a threshold only where the claim is plainly about one figure."""
    passage = _figures(claim, rulebook)
    found = list(filter(_is_plain, passage.matches(_QUANTITY)))
    return _threshold(passage, found[0], rulebook, None) if len(found) == 1 else None


def settle(
    bounds: Bounds,
    *,
    series: str,
    figure: Figure | None,
    deadline: date,
    as_of: date,
    rulebook: ClaimRulebook,
) -> Settled:
    """Decide a claim from the named series alone (Q1), if that publishes in time (Q5)."""
    if figure and figure.series.casefold().split() != series.casefold().split():
        raise UsageError(
            f"Only {quote(series)} decides this event, and {quote(figure.series)} cannot stand in."
        )
    last_day = add_months(deadline, rulebook.windows.unresolvable_months)
    if figure is None or figure.published_on > min(as_of, last_day):
        return Settled("unresolvable" if as_of > last_day else None, None)
    return Settled("occurred" if bounds.include(figure.value) else "not_occurred", figure.value)


def _figures(passage: Passage, rulebook: ClaimRulebook) -> Passage:
    """Leave out the numbers that are times, names or probabilities."""
    for words in [*passage.find(_TIME), *(each.words for each in stated(passage, rulebook))]:
        passage = passage.without(words.start, words.end)
    return passage


def _is_plain(found: re.Match[str]) -> bool:
    return found[0] != found["last"]


def _threshold(
    passage: Passage, found: re.Match[str], rulebook: ClaimRulebook, baseline: Decimal | None
) -> Threshold:
    last, moves = _value(found, "last"), bool(found["up"] or found["down"])
    arrives = bool(found["to"] or found["start"])
    strict = bool(found["above"] or found["below"])
    # “Fall below 2%” names a level, and “fall by more than 2%” a change.
    level = arrives or bool(re.search(r"\b(?:above|below|under|past)\b", found[0].lower()))
    change = moves and not level
    rule: Literal["Q2", "Q3", "Q4"]
    low: Decimal | None
    high: Decimal | None
    if found["first"]:
        rule, (low, high), strict = "Q4", sorted([_value(found, "first"), last]), False
    elif found["least"] or found["or_more"] or found["above"]:
        rule, low, high = "Q2" if strict else "Q4", last, None
    elif found["most"] or found["or_less"] or found["below"]:
        rule, low, high = "Q2" if strict else "Q4", None, last
    elif (arrives or found["reach"]) and not found["about"]:
        falls = found["down"] or (found["reach"] and baseline is not None and baseline > last)
        rule, (low, high) = "Q2", (None, last) if falls else (last, None)
    else:
        rule = "Q4" if found["about"] else "Q3"
        band = abs(last) * Decimal(str(rulebook.thresholds.band))
        low, high = last - band, last + band
    sign = -1 if change and found["down"] else 1
    ends = [None if end is None else float(sign * end) for end in (low, high)[::sign]]
    return Threshold(rule, ends[0], ends[1], strict, change, passage.words(*found.span()))


def _value(found: re.Match[str], name: str) -> Decimal:
    # In “2 to 3 million”, the scale is that of both.
    shared = name == "first" and read_numeral(found[name]) <= read_numeral(found["last"])
    scale = found[f"{name}_scale"] or (found["last_scale"] if shared else None)
    value = read_numeral(found[name]) * 10 ** _SCALES.get((scale or "").lower(), 0)
    return Decimal(-value if found[f"{name}_sign"] else value)


def _direction(passage: Passage, baseline: Decimal | None) -> Threshold | None:
    if not (found := _DIRECTION.search(passage.text)):
        return None
    words = passage.words(*found.span())
    factor = _TIMES[found["times"][0].lower()] if found["times"] else Decimal(1)
    if found["times"] and baseline is None:
        raise AmbiguousError(f"{quote(words.text)} from what? Give the figure that it starts from.")
    level = float(factor * (baseline or 0))
    low, high = (level, None) if found["up"] or factor > 1 else (None, level)
    return Threshold("Q2", low, high, factor == 1, baseline is None, words)
