"""The rule-based coder: from a statement's words to a proposed coding. It is a pure function."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date

from brierbook.claims.anchors import NO_FACTS, Dating, Setting, dated, is_annual_list
from brierbook.claims.clauses import Clause, clauses
from brierbook.claims.passages import Passage, grammar
from brierbook.claims.quantities import plain_threshold
from brierbook.claims.readings import Question, Reading, Words
from brierbook.claims.reasons import suggestions
from brierbook.claims.sentences import sentences
from brierbook.claims.strength import Strength, weigh
from brierbook.errors import TooLargeError, UsageError
from brierbook.rules.claims.rulebook import ClaimRulebook

LONGEST = 5_000
_FILLER = grammar(
    r"(?:\W|\b(?:I|'?[dms]|am|it|that|is|an?|so|at|say|give|put|call|the|odds|chance|sure|confident"
    r"|well|most|very|almost|latest)\b)*"
)
_YEARS = range(1900, 2100)
_NO_PHRASE = Question("probability", "No phrase of the lexicon is here. Is it a forecast?")


def read(
    text: str,
    said_on: date,
    rulebook: ClaimRulebook,
    *,
    facts: Mapping[str, date] = NO_FACTS,
    annual_list: bool = False,
) -> Reading:
    """Code a statement. `facts` answers the questions that an earlier reading asked.

    >>> from brierbook.rules.claims.loading import built_in
    >>> found = read("I doubt it will open by March.", date(2031, 6, 1), built_in())
    >>> found.bin, found.probability, str(found.deadline), found.deadline_words.text
    ('D', 0.3, '2032-03-31', 'by March')
    """
    statement, setting = prepared(text, said_on, rulebook, facts, annual_list)
    claims = list(_claims(statement, setting))
    made = [each for each in claims if each[0].words or each[0].questions]
    reading = strongest(made or [max(claims, key=lambda each: bool(each[1].deadline))])
    return replace(reading, reasons=suggestions(statement, reading, said_on, rulebook))


def prepared(
    text: str, said_on: date, rulebook: ClaimRulebook, facts: Mapping[str, date], annual_list: bool
) -> tuple[Passage, Setting]:
    if len(text) > LONGEST:
        raise TooLargeError(
            f"A statement may have {LONGEST:,} characters, and this has {len(text):,}. "
            "Give just the sentences that make the claim."
        )
    if not any(sentences(text)):
        raise UsageError("There are no words to code. Give the statement in quotation marks.")
    if said_on.year not in _YEARS:
        raise UsageError(f"A statement's date must be in {_YEARS[0]} to {_YEARS[-1]}.")
    annual_list = annual_list or is_annual_list(text, said_on)
    return Passage.of(text), Setting(said_on, rulebook, facts, annual_list)


def coded(claim: str, strength: Strength, dating: Dating, condition: Words | None) -> Reading:
    tags = {"denial": strength.denial, "stated_number": strength.stated is not None}
    unread = () if strength.words or strength.questions else (_NO_PHRASE,)
    return Reading(
        claim=claim,
        bin=strength.bin.name if strength.bin else None,
        probability=strength.probability,
        stated_probability=strength.stated,
        asserts=strength.denial is None,
        deadline=dating.deadline,
        anchor=dating.anchor,
        tags=(*(tag for tag, due in tags.items() if due), *dating.tags),
        probability_words=strength.words,
        denial_words=strength.denial,
        deadline_words=dating.words,
        condition_words=condition,
        questions=(*unread, *strength.questions, *dating.questions),
    )


def strongest(claims: Sequence[tuple[Strength, Reading]]) -> Reading:
    _, reading = max(claims, key=lambda each: each[0].rank)
    return replace(reading, parts=tuple(each for _, each in claims) if claims[1:] else ())


def _claims(statement: Passage, setting: Setting) -> Iterator[tuple[Strength, Reading]]:
    every = _sentences(statement, setting)
    for place, sentence in enumerate(every):
        if _is_question(sentence):
            yield Strength(), coded(str(sentence), Strength(), Dating(), None)
            continue
        # “Will it open by March? I doubt it.”
        near = [each for each in every[max(0, place - 1) : place] if _is_question(each)]
        for clause in clauses(sentence, setting.rulebook):
            strength = weigh(clause.read, setting.rulebook)
            dating = _dated(clause, strength, near, setting)
            reading = coded(str(clause.shown), strength, dating, clause.condition)
            rest = (
                clause.read.without(dating.words.start, dating.words.end)
                if dating.words
                else clause.read
            )
            yield strength, replace(reading, threshold=plain_threshold(rest, setting.rulebook))


def _dated(clause: Clause, strength: Strength, near: list[Passage], setting: Setting) -> Dating:
    places = (clause.read, clause.shared, *near)
    found = [dated(each, setting, negative=strength.is_negative) for each in places]
    return next((each for each in found if each.words or each.questions), found[0])


def _is_question(sentence: Passage) -> bool:
    return sentence.text.rstrip(" \"')!").endswith("?")


def _sentences(statement: Passage, setting: Setting) -> list[Passage]:
    """Return the sentences, each with any afterthought such as “By March.” or “Probably.”"""
    found: list[Passage] = []
    for words in sentences(statement.source):
        sentence = rest = statement.only(words.start, words.end)
        for used in filter(None, (weigh(rest, setting.rulebook).words, dated(rest, setting).words)):
            rest = rest.without(used.start, used.end)
        if found and not _is_question(found[-1]) and _FILLER.fullmatch(rest.text.strip()):
            sentence = statement.only(found.pop().start, words.end)
        found.append(sentence)
    return found
