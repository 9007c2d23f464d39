"""The rules that evidence must pass. They are pure, and no model has a say in them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from brierbook.formats.texts.words import levelled, stems
from brierbook.model.attempts import Conclusion, GateName
from brierbook.resolver.cases import Case

SHORTEST_QUOTATION = 20
_HEARSAY = re.compile(
    r"\b(reportedly|allegedly|apparently|supposedly|purportedly|rumou?r\w*|unconfirmed|unverified"
    r"|speculat\w+|citing|(said|believed|thought|understood|expected|likely|set|poised) to"
    r"|(sources?|reports?|insiders?|media) (\w+ )?(says?|said|suggest\w*|claim\w*|told|indicat\w+)"
    r"|according to (\w+ ){0,2}(sources?|reports?|insiders?|media|people|posts?)"
    r"|reported (that|by)|familiar with|anonym\w+|(plans?|hopes?|aims?) to"
    r"|will|would|could|might|may (have|be|not))\b"
)


def dating(published: date | None, case: Case) -> GateName | None:
    """Stop evidence that is older than the question, or whose date is unknown or still to come."""
    if published is None or published > case.today + timedelta(1):  # Some zones are a day ahead.
        return "undated"
    return "stale" if published < case.opened_on else None


def is_quoted(quotation: str, page: str) -> bool:
    words = levelled(quotation).strip("\"' ")
    return len(words) >= SHORTEST_QUOTATION and words in levelled(page)


def is_related(quotation: str, asked: str) -> bool:
    """Require a word of the question, so that a verdict cannot rest on just any sentence."""
    return not stems(quotation).isdisjoint(stems(asked))


def is_hard(quotation: str, *, first_hand: bool) -> bool:
    """Require a plain statement of what happened: no report of a report, plan or guess."""
    return first_hand and not _HEARSAY.search(levelled(quotation))


def doubted(conclusion: Conclusion, doubts: Sequence[str]) -> Conclusion:
    """Send a proposal to a reviewer if there is a reason to, and say what it is."""
    if not doubts or conclusion.result != "proposed":
        return conclusion
    note = f"{conclusion.note} A reviewer must look, since {', and '.join(doubts)}."
    return replace(conclusion, note=note, confidence="medium")


def same_day(published: date, case: Case) -> list[str]:
    """A date alone cannot show that the evidence came after the question."""
    return ["the evidence is from the day that the question opened"] * (published == case.opened_on)
