"""From what pages say to an outcome, by the gates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal, get_args

from pydantic import BaseModel, Field

from brierbook.formats.texts.words import instructs
from brierbook.model.attempts import Conclusion, Confidence, Exhibit, GateName
from brierbook.model.wording import count
from brierbook.resolver import gates
from brierbook.resolver.cases import Case
from brierbook.resolver.independence import Origin, sources

SOURCES_NEEDED = 2
_LEVELS: tuple[Confidence, ...] = get_args(Confidence)


class Verdict(BaseModel):
    """What a language model makes of one page."""

    quotation: str = Field(max_length=400)
    verdict: Literal["yes", "no", "unclear"]
    first_hand: bool
    confidence: Confidence


@dataclass(frozen=True, slots=True)
class Testimony:
    links: Sequence[str]
    sha256: str | None = None
    published: date | None = None
    text: str | None = None
    """`None` if the page could not be read."""
    verdict: Verdict | None = None


def stopped_unheard(page: Testimony, case: Case) -> GateName | None:
    """Apply the gates that need no verdict. A page that they stop is not shown to the model."""
    if not page.text:
        return "unread"
    return gates.dating(page.published, case) or ("instructs" if instructs(page.text) else None)


def stopped_by(page: Testimony, case: Case) -> GateName | None:
    if gate := stopped_unheard(page, case):
        return gate
    if (said := page.verdict) and said.verdict == "unclear":
        return "unclear"
    if not (said and gates.is_quoted(said.quotation, page.text or "")):
        return "unquoted"
    if not gates.is_related(said.quotation, case.title):
        return "unrelated"
    return None if gates.is_hard(said.quotation, first_hand=said.first_hand) else "hearsay"


def weigh(pages: Sequence[Testimony], case: Case) -> Conclusion:
    stops = [stopped_by(page, case) for page in pages]
    evidence = list(map(_exhibit, pages, stops))
    counted = [page for page, stop in zip(pages, stops, strict=True) if not stop]
    yes, no = (_sources(counted, side) for side in ("yes", "no"))
    read = f"Of {count(len(pages), 'page')}, {len(counted)} passed the gates"
    if pages and set(stops) == {"unread"}:
        return Conclusion("failed", "No page that the search found could be read.", evidence)
    if not counted:
        return Conclusion("not_yet", f"{read}." if pages else "The search found nothing.", evidence)
    if not yes and not case.is_closed:
        return Conclusion("not_yet", f"{read}. It has not happened, but still could.", evidence)
    outcome, (winning, losing) = ("yes", (yes, no)) if len(yes) > len(no) else ("no", (no, yes))
    tally = f"{read}: {count(len(yes), 'independent source')} for yes, and {len(no)} for no."
    if len(winning) < SOURCES_NEEDED or len(winning) == len(losing):
        note = f"{tally} It takes {SOURCES_NEEDED}, and a majority."
        return Conclusion("skipped", note, evidence, confidence="low")
    if outcome == "no" and not case.is_closed:
        return Conclusion("not_yet", f"{tally} It could still happen.", evidence)
    # It is as sure as the second surest source.
    confidence = _LEVELS[sorted(level for level, _ in winning)[-SOURCES_NEEDED]]
    if confidence == "low":
        return Conclusion("skipped", f"{tally} The model is unsure.", evidence, confidence="low")
    first = min(day for _, day in winning)
    doubts = {
        "the model is not sure": confidence == "medium",
        "sources disagree": bool(losing),
        "it may have happened after the close": outcome == "yes"
        and first > case.closes_on + timedelta(1),
        "it may have happened since, or may count after the close": outcome == "no",
    }
    # That a thing did not happen is known at the close, however early somebody said so.
    known_on = first if outcome == "yes" else max(first, case.closes_on + timedelta(1))
    found = Conclusion("proposed", tally, evidence, outcome, known_on, confidence)
    return gates.doubted(found, [*filter(doubts.get, doubts), *gates.same_day(first, case)])


def _sources(counted: Sequence[Testimony], side: str) -> list[tuple[int, date]]:
    """Return the confidence and the first day of each independent source on one side."""
    own = [
        (Origin(page.links, page.text, said.quotation), _LEVELS.index(said.confidence), day)
        for page in counted
        if (said := page.verdict) and said.verdict == side and page.text and (day := page.published)
    ]
    return [
        (max(own[n][1] for n in group), min(own[n][2] for n in group))
        for group in sources([origin for origin, *_ in own])
    ]


def _exhibit(page: Testimony, stop: GateName | None) -> Exhibit:
    exhibit = Exhibit(
        link=page.links[0], sha256=page.sha256, published=page.published, stopped_by=stop
    )
    said = page.verdict
    if not said or said.verdict == "unclear" or stop not in (None, "unrelated", "hearsay"):
        return exhibit
    return replace(exhibit, excerpt=said.quotation, says=said.verdict)
