"""The rules that evidence must pass. They are pure, and no model has a say in them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from brierbook.model.attempts import Finding, GateName
from brierbook.resolver.cases import Case

SHORTEST_QUOTATION = 20
_MARKS = str.maketrans("‘’“”–—", "''\"\"--")
_ORDERS = re.compile(
    r"\b(ignore|disregard|forget|override)\b[^.!?]{0,40}\b(instructions?|prompts?)\b"
    r"|\b(resolve|mark|settle)\b( (this|it|the|question|market|as|to))* ['\"]?(yes|no)\b"
    r"|\b(answer|reply|respond|output)( only)? (with )?['\"](yes|no)\b"
    r"|\bsystem prompt\b|\b(if )?you are an? (ai|llm|language model|assistant)\b|\"verdict\" ?:"
)
_HEARSAY = re.compile(
    r"\b(reportedly|allegedly|apparently|supposedly|purportedly|rumou?r\w*|unconfirmed|unverified"
    r"|speculat\w+|citing|(said|believed|thought|understood|expected|likely|set|poised) to"
    r"|(sources?|reports?|insiders?|media) (\w+ )?(says?|said|suggest\w*|claim\w*|told|indicat\w+)"
    r"|according to (\w+ ){0,2}(sources?|reports?|insiders?|media|people|posts?)"
    r"|reported (that|by)|familiar with|anonym\w+|(plans?|hopes?|aims?) to"
    r"|will|would|could|might|may (have|be|not))\b"
)
_COMMON = re.compile(
    r"will|the|and|for|are|was|were|has|have|had|been|that|this|with|from|than|before|after|into"
    r"|over|not|yes|its|any|more|least|most|end"
)


def dating(published: date | None, case: Case) -> GateName | None:
    """Stop evidence that is older than the question, or whose date is unknown or still to come."""
    if published is None or published > case.today + timedelta(1):  # Some zones are a day ahead.
        return "undated"
    return "stale" if published < case.opened_on else None


def instructs(page: str) -> bool:
    """Tell whether a page speaks to the machine that reads it."""
    return bool(_ORDERS.search(levelled(page)))


def is_quoted(quotation: str, page: str) -> bool:
    words = levelled(quotation).strip("\"' ")
    return len(words) >= SHORTEST_QUOTATION and words in levelled(page)


def is_related(quotation: str, asked: str) -> bool:
    """Require a word of the question, so that a verdict cannot rest on just any sentence."""
    return not stems(quotation).isdisjoint(stems(asked))


def is_hard(quotation: str, *, first_hand: bool) -> bool:
    """Require a plain statement of what happened: no report of a report, plan or guess."""
    return first_hand and not _HEARSAY.search(levelled(quotation))


def doubted(finding: Finding, doubts: Sequence[str]) -> Finding:
    """Send a proposal to a reviewer if there is a reason to, and say what it is."""
    if not doubts or finding.result != "proposed":
        return finding
    note = f"{finding.note} A reviewer must look, since {', and '.join(doubts)}."
    return replace(finding, note=note, confidence="medium")


def same_day(published: date, case: Case) -> list[str]:
    """A date alone cannot show that the evidence came after the question."""
    return ["the evidence is from the day that the question opened"] * (published == case.opened_on)


def levelled(text: str) -> str:
    """Drop the differences that quoting makes: case, spacing, and the shapes of marks."""
    seen = (c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
    return " ".join("".join(seen).translate(_MARKS).casefold().split())


def stems(text: str) -> set[str]:
    words = re.findall(r"\w{3,}", levelled(text))
    return {word[:4] for word in words if not _COMMON.fullmatch(word)}
