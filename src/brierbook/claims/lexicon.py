"""The lexicon's phrases in a passage, less the words that only look like them."""

from dataclasses import dataclass

from brierbook.claims.passages import Passage, grammar
from brierbook.claims.phrases import ADVERB, occurrences
from brierbook.claims.readings import Words
from brierbook.rules.claims.rulebook import Bin, ClaimRulebook

_DETERMINER = r"\b(?:the|an?|its|his|their|our|my|your|of|own)"
_IS = (
    rf"(?:\b(?:is|are|am|be|seems?|looks?|feel|remains?)(?:n't)?|'s|'m|'re|\bnot|\bbut|\b{ADVERB})"
)
_ALREADY = r" (?:not )?have (?:\w+ed|been|done|gone|known|had|seen|made)\b"
_SPEECH = (
    r"say|tell|wait|believe|stress|imagine|remember|recall|help|comment|know|predict|rule|be sure"
)
# For each word, what before it and what after it show another sense.
_OTHER_SENSES = {
    word: (grammar(f"(?:{before or '(?!)'})$"), grammar(after or "(?!)"))
    for words, (before, after) in {
        "will": (
            rf"(?:{_DETERMINER}|\b(?:political|free|good|ill|iron|popular|at|no|\w+'s)) ",
            r" (?:to|of)\b",
        ),
        "may": (
            r"\b(?:by|in|until|till|before|of|since|last|next|early|late|come what) |\bthe \d+ ",
            rf" \d+(?:st|nd|rd|th)?\b|{_ALREADY}",
        ),
        "might": (rf"(?:{_DETERMINER}|\b(?:military|economic|industrial)) ", rf" of\b|{_ALREADY}"),
        "could|couldn't|should|shouldn't": ("", _ALREADY),
        "possible": (r"\b(?:as|best|worst|if|where|made|make|makes) (?:it )?", ""),
        "never": (
            r"(?:\b(?:has|have|had|was|were|or|than)|'ve) ",
            r" (?:been|mind|said|\w+[^e]ed)\b",
        ),
        "cannot|can't|can not": (r"\b(?:I|we|you|one) ", f" (?:{_SPEECH})\\b"),
        "expected": (r"\b(?:than|as|had|was|were|I|we|they|he|she|nobody) (?:\w+ly )?", ""),
        "guaranteed": ("", r" (?:income|loans?|by|minimum)\b"),
    }.items()
    for word in words.split("|")
}
_PREDICATE = grammar(rf"{_IS} $|\b(?:for|far from|no means) $")
_ENDS_PREDICATE = grammar(r" (?:to|that|of|it|the|this|we|they|he|she|there|I|by|in|next)\b|\W*$|,")
# “Should” predicts before what nobody can be told to do.
_BEFALLS = grammar(
    rf" (?:not |{ADVERB} )*(?:see|arrive|come|happen|occur|rise|fall|drop|grow|peak|ease|improve"
    r"|recover|reach|hit|top|beat|exceed|win|land|last|follow|double|know|hear|read out"
    r"|be (?:ready|able|enough|out|over|back|here|fine|higher|lower|up|down|positive|available))\b"
)
_DATED = grammar(
    r"\b(?:by|in|within|this|next) (?:\w+ ){0,3}(?:\d|Q\d|years?|months?|(?-i:[JFMASOND]))"
)


@dataclass(frozen=True, slots=True)
class Phrase:
    words: Words
    listed: str
    """As the rulebook has it."""
    bin: Bin


def phrases(passage: Passage, rulebook: ClaimRulebook) -> list[Phrase]:
    """Return the phrases in order. Of two that overlap, the one that is listed longer stays."""
    found = [
        Phrase(words, listed, step)
        for step in rulebook.bins
        for listed in step.phrases
        for words in occurrences(passage, [listed])
    ]
    kept: list[Phrase] = []
    for phrase in sorted(found, key=lambda each: (-len(each.listed), each.words.start)):
        free = not any(phrase.words.overlaps(each.words) for each in kept)
        if free and _meant(passage, phrase.words):
            kept.append(phrase)
    return sorted(kept, key=lambda each: each.words.start)


def advice(passage: Passage) -> list[Words]:
    """Return each “should” that has no sign of predicting."""
    return [words for words in occurrences(passage, ["should"]) if not _predicts(passage, words)]


def _meant(passage: Passage, words: Words) -> bool:
    before, after = passage.before(words.start), passage.after(words.end)
    word = " ".join(passage.text[words.start : words.end].lower().split())
    if word.endswith(" expected"):
        return False
    senses = _OTHER_SENSES.get(word)
    if senses and (senses[0].search(before) or senses[1].match(after)):
        return False
    # With a capital these are a name or a month, or open a question or a wish.
    if words.text in ("Will", "May", "Should"):
        return bool(before) and passage.is_headline
    if word == "certain":
        return bool(_PREDICATE.search(before) and _ENDS_PREDICATE.match(after))
    return not word.startswith("should") or _predicts(passage, words)


def _predicts(passage: Passage, should: Words) -> bool:
    after = passage.after(should.end)
    return bool(_BEFALLS.match(after) or _DATED.search(after))
