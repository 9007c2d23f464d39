"""Storylines, and links between questions."""

from typing import Annotated

from fastapi import Query
from pydantic import Field

from brierbook.arena.panel import links, storylines
from brierbook.model.messages import Listing, Recorded
from brierbook.model.panel import LinkType, QuestionLink, Storyline
from brierbook.web.access import Access
from brierbook.web.rest.calls import Act, Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import Body, Id, Line, Needed, Paging, Position, Slug, examples

api = Endpoints("Storylines")


class NewStoryline(Body):
    model_config = examples(
        {"title": "The wet spring", "interpretations": ["Luck", "A new normal"]}
    )
    title: Line
    interpretations: Annotated[list[Line], Field(max_length=4)]
    weights: Annotated[list[float], Field(max_length=4)] | None = None
    questions: Annotated[list[Line], Field(max_length=200)] = []


class NewDevelopment(Body):
    model_config = examples({"evidence": "A third wet month.", "ratios": [0.5, 2]})
    evidence: Needed
    ratios: Annotated[list[float], Field(max_length=4)]
    """How well each interpretation explains it: from 0.1 to 10."""


class Tie(Body):
    model_config = examples({})
    storyline: Id | None = None
    """Without one, the question is taken out of its storyline."""


class NewLink(Body):
    model_config = examples({"cause": "blind", "effect": "rain", "shift": 0.2})
    cause: Line
    effect: Line
    shift: float
    """What the cause's coming true adds to the effect: from -1 to 1. 0 undoes a link."""
    strength: float = 1
    type: LinkType = "causes"


@api.read("/storylines")
def every(call: Call, paging: Annotated[Paging, Query()]) -> Listing[Storyline]:
    """List the storylines, the oldest first."""
    found = paging.after(storylines.every(call.view))
    return paging.by_position(found, lambda some: [storylines.read(call.view, at) for at in some])


@api.read("/storylines/{storyline}")
def one(call: Call, storyline: Position) -> Storyline:
    """Read a storyline: its interpretations, their purity, and the evidence so far."""
    return storylines.read(call.view, storyline)


@api.write("/storylines", "ask", Access.AUTHOR)
def begin(act: Act, body: NewStoryline) -> Storyline:
    """Begin a storyline with 2 to 4 interpretations that exclude each other."""
    return act.member.storylines.add(**body.model_dump())


@api.write("/storylines/{storyline}/developments", "ask", Access.AUTHOR)
def weigh(act: Act, storyline: Position, body: NewDevelopment) -> Storyline:
    """Weigh some evidence."""
    return act.member.storylines.weigh(storyline, **body.model_dump())


@api.write("/questions/{slug}/storyline", "ask", Access.AUTHOR, method="PUT")
def tie(act: Act, slug: Slug, body: Tie) -> Recorded:
    """Put a question in a storyline, or take it out."""
    return Recorded(act.member.storylines.tie(slug, body.storyline))


@api.read("/links")
def joined(call: Call, paging: Annotated[Paging, Query()]) -> Listing[QuestionLink]:
    """List the links between questions, along which the panel's changes cascade."""
    return paging.of(links.in_force(call.view))


@api.write("/links", "ask", Access.AUTHOR)
def link(act: Act, body: NewLink) -> QuestionLink:
    """Say that one question bears on another."""
    return act.member.storylines.link(**body.model_dump())
