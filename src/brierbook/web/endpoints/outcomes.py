"""Outcomes. In a shared ledger each is a proposal, until another person approves it."""

from typing import Annotated

from fastapi import Query

from brierbook.arena import proposals, trails
from brierbook.model.messages import Listing
from brierbook.model.records import Event
from brierbook.web import listings
from brierbook.web.access import Access
from brierbook.web.rest.calls import Act, Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import (
    Body,
    Line,
    Needed,
    Paging,
    Position,
    Prose,
    Slug,
    When,
    examples,
)

api = Endpoints("Outcomes")


class Outcome(Body):
    model_config = examples({"outcome": "yes", "evidence": "The gauge read 4 mm."})
    outcome: Line | float
    """yes, no, an option, a number, a date, below_lower_bound or above_upper_bound."""
    evidence: Prose | None = None
    """A shared ledger needs it."""
    known_at: When | None = None
    """Forecasts made after it are late. By default, it is now."""


class NewOutcome(Body):
    model_config = examples({"outcome": "no", "reason": "The gauge was misread."})
    outcome: Line | float
    reason: Needed
    known_at: When | None = None


class Reason(Body):
    model_config = examples({"reason": "The gauge was broken."})
    reason: Needed


class Verdict(Body):
    model_config = examples({"note": "Checked against the source."})
    note: Prose | None = None


@api.write("/questions/{slug}/resolve", "propose", agent=True)
def resolve(act: Act, slug: Slug, body: Outcome) -> Event:
    """Propose an outcome.

    A reviewer who is not you, nor your operator, must approve it.
    """
    proposals.require_evidence(act.share.writer, body.evidence)
    return act.member.resolve(slug, body.outcome, known_at=body.known_at, evidence=body.evidence)


@api.write("/questions/{slug}/correct", "propose")
def correct(act: Act, slug: Slug, body: NewOutcome) -> Event:
    """Propose another outcome in the place of the present one."""
    return act.member.correct(slug, body.outcome, known_at=body.known_at, reason=body.reason)


@api.write("/questions/{slug}/annul", "propose")
def annul(act: Act, slug: Slug, body: Reason) -> Event:
    """Propose to take a question out of every score."""
    return act.member.annul(slug, reason=body.reason)


@api.write("/questions/{slug}/reopen", "propose")
def reopen(act: Act, slug: Slug, body: Reason) -> Event:
    """Propose to lift an outcome."""
    return act.member.reopen(slug, reason=body.reason)


@api.write("/questions/{slug}/dispute", "propose")
def dispute(act: Act, slug: Slug, body: Reason) -> Event:
    """Dispute an outcome.

    If a reviewer upholds it, the question is annulled.
    """
    return act.member.dispute(slug, reason=body.reason)


@api.read("/proposals", Access.REVIEWER)
def waiting(call: Call, paging: Annotated[Paging, Query()]) -> Listing[Event]:
    """List the proposals that wait for a reviewer, the oldest first."""
    found = paging.after(proposals.pending(call.gate))
    return paging.by_position(found, lambda positions: listings.events(call, positions)[::-1])


@api.write("/proposals/{proposal}/approve", "review", Access.REVIEWER)
def approve(act: Act, proposal: Position, body: Verdict | None = None) -> Listing[Event]:
    """Approve a proposal or, given an import, all that it proposed."""
    return Listing(act.member.approve(proposal, note=body.note if body else None))


@api.write("/proposals/{proposal}/reject", "review")
def reject(act: Act, proposal: Position, body: Verdict | None = None) -> Listing[Event]:
    """Turn a proposal down as a reviewer, or take back your own."""
    return Listing(act.member.reject(proposal, note=body.note if body else None))


@api.read("/corrections")
def corrections(call: Call, paging: Annotated[Paging, Query()]) -> Listing[Event]:
    """List what was changed after it was recorded, the newest first."""
    found = trails.amendments(call.view, most=paging.limit + 1, before=paging.at)
    return paging.by_position(found, lambda positions: listings.events(call, positions))
