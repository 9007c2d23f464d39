"""Take a sentence apart: its condition, its asides, and the claims that it joins."""

import re
from dataclasses import dataclass
from itertools import pairwise

from brierbook.claims.conjuncts import conjuncts, subjects
from brierbook.claims.lexicon import phrases
from brierbook.claims.passages import Passage, grammar
from brierbook.claims.readings import Words
from brierbook.claims.stated import stated
from brierbook.rules.claims.rulebook import ClaimRulebook

_IF = grammar(
    r"(?<!\beven\s)(?<!\bas\s)\b(?:(?:only )?if(?! (?:not|any|ever|anything|so|you ask me)\b)"
    r"|unless|provided that|providing that|assuming|(?:as|so) long as|in the event that)\b"
    r"|(?-i:\bShould)(?= (?:the|it|they|he|she|that|this)\b)"
)
_WHETHER = grammar(
    r"\b(?:doubt|doubtful|surprised|shocked|amazed|surprise me|wonder|know|see|sure|ask) $"
)
_ASIDE = grammar(
    r"\b(?:because|although|(?:even )?though|even if|whereas|despite|given that|now that"
    r"|whether or not|no matter|who(?! knows)|which|whose|as I (?:said|wrote|predicted))\b"
)
# A comma within a date or a number ends nothing.
_PAUSE = grammar(r"(?:(?<![0-9]),|,(?! ?[0-9]{3})|[;:—]|\s-\s|\bthen\b|[.!?]+(?:\W*$|\s(?-i:I\b)))")
_JOINT = grammar(r";|(?:,\s*)?\b(?:and|but|while|yet(?=\s+(?:the|it|I)\b))\b")
_STRETCH = grammar(r"[,;:—()]|\b(?:and|but|so)\b")
_PAST = grammar(
    r"\b(?:was|were|had|did|said|wrote|told|began|fell|rose|won(?!')|lost|came|went|took|got"
    r"|[a-z]{2,}[^\We]ed)\b"
)
_PAST_EVENT = grammar(r"\b\w{2,}[^\We]ed (?:back )?(?:in|on) [a-z]+\b(?! [0-9]{4})")
# A past tense can also be shorthand, as in “Approved by 2031: 70%”.
_FORWARD = grammar(r"\b(?:by|within|before|next|this year|[0-9]{4})\b")
_RULED_OUT = grammar(
    r"(?:,|\bbut) not (?:in|by|this|next|before|until|[0-9]{4})\b[^,;.]*"
    r"|\bnot (?:in|by|this|next) [\w\s]{1,20}?,? but\b"
)
_SUBJECT = re.compile(r"\b(?:it|he|she|they|we|I|there|the \w+)\s*$")
_ECHO = grammar(r"(?: (?:it|so|not|be|too|that|indeed|\w+ly))*\W*$")


@dataclass(frozen=True, slots=True)
class Clause:
    shown: Passage
    read: Passage
    """Without its condition and its asides."""
    shared: Passage
    """Where to look for a deadline if it has none of its own."""
    condition: Words | None


def clauses(sentence: Passage, rulebook: ClaimRulebook) -> list[Clause]:
    """Return each claim of a sentence. “A and B” is two, and “A or B” is one."""
    marks = _marks(sentence, rulebook)
    condition = next(iter(conditions(sentence, rulebook)), None)
    main = sentence.without(condition.start, condition.end) if condition else sentence
    read = _without_asides(main, [mark for mark in marks if main.holds(mark)])
    marks = [mark for mark in marks if read.holds(mark)]
    joints = _joints(read, marks)
    edges = [0, *(edge for joint in joints for edge in (joint.start, joint.end)), len(read.text)]
    opening = read.only(0, marks[0].start if marks else 0)
    joined_by_and = all(joint.text.lower().endswith("and") for joint in joints)
    found = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        own = [mark for mark in marks if start <= mark.start < end]
        # A stated probability is that of all that it covers, and cannot be shared out.
        whole = not own or any(stated(read.only(start, end), rulebook))
        for gaps in [()] if whole else conjuncts(read.only(start, end), own[-1]):
            shown, part = main.only(start, end), read.only(start, end)
            for gap in gaps:
                shown, part = shown.without(*gap), part.without(*gap)
            closing = read.only(part.end if joined_by_and else read.end, read.end)
            found.append(Clause(shown, part, opening | closing, condition))
    return found


def _marks(sentence: Passage, rulebook: ClaimRulebook) -> list[Words]:
    found = [each.words for each in phrases(sentence, rulebook)]
    found += [each.words for each in stated(sentence, rulebook)]
    return sorted(found, key=lambda words: words.start)


def _until_pause(sentence: Passage, opener: Words, marks: list[Words]) -> Words:
    """Return a subordinate clause, which runs to a pause, and never takes the last phrase."""
    pause = _PAUSE.search(sentence.text, opener.end)
    end = pause.start() if pause else sentence.end
    if marks and opener.end <= marks[0].start and marks[-1].start < end:
        subject = _SUBJECT.search(sentence.text, opener.end, marks[-1].start)
        end = max(opener.end, subject.start() if subject else marks[-1].start)
    return sentence.words(opener.start, end)


def conditions(passage: Passage, rulebook: ClaimRulebook) -> list[Words]:
    marks = _marks(passage, rulebook)
    return [
        _until_pause(passage, opener, marks)
        for opener in passage.find(_IF)
        if not _WHETHER.search(passage.before(opener.start))
    ]


def _without_asides(sentence: Passage, marks: list[Words]) -> Passage:
    """Leave out what explains or recalls, whose dates and negations are not the claim's."""
    for opener in list(sentence.find(_ASIDE)):
        if sentence.holds(opener) and opener.text != "WHO":
            aside = _until_pause(sentence, opener, marks)
            sentence = sentence.without(aside.start, aside.end)
            marks = [mark for mark in marks if sentence.holds(mark)]
    if not marks:
        return sentence
    edges = [0, *(found.end() for found in _STRETCH.finditer(sentence.text)), len(sentence.text)]
    for start, end in pairwise(edges):
        foretells = any(start <= mark.start < end for mark in marks)
        goes_on = start > marks[0].start and sentence.before(start).endswith("and")
        stretch = sentence.text[start:end]
        if _PAST.search(stretch) and not (foretells or goes_on or _FORWARD.search(stretch)):
            sentence = sentence.without(start, end - (sentence.text[end - 1] in ",;:"))
    recalled = _PAST_EVENT.finditer(sentence.text, 0, marks[0].start)
    for found in (*recalled, *_RULED_OUT.finditer(sentence.text, marks[0].end)):
        sentence = sentence.without(*found.span())
    return sentence


def _joints(sentence: Passage, marks: list[Words]) -> list[Words]:
    """Return the conjunctions that have a phrase on each side, unless the second only echoes."""
    found = []
    for one, other in pairwise(marks):
        listed = subjects(sentence, other)
        between = sentence.without(*listed) if listed[0] >= one.end else sentence
        joints = list(between.only(one.end, other.start).find(_JOINT))
        later = [mark for mark in marks if mark.start >= other.start]
        if joints and not any(_ECHO.match(sentence.text, mark.end) for mark in later[-1:]):
            found.append(next((each for each in joints if each.text.lower() != "and"), joints[-1]))
    return found
