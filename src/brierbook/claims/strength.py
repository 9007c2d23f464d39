"""From the phrases and numbers of one claim to its probability."""

import re
from dataclasses import dataclass

from brierbook.claims.lexicon import Phrase, phrases
from brierbook.claims.passages import Passage, grammar
from brierbook.claims.phrases import ADVERB, NOT
from brierbook.claims.readings import Question, Words
from brierbook.claims.stated import Stated, stated
from brierbook.model.wording import quote
from brierbook.rules.claims.rulebook import Bin, ClaimRulebook

_TENSE = ("will", "shall", "is going to", "is coming", "will not", "won't", "not going to", "never")
_MODALS = ("may", "might", "could", "should", "cannot")
_BESIDE = grammar(rf" (?:(?:{ADVERB}|will|be) )*")
_NEW_CLAUSE = grammar(r"[,;:—]|\s-\s|\b(?:and|but|so)\b")
_NEGATION = grammar(
    r"\b(?:\w+n't|(?<!\bor\s)(?<!\bor\smay\s)not(?! (?:only|just|least)\b)|never|fails? to"
    r"|nobody|no[-\s]one|none|nothing|neither"
    r"|no(?![,.]| (?:later|earlier|(?:more|less|fewer|better) than|matter|doubt|question)\b)"
    r")(?![\w-])"
)
# Elsewhere, as in “a firm with no sales”, these deny a detail and not the claim.
_OF_A_NOUN = grammar(r"no\b|no(?:body|ne|thing)|neither")
_OPENS_OR_FOLLOWS = grammar(r"(?:^|[,;:\"] ?|\b(?:that|and|but|be|is|are|see|have|get) )$")
_UNCOMMITTED = grammar(
    r"\b(?:(?:don't|do not|can't|cannot) (?:know|say|tell)|not sure|unclear|no idea|wonder"
    r"|(?:I|we) (?:hope|wish)|hopefully|(?:nobody|no one|who) knows|remains to be seen"
    r"|(?:never|didn't|not) (?:said|say|saying))\b"
)
_UNLISTED = grammar(
    r"\b(?:(?:chances?|odds|likelihood|probability|possibility|risk|myth)(?: \w+){0,2} that"
    r"|(?:little|zero|slim|small|remote|outside|good|real|strong) chance"
    r"|not (?:convinced|persuaded|confident)|(?:nobody|no one) (?:thinks|believes))\b"
)
_FRAMES = {
    _UNCOMMITTED: "commits to nothing. Is it a forecast?",
    _UNLISTED: "is not in the lexicon, and governs the rest. Which bin fits?",
}
_JUST_BEFORE = grammar(rf"(?:{NOT}|\bno means|\bfar from|\bhardly) (?:(?:{ADVERB}|an?|be) )*$")


@dataclass(frozen=True, slots=True)
class Strength:
    bin: Bin | None = None
    stated: float | None = None
    words: Words | None = None
    denial: Words | None = None
    questions: tuple[Question, ...] = ()

    @property
    def probability(self) -> float | None:
        said = self.bin.probability if self.bin else self.stated
        return round(1 - said, 12) if self.denial and said is not None else said

    @property
    def is_negative(self) -> bool:
        return self.probability is not None and self.probability < 0.5

    @property
    def rank(self) -> float:
        """A stated number outranks any phrase, and a phrase one that is nearer to even odds."""
        return _boldness(self.bin) if self.bin else -1 if self.stated is None else 1


def weigh(claim: Passage, rulebook: ClaimRulebook, pointed: Passage | None = None) -> Strength:
    """Read a stated number, or else the strongest phrase, and then any denial.

    With `pointed`, only the phrases and negations that touch it count.
    """
    pointed = pointed or claim
    every = phrases(claim, rulebook)
    numbers = [n for n in stated(claim, rulebook) if pointed.holds(n.words)]
    numbers = [n for n in numbers if not _is_content(claim, n, every)]
    found = [phrase for phrase in every if pointed.holds(phrase.words)]
    if numbers:
        return _numbered(claim, pointed, numbers, found)

    if found and (framed := _framed(claim, found[0].words)):
        return framed
    if weakened := next((each for each in found if _is_weakened(claim, each)), None):
        return _asking(weakened.words, "is negated without being denied. Which bin fits?")
    tenses = [each for each in found if any(_governs(claim, hedge, each) for hedge in found)]
    if not (standing := [each for each in found if each not in tenses]):
        return Strength()
    # Of “will” and “never”, which are as strong as each other, the negative one is meant.
    chosen = max(standing, key=lambda each: (_boldness(each.bin), each.bin.probability < 0.5))
    denial = _denial(claim, pointed, chosen.words, found, tenses)
    return Strength(chosen.bin, None, chosen.words, denial)


