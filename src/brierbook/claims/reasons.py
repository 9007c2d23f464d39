"""The reasons not to admit a statement that its words give away. A person decides."""

from collections.abc import Iterator
from datetime import date

from brierbook.claims.lexicon import advice
from brierbook.claims.passages import Passage, grammar
from brierbook.claims.phrases import occurrences
from brierbook.claims.readings import Reading, Suggestion, Words
from brierbook.rules.claims.rulebook import ClaimRulebook, by_name

# “We will see a recession” promises nothing.
_UNDERGONE = grammar(
    r" (?:\w+ly |all |never |not |soon )*(?:see|have|be|get|know|look|find|need)\b"
)
_RECALLED = grammar(r" (?:that )?(?:\w+ ){1,3}(?:was|were|did|had)\b(?!.*\b(?:will|going to)\b).*")
_INTERNAL = grammar(
    r"\b(?:lay(?:ing)?[-\s]?offs?|job cuts|redundancies|hire|appoint|fire|closures?"
    r"|shut(?:ting)? down|clos(?:e|ing) (?:its|their)|cut \S+ (?:jobs|staff))\b"
)


def suggestions(
    statement: Passage, reading: Reading, said_on: date, rulebook: ClaimRulebook
) -> tuple[Suggestion, ...]:
    found: dict[str, Words | None] = {}
    for name, words in _cues(statement, reading, said_on, rulebook):
        if name in by_name(rulebook.reasons):
            found.setdefault(name, words)
    if not found and not _looks_ahead(statement, reading):
        found["NOT_FORECAST"] = None
    return tuple(Suggestion(*pair) for pair in found.items())


def _looks_ahead(statement: Passage, reading: Reading) -> bool:
    if reading.deadline or reading.deadline_words or any(each.words for each in reading.questions):
        return True
    said = reading.probability_words
    return said is not None and not _RECALLED.fullmatch(statement.after(said.end))


def _cues(
    statement: Passage, reading: Reading, said_on: date, rulebook: ClaimRulebook
) -> Iterator[tuple[str, Words]]:
    for reason in rulebook.reasons:
        for words in occurrences(statement, reason.phrases):
            undergone = reason.name == "CONTROL" and _UNDERGONE.match(statement.after(words.end))
            beside_a_forecast = reason.name == "NORMATIVE" and reading.probability is not None
            if not (undergone or beside_a_forecast):
                yield reason.name, words
    if reading.probability is None:
        yield from (("NORMATIVE", words) for words in advice(statement))
    if reading.deadline and (reading.deadline - said_on).days <= rulebook.windows.report_days:
        yield from (("REPORT", words) for words in statement.find(_INTERNAL))
