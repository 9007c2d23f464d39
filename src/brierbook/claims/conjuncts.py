"""The things that one verb is said of, as in “A and B will be approved”."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from brierbook.claims.passages import Passage, grammar
from brierbook.claims.readings import Words

Gap: TypeAlias = tuple[int, int]

_GLOSS = r"(?: \([^()]*\))?"
_NAME = (
    r"(?!(?:In|By|On|At|For|Next|This|Today|Now|Soon|Still|Yes|However|[A-Z]\w{4,}ly)\b)"
    rf"(?:[Tt]he )?[A-Z][\w'-]*(?: [A-Z0-9][\w'-]*){{0,5}}{_GLOSS}"
)
_NAMES = rf"{_NAME}(?:, {_NAME}){{0,9}},?\s+and\s+{_NAME}"
_NOUNS = (
    rf"(?!(?:[Ii]t|[Hh]e|[Ss]he|[Tt]hey)\b)(?:[Tt]he |[Aa]n? )?[\w'-]+(?: [\w'-]+){{0,2}}?{_GLOSS}"
)
_VERB = (
    r"(?:be|become|win|lose|raise|cut|rise|fall|resign|quit|open|close|launch|pass|sign|approve"
    r"|reject|buy|sell|file|go|get|take|make|leave|announce|reach|hit|miss|beat|ban|lay|shut|stay)"
)
_OPENER = r"(?:^|[,:]\s|\b(?:that|think|believe|bet|suspect)\s)\s*(?:[Bb]oth\s+)?"
_SUBJECTS = re.compile(rf"{_OPENER}({_NAMES}|{_NOUNS}\s+and\s+{_NOUNS})\s*$")
_VERBS = re.compile(rf"\s+(\w.*?),?\s+and\s+({_VERB}\b.*)", re.DOTALL)
_OBJECTS = re.compile(rf"\s+\w+\s+(?:both\s+)?({_NAMES})")
_SEPARATOR = re.compile(r"(?:,?\s+and|,)\s+(?![^()]*\))")
_TOGETHER = grammar(
    r"\b(?:between|merge|meet(?! \w+ \w*\s?endpoint)|agree|together|each other|combine|deal|partner"
    r"|tie|draw|clash|split|marry|divorce|settle|Food and Drug|research and development"
    r"|mergers and acquisitions|supply and demand|oil and gas|law and order|Health and Human"
    r"|Medicare and Medicaid Services|Securities and Exchange|(\w+) and \1)\b"
)


def conjuncts(clause: Passage, verb: Words) -> list[tuple[Gap, ...]]:
    """For each thing that a clause lists, return what to leave out to have that one alone."""
    items = [] if _TOGETHER.search(clause.text) else next(_lists(clause.text.rstrip(), verb), [])
    if not items:
        return [()]
    first, last = items[0][0], items[-1][1]
    first -= len("both ") * clause.text[:first].lower().endswith("both ")
    return [((first, start), (end, last)) for start, end in items]


def subjects(clause: Passage, verb: Words) -> Gap:
    """Return where the verb's subjects are, if it has several."""
    listed = _SUBJECTS.search(clause.text, 0, verb.start)
    return listed.span(1) if listed else (0, 0)


def _lists(text: str, verb: Words) -> Iterator[list[Gap]]:
    if doers := _SUBJECTS.search(text, 0, verb.start):
        yield _items(doers)
    if verbs := _VERBS.match(text, verb.end):
        yield [verbs.span(1), verbs.span(2)]
    if objects := _OBJECTS.match(text, verb.end):
        yield _items(objects)


def _items(listed: re.Match[str]) -> list[Gap]:
    separators = _SEPARATOR.finditer(listed.string, *listed.span(1))
    edges = [listed.start(1), *(edge for each in separators for edge in each.span()), listed.end(1)]
    return list(zip(edges[::2], edges[1::2], strict=True))
