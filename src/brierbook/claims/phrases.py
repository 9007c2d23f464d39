"""Find a rulebook's phrases in the forms that people write them in."""

import re
from collections.abc import Iterable
from functools import cache

from brierbook.claims.passages import Passage, grammar
from brierbook.claims.readings import Words

ADVERB = r"(?:\w+ly|still|just|also|do|now|very|much|most|almost|quite|even|ever|all|therefore)"
NOT = r"(?:\bnot|n't)"
_BE = r"(?:\b(?:is|are|am)|'s|'re|'m)"
_GOING = r"(?:going to|gonna)"
# Each form stands in for some words wherever a phrase has them. The longer words come first.
_FORMS = {
    "is going to": rf"{_BE} (?:{ADVERB} )?{_GOING}|\bgonna",
    "not going to": rf"(?:\b(?:is|are|ai)n't|\bnot) (?:{ADVERB} )?{_GOING}",
    "is coming": rf"{_BE} coming",
    "would not surprise me": rf"would ?{NOT} (?:surprise me|be (?:at all )?surprised)",
    "there is no way": r"(?:there(?: is|'s) )?(?<!\bin\s)no way",
    "we will": r"we(?: will|'ll)",
    "we are": r"we(?: are|'re)",
    "it is": r"it(?: is|'s)",
    "i am": r"(?:I(?: am|'m)|we(?: are|'re))",
    "will not": r"(?:\bwill|\bshall|'ll) not(?!\s+only)|shan't",
    "won't": r"won'?t(?!\s+(?:only|just)\b)",
    "will": r"\bwill|'ll",
    "do not": rf"do(?:es)? ?{NOT}",
    "cannot": r"can ?not|can't",
    "could": "could(?:n't)?",
    "should": "should(?:n't)?",
    "expect": r"expect(?:s|ed|ing)?",
    "skeptical that": r"s[kc]eptical(?: that)?",
    "favourite": "favou?rite",
    "50-50": r"50 ?[-/:] ?50|fifty[-\s]fifty",
    "i": rf"(?:I|we)(?:'d| would)?(?: (?:{ADVERB}|do ?{NOT})){{0,2}}",
}
_PIECE = re.compile(rf"\b(?:{'|'.join(_FORMS)})(?![\w'])|(?<=\w)[ -](?=\w)|.")


def occurrences(passage: Passage, phrases: Iterable[str]) -> list[Words]:
    found = (words for phrase in phrases for words in passage.find(pattern(phrase)))
    return sorted(found, key=lambda words: (words.start, -words.end))


@cache
def pattern(phrase: str) -> re.Pattern[str]:
    """Match a phrase as whole words, with its contractions and inflections.

    >>> [bool(pattern("I think").search(text)) for text in ("we really think", "AI thinks")]
    [True, False]
    """

    def form(piece: re.Match[str]) -> str:
        if piece[0] in _FORMS:
            return f"(?:{_FORMS[piece[0]]})"
        return r"[-\s]+" if piece[0] in " -" else re.escape(piece[0])

    plain = " ".join(Passage.of(phrase).text.lower().split())
    return grammar(rf"(?:(?<![\w-])|(?='))(?:{_PIECE.sub(form, plain)})(?![\w']|-\w)")
