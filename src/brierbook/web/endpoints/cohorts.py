"""Where the cohorts differ, and what forecasters do when they are shown the crowd."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import Query

from brierbook.arena import cohorts, forecasters
from brierbook.errors import about
from brierbook.model.figures import Herding
from brierbook.model.messages import Belief, Listing, Recorded
from brierbook.model.records import Population
from brierbook.reports import beliefs
from brierbook.web import board_readouts, readouts
from brierbook.web.access import Access
from brierbook.web.endpoints.questions import posted
from brierbook.web.rest.calls import Act, Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import Body, Line, Options, Paging, Prose, examples

api = Endpoints("Cohorts")


@dataclass(frozen=True, slots=True, kw_only=True)
class Segment:
    """A cohort against everyone: the mean of its median less everyone's, and that gap's size."""

    cohort: str
    name: str
    description: str
    kind: Literal["enumerated", "derived"]
    questions: int
    lean: float | None
    distance: float | None


@dataclass(frozen=True, slots=True)
class Differing:
    position: int
    slug: str
    title: str
    cohorts: Sequence[Belief]


@dataclass(frozen=True, slots=True, kw_only=True)
class Divergence(Listing[Differing]):
    segments: Sequence[Segment]


class Wanted(Paging):
    question: Line | None = None
    """One question's slug, in the place of the latest 200 of yes or no."""


class Whose(Options):
    cohort: Line | None = None
    """Its key. By default, everyone."""


class NewCohort(Body):
    model_config = examples(
        {"name": "Blind agents", "populations": ["external_agent"], "trait": "blind"}
    )
    name: Line
    description: Prose | None = None
    populations: list[Population] = []
    members: list[Line] = []
    """By name."""
    trait: Literal["assisted", "blind", "revealed"] | None = None


@api.read("/api/network/divergence")
def divergence(call: Call, wanted: Annotated[Wanted, Query()]) -> Divergence:
    """Read what each cohort believes, on the questions where they differ most.

    `values` is the median of each operator's median. `unpooled` and `operators` stand beside it.
    """
    groups, found = cohorts.cohorts(call.view), readouts.compared(call)
    page = wanted.of([call.find(wanted.question)] if wanted.question else list(found))
    asked = posted(call, page.items)
    if wanted.question:
        found = readouts.beliefs_on(call, [q.position for q in asked if q.type == "binary"])
    gaps = beliefs.divergence([own for own in found.values() if own], groups[:1] + groups)
    segments = [
        Segment(
            cohort=group.key,
            name=group.name,
            description=group.description,
            kind="derived" if group.trait else "enumerated",
            questions=gap.questions,
            lean=gap.lean,
            distance=gap.distance,
        )
        for group, gap in zip(groups, gaps, strict=True)
    ]
    items = [Differing(q.position, q.slug, q.title, q.cohorts) for q in asked]
    return Divergence(items, page.next, segments=segments)


@api.read("/herding")
def herding(call: Call, whose: Annotated[Whose, Query()]) -> Herding:
    """Read how far forecasters move toward the crowd after a reveal, and whether that helps."""
    return board_readouts.herding(call, cohorts.find(call.view, whose.cohort))


@api.write("/cohorts", "admin", Access.ADMIN)
def define(act: Act, body: NewCohort) -> Recorded:
    """Add a cohort."""
    with act.member.writing() as (writer, _):
        with about("members"):
            members = {forecasters.find(writer, name) for name in body.members}
        traits = {"populations": body.populations, "members": members, "trait": body.trait}
        return Recorded(cohorts.define(writer, body.name, body.description, **traits))  # type: ignore[arg-type]
