"""A prediction in one sentence: a claim, its probability and perhaps its deadline."""

import re
from dataclasses import dataclass
from datetime import date, datetime, tzinfo

from brierbook.errors import AmbiguousError, UsageError
from brierbook.formats.typed.chances import NUMBER, OUT_OF, PERCENT, read_chance
from brierbook.formats.typed.days import MONTH
from brierbook.formats.typed.deadlines import find_deadline
from brierbook.formats.typed.moments import read_moment
from brierbook.model.wording import quote

_LONGEST = 2000
_CHANCE = rf"(?P<chance>{NUMBER}(?:{PERCENT}|{OUT_OF}{NUMBER})?)"
_SURE = r"(?:chance|probability|likely|sure|confident|confidence|certain)"
# Only punctuation or a word such as “chance” tells a probability from a figure in the claim.
_LAST = re.compile(
    r"(?P<claim>.+?)(?:(?<=[?!]) ?|(?<=[?!][\"”]) |[:;,] |(?<!\bvs)(?<!\bapprox)\. | [-–—]+ |—"
    r"| ?@ ?| ?(?=[(\[])|,? with (?=probability|(?:an? )?\S+ (?:probability|confidence))| (?=p ?=))"
    rf"[(\[]?(?:p ?= ?|probability:? (?:of )?|an? |I['’]m )?{_CHANCE}(?: {_SURE})?[)\]]?[.!]?",
    re.IGNORECASE,
)
_FIRST = re.compile(
    rf"(?:I['’]m |I am |there(?:['’]s| is) an? |an? )?[(\[]?{_CHANCE}"
    rf"(?: {_SURE}(?:[:,]| that| of)?|[:,)\]]+| [-–—]+| that|(?= (?:I|we|it|he|she|they)\b))"
    r" (?P<claim>.+)",
    re.IGNORECASE,
)
_RANGE = re.compile(rf"(?:({MONTH}) )?(?<![\w.])[\d.]{{1,3}}%? [-–—] [\d.]+ ?%\W*$", re.IGNORECASE)
_ADVICE = "Put it after the claim, as in “Will we ship by Friday? 70%”."


@dataclass(frozen=True, slots=True)
class Prediction:
    title: str
    probability: float
    closes: date | datetime | None


def read_prediction(
    sentence: str, *, now: datetime, zone: tzinfo, find_date: bool = True
) -> Prediction:
    """Take a sentence apart. The title keeps its date and loses the probability.

    >>> from datetime import UTC
    >>> wednesday = datetime(2031, 3, 5, tzinfo=UTC)
    >>> said = read_prediction("Will we ship by Friday? 70%", now=wednesday, zone=UTC)
    >>> said.title, said.probability, str(said.closes)
    ('Will we ship by Friday?', 0.7, '2031-03-07')
    """
    if len(sentence) > _LONGEST:
        raise UsageError(f"The prediction is longer than {_LONGEST:,} characters. Shorten it.")
    title, probability = _split(" ".join(sentence.split()))
    if not (find_date and (deadline := find_deadline(title, now, zone))):
        return Prediction(title, probability, None)
    closes = read_moment(deadline, now=now, zone=zone, prefer="future", what="The deadline")
    return Prediction(title, probability, closes)


def _split(sentence: str) -> tuple[str, float]:
    stretch = _RANGE.search(sentence)  # As in “growth of 2 - 3%”, but not “by May 2 - 30%”.
    last = None if stretch and not stretch[1] else _LAST.fullmatch(sentence)
    # A whole number is a count or a year, unless it answers a question.
    if last and last["claim"].endswith("?") and not sentence.endswith((")", "]")):
        found = [last]
    else:
        ends = (_FIRST.fullmatch(sentence), last)
        found = [end for end in ends if end and not end["chance"].isdigit()]
    if len(found) > 1:
        raise AmbiguousError(
            f"The probability could be {quote(found[0]['chance'])} or {quote(found[1]['chance'])}. "
            "Write the claim as a question, and the probability after its question mark."
        )
    if not found:
        raise UsageError(f"{quote(sentence)} has no probability apart from the claim. {_ADVICE}")
    title = found[0]["claim"].strip(" ,;:")
    if not any(map(str.isalpha, title)):
        raise UsageError(f"{quote(sentence)} has a probability but no claim. {_ADVICE}")
    return title, read_chance(found[0]["chance"])
