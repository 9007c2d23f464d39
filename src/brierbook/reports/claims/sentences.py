"""The scores of claims in plain words."""

from collections.abc import Iterator, Sequence
from datetime import date

import polars as pl

from brierbook.model.claim_figures import ClaimCard
from brierbook.model.intake import Note
from brierbook.model.wording import count, listing, quote
from brierbook.reports.numerals import score
from brierbook.rules.claims.rulebook import ClaimRulebook
from brierbook.scoring.claims.scorer import ClaimScorer

DIRECTION = "Lower is better, and saying 50% every time would score 0.250."


def summary(people: Sequence[ClaimCard], rulebook: ClaimRulebook) -> str:
    if len(people) == 1:
        return of_person(people[0], rulebook)
    claims = sum(card.composition.claims for card in people)
    if not claims:
        return "No claim has been admitted yet."
    scored = [card for card in people if card.brier]
    made = f"{count(len(people), 'person', 'people')} made {count(claims, 'claim')}."
    needed = f"the {rulebook.least_clusters} resolved events that a score needs"
    if not scored:
        return f"{made} Nobody has {needed} yet, so there are only counts."
    who = "All have" if len(scored) == len(people) else count(len(scored), "has", "have")
    return f"{made} {who} {needed}.{_ranking(scored)} {DIRECTION}"


def of_person(card: ClaimCard, rulebook: ClaimRulebook) -> str:
    events = count(card.n, "resolved event")
    if not card.brier:
        return (
            f"{card.name} has {count(card.composition.claims, 'claim')} and {events}. A score "
            f"needs {rulebook.least_clusters}, so there are only counts."
        )
    base = card.base_rate
    against = (
        f" On the {base.n} that have a base rate, it scored {score(base.reference)} to their "
        f"{score(base.brier)}."
    )
    return (
        f"{card.name} has a Brier score of {score(card.brier.value)} on {events} "
        f"({confidence(rulebook)} interval {score(card.brier.low)} to {score(card.brier.high)}). "
        f"{DIRECTION}{against if base.reference is not None else ''}"
    )


def confidence(rulebook: ClaimRulebook) -> str:
    return f"{rulebook.bootstrap.confidence * 100:g}%"


def rules_line(rulebook: ClaimRulebook, as_of: date, position: int | None) -> str:
    ledger = "" if position is None else f" Ledger position {position:,}."
    return f"Rulebook {rulebook.name} {rulebook.version}. As of {as_of}.{ledger}"


def caveats(scorer: ClaimScorer, people: Sequence[ClaimCard]) -> Iterator[Note]:
    if later := scorer.book.items.height - scorer.items.height:
        yield Note("later", f"Ignored {count(later, 'item')} from after {scorer.as_of}.")
    theirs = pl.col("person").is_in([card.name for card in people])
    if known := scorer.said_after_the_event.filter(theirs)["item"].to_list():
        yield Note(
            "known",
            f"Review under KNOWN: the event is dated before the statement in "
            f"{count(len(known), 'item')}, {listing(map(quote, known), most=5)}.",
        )
    yield from unchecked(people)


def unchecked(people: Sequence[ClaimCard]) -> Iterator[Note]:
    if unresolved := sum(card.states["unresolved"] for card in people):
        yield Note(
            "unresolved",
            f"{count(unresolved, 'claim is', 'claims are')} due, with no outcome that was checked "
            "through the deadline. Checking only some claims can bend a score.",
        )


def _ranking(scored: Sequence[ClaimCard]) -> str:
    if len(scored) < 2:
        return ""
    if not any(card.coverage for card in scored):
        return " Nobody is ranked, since none of them has a coverage tier."
    if not any(card.rank for card in scored):
        return " Nobody is ranked, since no two in one coverage tier have intervals that lie apart."
    return "".join(
        f" {card.name} is clearly first in coverage tier {card.coverage}."
        for card in scored
        if card.rank and card.rank.worst == 1
    )
