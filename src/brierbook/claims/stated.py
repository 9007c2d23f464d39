"""A probability that is given as a number."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from brierbook.claims.numerals import NUMERAL, THROUGH, read_numeral
from brierbook.claims.passages import Passage, grammar
from brierbook.claims.phrases import pattern
from brierbook.claims.readings import Words
from brierbook.rules.claims.rulebook import Bin, ClaimRulebook

_PERCENT = r" ?(?:%|per ?cent\b)"
_ABOVE = "more than|better than|greater than|higher than|above|over|north of"
_BELOW = "less than|worse than|lower than|below|under|south of"
_NUMBER = grammar(
    rf"(?<![\w.$/-])(?:(?:at (?:least|most|best)|no (?:more|less|better) than|up to|about|around"
    rf"|roughly|(?P<much>(?:substantially|significantly|considerably|much|far|well|way) )?"
    rf"(?:(?P<above>{_ABOVE})|(?P<below>{_BELOW}))) (?:an? )?)?"
    rf"(?:(?:between )?(?P<low>{NUMERAL})(?:{_PERCENT})?"
    rf"{THROUGH}(?=.{{1,20}}{_PERCENT}))?"
    rf"(?:(?P<percent>{NUMERAL}){_PERCENT}"
    rf"|(?P<part>{NUMERAL})[-\s](?:chances? )?(?:in|out of)[-\s](?P<whole>{NUMERAL})"
    rf"|(?P<one>{NUMERAL})(?:[-\s]to[-\s]|[-/:])(?P<other>{NUMERAL})"
    r"(?: odds)?(?P<against> against)?"
    r"|(?P<fraction>0?\.[0-9]{1,9})|(?P<even>even|fifty[-\s]fifty))(?!\w|\.\d)"
)
_CHANCE = r"(?:chances?|probability|likelihood|odds)"
_NAMED_AFTER = grammar(
    rf"\+? (?:{_CHANCE}|likely|sure|certain|confident|confidence|shot)\b(?! int)"
)
_NAMED_BEFORE = grammar(
    rf"(?:\b(?:{_CHANCE}|confidence)(?::| of| [^,;:]*?\b(?:is|are|at))?"
    r"|\b(?:I|we)(?:'d| would)? (?:give|put|rate) (?:it|this|that)(?: at)?|\bp ?=) ?(?:an? )?$"
)
_OPENS = grammar(r"(?:^|[.:] |\bI(?:'m| am|'d say| would say| say)(?: at)? )$")
_CLAIM_FOLLOWS = grammar(r"[:,]? (?:that|it|we|they|he|she|the|there|this)\b")
_SET_OFF = grammar(r"(?:[,:(\[—]|\s-) ?$")
# In “Inflation next year: 3%”, the number is the forecast itself.
_MEASURE = grammar(
    r"\b(?:inflation|growth|GDP|unemployment|rate|yield|share|margin|turnout)"
    r"(?: (?:in|for|by|next|this) [\w\s]+)?\W*$|%[^:(]*, $"
)
_LAST = grammar(r" ?[)\]]?[.!]?$")


@dataclass(frozen=True, slots=True)
class Stated:
    words: Words
    probability: float
    bin: Bin | None
    """That of a qualified number, which is a phrase and no longer a number."""


def stated(passage: Passage, rulebook: ClaimRulebook) -> Iterator[Stated]:
    """Yield the numbers that the words around them show to be probabilities.

    A range gives its middle, and a bound such as “at least” gives the number itself.
    """
    for found in passage.matches(_NUMBER):
        before, after = passage.before(found.start()), passage.after(found.end())
        share, sided = _share(found), found["above"] or found["below"]
        named = (
            _NAMED_AFTER.match(after)
            or _NAMED_BEFORE.search(before)
            or re.search(_CHANCE, found[0])
            or (found["percent"] and _stands_apart(before, after))
        )
        if share is None or not (named or (sided and found["one"] and share == 0.5)):
            continue
        words = passage.words(*found.span())
        if sided and (found["much"] or share == 0.5):
            yield Stated(words, share, _beyond(share, rulebook, up=bool(found["above"])))
        elif not pattern("50-50").search(found[0]):  # That one is a phrase.
            yield Stated(words, share, None)


def _stands_apart(before: str, after: str) -> bool:
    """Tell whether a percentage comes before a whole claim, or is set off after one."""
    if _OPENS.search(before) and _CLAIM_FOLLOWS.match(after):
        return True
    return bool(_SET_OFF.search(before) and _LAST.match(after) and not _MEASURE.search(before))


def _share(found: re.Match[str]) -> float | None:
    def number(name: str) -> Decimal:
        return read_numeral(found[name])

    if found["percent"]:
        part, whole = number("percent") + number("low" if found["low"] else "percent"), Decimal(200)
    elif found["part"]:
        part, whole = number("part"), number("whole")
    elif found["one"]:
        part = number("other" if found["against"] else "one")
        whole = number("one") + number("other")
        # Bare odds of 3 to 1 may be for or against. Only a split of 100, as in 60/40, is plain.
        if whole != 100 and not found["against"]:
            return None
    else:
        part, whole = Decimal(found["fraction"] or "0.5"), Decimal(1)
    return float(part / whole) if whole else None


def _beyond(share: float, rulebook: ClaimRulebook, *, up: bool) -> Bin:
    """Return the first bin past a number on one side, or the last that there is."""
    bins = rulebook.bins[::-1] if up else rulebook.bins
    past = (step for step in bins if (step.probability > share) == up and step.probability != share)
    return next(past, bins[-1])
