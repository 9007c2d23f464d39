"""Which of the times in a claim say when it falls due."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta

from brierbook.claims.passages import Passage, grammar
from brierbook.claims.times import Time, times
from brierbook.formats.typed.days import Span

_SEASON = r"(?:spring|summer|autumn|fall|winter)"
_FURTHEST_YEARS = 100
_LEAD = grammar(
    r"\b(?P<lead>on or before|no later than|as (?:early|soon) as|ahead of|prior to|by|in|on|at"
    r"|before|until|till|through(?:out)?|during|within|inside(?: of)?|over|for"
    r"|come(?! (?:this|next))|end|finish|between|from|after|since|beyond|past|last"
    r"|(?:date|deadline) (?:of|is)|than|unlike|versus|vs\.?|compared (?:to|with)) "
    r"(?:(?:about|around|roughly|just|under|less than|at (?:most|least)|only|the|early|late|mid"
    rf"|(?:end|start|beginning|middle|close) of|{_SEASON}(?: of)?|(?P<fiscal>fiscal|FY))[-\s]+)*$"
)
_OF_DAYS = ("on", "at", "for", "over")
_BACKWARD = ("since", "last", "than", "unlike", "versus", "vs", "compared")
_STARTING = ("from", "after", "beyond", "past", "between")
_OF_LENGTHS = ("in", "within", "inside")
_SELF_STANDING = grammar(r"this|next|to(?:morrow|night)|.* (?:from \w+|away)$|.*\D[0-9]{4}$|\d{4}-")
_RANGE = grammar(r",? ?(?:or|to|and|through|-|/) ?(?:(?:in|by|early|late|mid|the)[-\s]+)*")
_COMPARED = grammar(r"\b(?:than|as|like|unlike|did|was|were|had|those) (?:back )?$")
_CHANGED = grammar(r"\b(?:up|down) $")
_RECORD = grammar(
    r"\b(?:once|first|worst|best|most|least|(?:high|low|bigg|larg|small|fast|slow|strong|weak|deep"
    r"|hott|cold|warm|sharp|steep|long|great|clos|tight)est)(?: (?!will\b)\w+){0,3} in $"
)
_COUNTED = grammar(
    r"\+| (?:points|jobs|people|dollars|euros|pounds|units|votes|seats|patients|cases|workers"
    r"|homes|stores|clinics|words|miles|tons|tonnes|percent|per|basis|levels?|[km]g?|more)\b"
    r"(?! (?:will|may|could|might|won't|are)\b)"
)
_FROM_ELSEWHERE = grammar(r" (?:of|after|following|from|before)\b")
_OCCASION = grammar(
    r"(?:'s)? (?:\w+ )?(?:elections?|midterms|primar(?:y|ies)|race|season|olympics|world cup"
    r"|championship|approval|launch|recession|(?:rate )?(?:cut|hike)|IPO)\b"
)
_CLAUSE_START = grammar(r"(?:^|[,;:(—\"] ?|\b(?:that|think|believe|and|but) )(?:\w+[-\s])??$")
_AS_SUBJECT = grammar(r":| (?:will|won't|is|may|might|could|should)\b|\W*$")
_LOOSE = grammar(
    rf"\b(?:by|in|before|this|next) (?:the |early |late )*{_SEASON}\b|\bFY ?[0-9]{{2,4}}\b"
)


def deadlines(claim: Passage, today: date, *, negative: bool = False) -> list[Time]:
    """Return the times that could be the deadline, each with the word that leads to it.

    A span's last day is the deadline. In a `negative` claim, “until” means “before”.
    """
    found: list[Time] = []
    previous = None
    for time in times(claim, today):
        lead = _LEAD.search(claim.text, max(0, time.words.start - 80), time.words.start)
        if previous and _RANGE.fullmatch(claim.between(previous[0].words, time.words)):
            # The later end of a range takes the place of the earlier, and its leading word.
            found = [each for each in found if each.words.end != previous[0].words.end]
            lead, word = previous[1], _word(previous[1])
            word = "by" if word in ("from", "between") else word
        else:
            word = _word(lead)
        previous = time, lead
        if _is_due(claim, time, word, lead.start() if lead else time.words.start, today):
            found.append(_led(claim, time, word, lead, negative=negative))
    return found or list(_unread(claim))


def _word(lead: re.Match[str] | None) -> str:
    words = " ".join(lead["lead"].lower().split()) if lead else ""
    spellings = {"on or before": "by", "ahead of": "before", "prior to": "before", "till": "until"}
    return spellings.get(words, words.partition(" ")[0].rstrip("."))


def _is_due(claim: Passage, time: Time, lead: str, start: int, today: date) -> bool:
    said = claim.text[time.words.start : time.words.end]
    before, after = claim.before(start), claim.after(time.words.end)
    if lead in _BACKWARD or "last year" in said.lower() or (lead and _COMPARED.search(before)):
        return False
    if lead in ("from", "on", "over") and time.kind != "date" and _CHANGED.search(before):
        return False
    if time.span and time.span.last.year > today.year + _FURTHEST_YEARS and said.isdigit():
        return False
    if _OCCASION.match(after) and (time.kind == "year" or lead):
        return True
    if after.startswith("'s") or (said.isdigit() and _COUNTED.match(after)):
        return False
    if time.kind in ("within", "decade") and not _SELF_STANDING.match(said):
        if said.lower().startswith("the "):
            return True
        return lead in _OF_LENGTHS and not _RECORD.search(claim.before(time.words.start))
    if said.isalpha() and time.kind == "month":
        # “By April Jones” and “in March Madness” name no month.
        named = before and re.match(r" (?!I\b)[A-Z]", after) and not claim.is_headline
        return lead not in ("", *_OF_DAYS) and not named
    return _stands(claim, time, said, lead)


def _stands(claim: Passage, time: Time, said: str, lead: str) -> bool:
    """Tell a date from a figure or a label, as in “close at 2100” and “Q1 earnings”."""
    if said.isdigit() and lead in _OF_DAYS:
        return lead == "for" and bool(
            re.search(r"\b(?:track|set|\w+ed) for $", _up_to(claim, time))
        )
    if lead:
        return lead != "from" or not said.isdigit()
    opens = _CLAUSE_START.search(_up_to(claim, time)) and _AS_SUBJECT.match(
        claim.after(time.words.end)
    )
    return bool(_SELF_STANDING.match(said) or opens)


def _up_to(claim: Passage, time: Time) -> str:
    return claim.before(time.words.start)


def _led(
    claim: Passage, time: Time, word: str, lead: re.Match[str] | None, *, negative: bool
) -> Time:
    led = replace(time, words=claim.words(lead.start(), time.words.end)) if lead else time
    if lead and lead["fiscal"]:
        return replace(led, span=None, doubt="follows a fiscal calendar.")
    if word in _STARTING:
        return replace(led, span=None, doubt="says when it starts, and not by when.")
    if time.kind != "year" and _FROM_ELSEWHERE.match(claim.after(time.words.end)):
        return replace(led, span=None, doubt="is counted from something else.")
    whole = time.kind not in ("within", "decade") and not re.search(
        r"\b(?:ends?|close|out|over|mid|middle|late|summer|autumn|fall)\b", led.words.text.lower()
    )
    if time.span and whole and (word == "before" or (word == "until" and negative)):
        eve = max(time.span.first, date.min + timedelta(1)) - timedelta(1)
        return replace(led, span=Span(eve, eve))
    return led


def _unread(claim: Passage) -> Iterator[Time]:
    for words in claim.find(_LOOSE):
        yield Time(words, "undated", None, "has no row in the anchor table.")
