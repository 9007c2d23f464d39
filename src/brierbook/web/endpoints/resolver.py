"""The resolver's terms, attempts and figures. It runs as a scheduled job, and not on a call."""

from typing import Annotated

from fastapi import Query

from brierbook.arena.resolver import attempts, metrics
from brierbook.model.attempts import Attempt, ResolutionMetrics
from brierbook.model.messages import Listing, Posted, Recorded, extended
from brierbook.web.access import Access
from brierbook.web.rest.calls import Act, Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import Body, Line, Paging, Prose, Slug, examples

api = Endpoints("The resolver")


class Hooks(Body):
    model_config = examples({"market": "manifold will-it-rain"})
    criterion: Prose | None = None
    """Such as `fred UNRATE >= 4.5 on 2031-03`. It is fixed when the question opens."""
    market: Line | None = None
    """The address of one on Manifold or Polymarket, whose price is recorded for reference."""
    crisis: bool = False
    """A person must then approve its outcome, whatever the policy. It cannot be undone."""


class Approval(Body):
    model_config = examples({"automatic": True})
    automatic: bool


class WhichAttempts(Paging):
    question: Line | None = None


@api.read("/metrics/resolution")
def resolution(call: Call) -> ResolutionMetrics:
    """Read how outcomes came about, and how each service has fared."""
    return metrics.metrics(call.gate)


@api.read("/resolver/attempts")
def tried(call: Call, wanted: Annotated[WhichAttempts, Query()]) -> Listing[Attempt]:
    """List the resolver's attempts with their evidence, the newest first."""
    question = call.find(wanted.question) if wanted.question else None
    found = attempts.latest(call.gate, most=wanted.limit + 1, question=question, before=wanted.at)
    return wanted.by_position(found, lambda positions: attempts.read(call.gate, positions))


@api.write("/questions/{slug}/resolver", "ask")
def hook(act: Act, slug: Slug, body: Hooks) -> Posted:
    """Give your question a criterion or a market. A reviewer can mark any as a crisis."""
    return extended(act.member.resolver.set(slug, **body.model_dump()), Posted)


@api.write("/resolver/policy", "review", Access.REVIEWER, method="PUT")
def policy(act: Act, body: Approval) -> Recorded:
    """Have what the resolver is sure of approved in your name, or stop that."""
    act.member.resolver.auto(on=body.automatic)
    return act.recorded
