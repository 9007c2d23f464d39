"""The hindsight scan: signs that whoever wrote a coding knew how it came out."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import date

from brierbook.claims.passages import Passage, grammar
from brierbook.claims.readings import Words
from brierbook.claims.times import times

_DECIDED = (
    "approved|rejected|refused|denied|granted|cleared|passed|signed|enacted|withdrawn|cancell?ed"
    "|delayed|postponed|acquired|convicted|acquitted|sentenced|dismissed|elected|defeated|confirmed"
)
_OUTCOME = grammar(
    rf"\b(?:(?:was|were|has|have|had)(?:n't| not| never)?(?: since| later| now| already)?"
    rf"(?: been)? (?:{_DECIDED}|right|wrong|correct)"
    r"|(?:turned|turns|panned|played) out|came (?:true|to pass)|ended up|went on to|proved \w+"
    r"|in (?:hindsight|retrospect|the event(?! that| of))|(?:we )?now know|as it happen(?:s|ed)"
    r"|(?:ultimately|eventually|subsequently|later|actually|finally|never) \w+[^\We]ed"
    r"|(?:did not|didn't|did) (?:happen|occur|pass|open|materiali[sz]e)|failed to"
    r"|(?:missed|met) (?:its|the) (?:\w+ )?(?:endpoint|deadline|target)"
    r"|(?:it|this|that) (?:happened|occurred|failed|succeeded)"
    r"|(?:outcome|resolved):? (?:yes|no|true|false))\b"
)


@dataclass(frozen=True, slots=True)
class Flag:
    field: str
    words: Words


def scan(
    fields: Mapping[str, str], *, quote: str, said_on: date, deadlines: Collection[date] = ()
) -> list[Flag]:
    """Return the outcome words in a coding's texts, and any later day but a deadline.

    Words that the speaker used are no sign. A flag asks for a second read, and proves nothing.
    """
    said = _plain(quote)
    allowed = {
        *deadlines,
        *(time.span.last for time in times(Passage.of(quote), said_on) if time.span),
    }
    return [
        Flag(field, words)
        for field, text in fields.items()
        for words in sorted(_signs(Passage.of(text), said_on, allowed), key=lambda w: w.start)
        if _plain(words.text) not in said
    ]


def _signs(passage: Passage, said_on: date, allowed: Collection[date]) -> Iterator[Words]:
    yield from passage.find(_OUTCOME)
    for time in times(passage, said_on):
        exact = time.kind == "date" and any(map(str.isdigit, time.words.text))
        if exact and time.span and time.span.last > said_on and time.span.last not in allowed:
            yield time.words


def _plain(text: str) -> str:
    return " ".join(Passage.of(text).text.casefold().split())
