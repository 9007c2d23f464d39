"""Cut English text into sentences."""

import re
from collections.abc import Iterator

from brierbook.claims.readings import Words

_ITEM = r"(?:[-*•]|#+|\d{1,3}[.)])[ \t]+"
# A single line break is only wrapping, unless an item of a list follows it.
_BREAK = re.compile(rf"(?<![.!?…])[.!?…]+[\"”’')\]*_]*(?=\s)|\n(?=[ \t\r]*(?:\n|{_ITEM}))")
_OPENING = re.compile(rf"\s*(?:{_ITEM})?")
_NEVER_LAST = re.compile(
    r"\b(?:Mrs?|Ms|Dr|Prof|Sen|Rep|Gov|Gen|St|Mt|vs?|approx|est|e\.g|i\.e|(?<!\.)[A-Z])\.$"
)
_SELDOM_LAST = re.compile(
    r"(?:\b(?:Inc|Corp|Co|Ltd|Jr|Sr|No|etc|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)|\.\w)\.$"
)
_OPENER = re.compile(r"\s+(?:The|A|It|I|We|They|He|She|This|That|There|But|And|If|By|In|So)\b")


def sentences(text: str) -> Iterator[Words]:
    """Yield each sentence, without any bullet or number before it.

    >>> [each.text for each in sentences("1. Dr. Lee says the U.S. Senate will act. I doubt it.")]
    ['Dr. Lee says the U.S. Senate will act.', 'I doubt it.']
    """
    start = 0
    ends = (mark.end() for mark in _BREAK.finditer(text) if _ends(text, mark))
    for end in (*ends, len(text)):
        opening = _OPENING.match(text, start)
        first = opening.end() if opening else start
        if re.search(r"\w", sentence := text[first:end].rstrip()):
            yield Words(sentence, first, first + len(sentence))
            start = end
        elif first < end:
            start = end


def _ends(text: str, mark: re.Match[str]) -> bool:
    before, after = text[max(0, mark.end() - 10) : mark.end()], text[mark.end() : mark.end() + 20]
    if mark[0] == "\n":
        return True
    if _SELDOM_LAST.search(before) or _NEVER_LAST.search(before):
        return bool(_OPENER.match(after)) and not before.endswith(("e.g.", "i.e.", "vs."))
    return mark[0] == "." or not after.lstrip()[:1].islower()