def negations(passage: Passage) -> list[Words]:
    return list(passage.find(_NEGATION))


def _numbered(
    claim: Passage, pointed: Passage, numbers: list[Stated], found: list[Phrase]
) -> Strength:
    number = numbers[0]
    if number.probability > 1 or len({each.probability for each in numbers}) > 1:
        fault = "is above 100%" if number.probability > 1 else "is not the only probability"
        return _asking(number.words, f"{fault}. What is meant?")
    others = [each for each in found if not each.words.overlaps(number.words)]
    tenses = [each for each in others if each.listed in _TENSE]
    denial = _denial(claim, pointed, number.words, others, tenses)
    return Strength(number.bin, None if number.bin else number.probability, number.words, denial)


def _framed(claim: Passage, first: Words) -> Strength | None:
    """Ask about words before the first phrase that take its force away, as “I hope” does."""
    for pattern, doubt in _FRAMES.items():
        if frame := pattern.search(claim.text, 0, first.start):
            words = claim.words(*frame.span())
            if not _NEW_CLAUSE.search(claim.between(words, first)):
                return _asking(words, doubt)
    return None


def _asking(words: Words, doubt: str) -> Strength:
    return Strength(questions=(Question("probability", f"{quote(words.text)} {doubt}", words),))


def _boldness(step: Bin) -> float:
    return round(abs(step.probability - 0.5), 12)


def _is_content(claim: Passage, number: Stated, found: list[Phrase]) -> bool:
    """Tell “patients will have a 30% chance” from the speaker's own 30%."""
    return any(
        each.listed in _TENSE + _MODALS
        and each.words.end <= number.words.start
        and not re.search(r"[,;:(\[—]|[-.!] |\bwith\b", claim.between(each.words, number.words))
        for each in found
    )


def _is_weakened(claim: Passage, phrase: Phrase) -> bool:
    """“Not certain” is far from 1 less “certain”, and “not possible” from 1 less “possible”."""
    plain = phrase.listed in _TENSE + _MODALS or 0 < _boldness(phrase.bin) < 0.3
    return not plain and bool(_JUST_BEFORE.search(claim.before(phrase.words.start)))


def _governs(claim: Passage, hedge: Phrase, verb: Phrase) -> bool:
    """Tell whether a “will” is only the future tense, as in “I doubt it will”."""
    if verb.listed not in _TENSE or hedge.listed in _TENSE:
        return False
    if _boldness(hedge.bin) >= _boldness(verb.bin):
        return False
    beside = _BESIDE.fullmatch(claim.between(hedge.words, verb.words))
    if verb.listed == "never" or hedge.listed in _MODALS:
        return bool(beside)
    last = not re.search(r"\w", claim.after(hedge.words.end))
    return bool(beside) or last or hedge.words.start < verb.words.start


def _denial(
    claim: Passage, pointed: Passage, chosen: Words, found: list[Phrase], tenses: list[Phrase]
) -> Words | None:
    """Return the words that deny the event. A negation is used once, and two cancel out."""

    def in_reach(words: Words) -> bool:
        heads = (chosen, *(each.words for each in tenses))
        return any(not _NEW_CLAUSE.search(claim.between(head, words).lstrip(":")) for head in heads)

    def denies(words: Words) -> bool:
        if _OF_A_NOUN.match(words.text):
            follows = any(not claim.between(each.words, words).strip() for each in found)
            return follows or bool(_OPENS_OR_FOLLOWS.search(claim.before(words.start)))
        return True

    negative = [each for each in found if each.bin.probability < 0.5 and each.words != chosen]
    # “Won't be long” and “would not surprise me” have spent their negations.
    spent = [each for each in found if each.bin.probability < 0.5 or _NEGATION.search(each.listed)]
    loose = [
        words
        for words in negations(claim)
        if pointed.holds(words) and denies(words)
        if not any(words.overlaps(each.words) for each in spent)
    ]
    denials = list(filter(in_reach, [*(each.words for each in negative), *loose]))
    return denials[0] if len(denials) % 2 else None
