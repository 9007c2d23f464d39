"""From what a coder chose to an item. The words decide the bin and the deadline, not the coder."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from brierbook.arena.claims.checks import value_of
from brierbook.arena.values import write_number
from brierbook.claims import coder
from brierbook.claims.anchors import Dating, deadline_of
from brierbook.claims.readings import Reading, Words
from brierbook.errors import UsageError, about
from brierbook.model.wording import quote
from brierbook.rules.claims.rulebook import ClaimRulebook, by_name


@dataclass(frozen=True, slots=True)
class Choice:
    """One item of a coding. What is `None` is as the rule-based coder proposes, and "" is none."""

    event: str | int
    part: int | None = None
    """Which part of a proposed split it is, from 0. By default they go in order."""
    probability_words: str | None = None
    bin: str | None = None
    probability: float | None = None
    """These two are for words that are neither in the lexicon nor a plain number."""
    denies: bool | None = None
    deadline_words: str | None = None
    date: str | date | None = None
    """The outside fact that the anchor table asks for, or the day that unusual words name."""
    anchor: str | None = None
    """The row under which unusual words fall."""
    condition: str | int | None = None
    base_class: str | None = None
    affiliated: bool = False


@dataclass(frozen=True, slots=True)
class Said:
    """A statement, as the rules need it."""

    quote: str
    said_on: date
    annual_list: bool
    rulebook: ClaimRulebook

    def read(self, text: str | None = None) -> Reading:
        return coder.read(
            text or self.quote, self.said_on, self.rulebook, annual_list=self.annual_list
        )

    def find(self, field: str, typed: str | None, proposed: Words | None) -> Words | None:
        if typed is None or (proposed and typed.strip() == proposed.text):
            return proposed
        if not (typed := typed.strip()):
            return None
        if (start := self.quote.find(typed)) < 0:
            with about(field):
                raise UsageError(f"{quote(typed)} is not in the quote. Copy the words exactly.")
        return Words(typed, start, start + len(typed))


def item_of(choice: Choice, said: Said, proposed: Reading, given: date | None) -> dict[str, Any]:
    """Return an item as an entry holds it, but for its events. `given` is the choice's date."""
    if choice.condition is None and proposed.condition_words:
        with about("condition"):
            raise UsageError(
                f"The claim rests on {quote(proposed.condition_words.text)}. "
                'Name that event with --condition, or give --condition "" if it is none.'
            )
    with about("deadline_words"):
        dating = _dating(choice, said, proposed, given)
    return value_of(
        **_strength(choice, said, proposed),
        denies=not proposed.asserts if choice.denies is None else bool(choice.denies),
        deadline=dating.deadline,
        anchor=dating.anchor,
        deadline_words=span_of(dating.words),
        tags=[*["affiliated"] * bool(choice.affiliated), *dating.tags],
        base_class=choice.base_class or None,
    )


def span_of(words: Words | None) -> list[int] | None:
    return [words.start, words.end] if words else None


def _strength(choice: Choice, said: Said, proposed: Reading) -> dict[str, Any]:
    words = said.find("probability_words", choice.probability_words, proposed.probability_words)
    read = said.read(words.text) if words and words != proposed.probability_words else proposed
    bin_, stated = read.bin, read.stated_probability
    with about("bin"):
        if bin_ is None and stated is None:
            bin_, stated = choice.bin or None, choice.probability
            if (bin_ is None) == (stated is None):
                raise UsageError("The lexicon has none of these words, so choose one --bin.")
            if stated is not None and not (words and 0 <= stated <= 1):
                raise UsageError("A stated probability is from 0 to 1, and needs its words.")
        elif choice.bin not in (None, "", bin_) or choice.probability not in (None, stated):
            assert read.probability_words
            gives = f"bin {bin_}" if stated is None else f"{stated:g}"
            raise UsageError(
                f"{quote(read.probability_words.text)} gives {gives}. Only words decide that, "
                "so point at others if they carry the claim."
            )
    return {
        "bin": bin_,
        "stated_probability": None if stated is None else write_number(stated),
        "probability_words": span_of(words or proposed.probability_words),
    }


def _dating(choice: Choice, said: Said, proposed: Reading, given: date | None) -> Dating:
    words = said.find("deadline_words", choice.deadline_words, proposed.deadline_words)
    asked = tuple(each for each in proposed.questions if each.about == "deadline")
    if choice.deadline_words is None and asked and not words:
        raise UsageError(f'{asked[0].asks} Give its --deadline-words, or "" if it is undated.')
    if words == proposed.deadline_words and (words or proposed.deadline):
        found = Dating(proposed.deadline, proposed.anchor, words, questions=asked)
    else:
        found = _read(words, said, {})
    with about("date"):
        if fact := next((each for each in found.questions if each.fact), None):
            if given is None:
                raise UsageError(f"{fact.asks} Give it as the --date.")
            found = _read(words, said, {fact.fact or "": given})
        elif words and found.deadline is None and not (found.words and not found.questions):
            return _by_hand(choice, said, words, given)
        elif given and given != found.deadline:
            gives = f"the anchor table gives {found.deadline or 'none'}"
            raise UsageError(f"Only the person's words set a deadline, and {gives}.")
    return Dating(found.deadline, found.anchor, words, found.tags)


def _read(words: Words | None, said: Said, facts: dict[str, date]) -> Dating:
    text = words.text if words else ""
    return deadline_of(text, said.said_on, said.rulebook, facts=facts, annual_list=said.annual_list)


def _by_hand(choice: Choice, said: Said, words: Words, given: date | None) -> Dating:
    """Date words that the rule-based coder cannot read, such as the name of a festival."""
    row = by_name(said.rulebook.anchors).get(choice.anchor or "")
    if not (given and row and row.kind != "undated"):
        raise UsageError(
            f"The anchor table reads no date in {quote(words.text)}. If one of its rows covers "
            "them, give that --anchor and the --date. If not, the claim is undated: give no words."
        )
    return Dating(given, row.name, words, ("table_dated",) * (row.origin == "table"))
