"""A claim's deadline, by the anchor table. Where the words leave doubt there is none."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from types import MappingProxyType

from brierbook.claims.deadlines import deadlines
from brierbook.claims.passages import Passage, grammar
from brierbook.claims.phrases import occurrences
from brierbook.claims.readings import Question, Words
from brierbook.claims.times import Time, nearest_new_year
from brierbook.errors import UsageError
from brierbook.model.months import add_months
from brierbook.model.wording import listing, quote
from brierbook.rules.claims.rulebook import Anchor, ClaimRulebook

NO_FACTS: Mapping[str, date] = MappingProxyType({})
_NEW_YEAR_DAYS = 31
_LIST = grammar(
    r"\b(?:(?:predictions|forecasts) for (?P<after>20[0-9]{2})"
    r"|(?P<before>20[0-9]{2}) (?:predictions|forecasts))\b"
)
_AT = grammar(r"\b(?:at|by|before|during|on) (?:(?:the|its|their|next|this|(?-i:[A-Z]\S*)) )*$")


@dataclass(frozen=True, slots=True)
class Dating:
    deadline: date | None = None
    anchor: str | None = None
    words: Words | None = None
    tags: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()


@dataclass(frozen=True, slots=True)
class Setting:
    """What is known of a statement besides its words."""

    said_on: date
    rulebook: ClaimRulebook
    facts: Mapping[str, date]
    """The outside dates, each under the name of the row that asks for it."""
    annual_list: bool

    def __post_init__(self) -> None:
        outside = [row.name for row in self.rulebook.anchors if row.kind == "outside"]
        if unknown := [name for name in self.facts if name not in outside]:
            raise UsageError(
                f"The anchor table asks for no fact called {quote(unknown[0])}. "
                f"It asks for {listing(outside) or 'none'}."
            )
        if self.annual_list and not _near_new_year(self.said_on):
            raise UsageError(
                f"A list for the year comes out within {_NEW_YEAR_DAYS} days of 1 January, "
                f"and this was said on {self.said_on}."
            )

    def row(self, kind: str) -> Anchor | None:
        return next((row for row in self.rulebook.anchors if row.kind == kind), None)


def deadline_of(
    words: str,
    said_on: date,
    rulebook: ClaimRulebook,
    *,
    facts: Mapping[str, date] = NO_FACTS,
    annual_list: bool = False,
) -> Dating:
    """Read the words that a coder has picked out as giving the deadline."""
    return dated(Passage.of(words), Setting(said_on, rulebook, facts, annual_list))


def is_annual_list(title: str, said_on: date) -> bool:
    """Tell whether a title announces predictions for a year that is just beginning."""
    year = str(nearest_new_year(said_on).year)
    return _near_new_year(said_on) and any(year in m.groups() for m in _LIST.finditer(title))


def dated(
    claim: Passage, setting: Setting, *, negative: bool = False, pointed: Passage | None = None
) -> Dating:
    """Date one claim. With `pointed`, only the words that touch it count."""
    pointed = pointed or claim
    named = [
        t for t in deadlines(claim, setting.said_on, negative=negative) if pointed.holds(t.words)
    ]
    ahead = [time for time in named if _is_ahead(time, setting)]
    for row in setting.rulebook.anchors:
        cues = occurrences(claim, row.phrases) if row.kind == "outside" else []
        for words in filter(pointed.holds, cues):
            if not ahead or _outranks(claim, row, words, ahead):
                return _from_outside(row, words, setting)
    if ahead:
        return _from_words(ahead, setting)
    if setting.annual_list and (yearly := setting.row("annual_list")):
        return Dating(date(nearest_new_year(setting.said_on).year, 12, 31), yearly.name)
    if named:
        return _asking(named[0].words, "is before the statement.")
    undated = setting.row("undated")
    vague = list(filter(pointed.holds, occurrences(claim, undated.phrases if undated else ())))
    return Dating(None, undated.name if undated else None, vague[-1] if vague else None)


def _is_ahead(time: Time, setting: Setting) -> bool:
    # In a list for the year that is put out a little early, “this year” is not the old one.
    loose = setting.annual_list and time.kind in ("month", "quarter", "year", "second_half")
    first = max(setting.said_on, nearest_new_year(setting.said_on)) if loose else setting.said_on
    return not time.span or time.span.last >= first


def _near_new_year(day: date) -> bool:
    return abs((day - nearest_new_year(day)).days) <= _NEW_YEAR_DAYS


def _outranks(claim: Passage, row: Anchor, words: Words, ahead: list[Time]) -> bool:
    """“At the summit in May” ends with the summit, but a full date leaves nothing to ask."""
    led = _AT.search(claim.before(words.start)) or words.text.lower().startswith("at ")
    return bool(led) and row.origin != "table" and all(time.kind != "date" for time in ahead)


def _from_outside(row: Anchor, words: Words, setting: Setting) -> Dating:
    if row.name not in setting.facts:
        question = Question("deadline", row.asks or "", words, row.name)
        return Dating(None, row.name, words, questions=(question,))
    fact = setting.facts[row.name]
    if fact.year > 9000 or (deadline := add_months(fact, row.months)) < setting.said_on:
        fault = (
            "too far off"
            if fact > setting.said_on
            else f"before the statement of {setting.said_on}"
        )
        raise UsageError(f"With {row.name} on {fact}, the deadline would be {fault}.")
    return Dating(deadline, row.name, words, ("table_dated",) if row.origin == "table" else ())


def _from_words(ahead: list[Time], setting: Setting) -> Dating:
    readable = {time.span.last: time for time in reversed(ahead) if time.span}
    if not readable:
        return _asking(ahead[0].words, ahead[0].doubt)
    if len(readable) > 1:
        choices = listing((quote(time.words.text) for time in ahead if time.span), last="or")
        return Dating(questions=(Question("deadline", f"Is the deadline {choices}?"),))
    ((deadline, time),) = readable.items()
    if row := setting.row(time.kind):
        return Dating(deadline, row.name, time.words)
    return _asking(time.words, "has no row in the anchor table.")


def _asking(words: Words, doubt: str) -> Dating:
    asks = f"{quote(words.text)} {doubt} Do other words give a deadline, or is it undated?"
    return Dating(questions=(Question("deadline", asks, words),))
