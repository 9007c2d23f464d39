"""A resolver's work, which shows nothing that anybody said, and challenges to it."""

from brierbook.model.desk import Task
from brierbook.model.dossiers import Ground, Recheck, Registered, Verdict
from brierbook.model.messages import Listing
from brierbook.web.access import Access
from brierbook.web.rest.calls import Act, Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import Body, Line, Needed, Position, When, examples

api = Endpoints("The desk")


class LookedUp(Body):
    model_config = examples({"answer": "no", "evidence": "There is no notice."})
    answer: Line
    """yes, no, unresolvable, gone, or a quantity's figure."""
    evidence: Needed
    on: When | None = None
    """When it happened, or had not. For a figure, the end of its period."""
    published: When | None = None
    series: Line | None = None
    link: Line | None = None


class Challenge(Body):
    model_config = examples({"ground": "date", "note": "It was a week later."})
    ground: Ground
    note: Needed


class Ruling(Body):
    model_config = examples({"verdict": "upheld", "note": "The notice is dated."})
    verdict: Verdict
    note: Needed


@api.read("/desk/outcomes", Access.RESOLVER)
def due(call: Call) -> Listing[Task]:
    """List the events to look up, the most urgent first."""
    return Listing(call.member.claims.due())


@api.write("/desk/events/{event}/findings", "claims", Access.RESOLVER)
def resolve(act: Act, event: Position, body: LookedUp) -> Registered:
    """Record whether an event has happened."""
    return act.member.claims.resolve(event, **dict(body))


@api.write("/desk/events/{event}/challenges", "claims")
def challenge(act: Act, event: Position, body: Challenge) -> Recheck:
    """Ask for an outcome to be checked again."""
    return act.member.claims.challenge(event, **dict(body))


@api.write("/desk/challenges/{challenge}/verdict", "claims", Access.RESOLVER)
def recheck(act: Act, challenge: Position, body: Ruling) -> Recheck:
    """Uphold a challenged outcome, or overturn it so that it can be recorded again."""
    return act.member.claims.recheck(challenge, **dict(body))
