"""Finding and reading questions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

from fastapi import Query

from brierbook.arena import forecasts, reveals, search, trails
from brierbook.arena.cohorts import cohorts
from brierbook.arena.search import Filter
from brierbook.model.messages import Belief, Listing, Posted, extended
from brierbook.model.records import Event, QuestionType
from brierbook.web import listings
from brierbook.web.rest.calls import Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import Id, Line, Paging, Slug

api = Endpoints("Questions")
Stage = Literal["open", "upcoming", "overdue", "decided", "any"]


class Wanted(Paging):
    status: Stage = "any"
    """Decided is resolved or annulled."""
    type: QuestionType | None = None
    domain: Line | None = None
    tournament: Id | None = None
    round: Line | None = None
    q: Line | None = None
    """Words to look for."""
    answered: bool | None = None
    """Whether you have forecast it."""


class WantedByAgent(Wanted):
    status: Stage = "open"


@api.read("/questions")
def questions(call: Call, wanted: Annotated[Wanted, Query()]) -> Listing[Posted]:
    """List questions, the newest first."""
    chosen = Filter(
        stage=None if wanted.status == "any" else wanted.status,
        types=[wanted.type] if wanted.type else None,
        domain=wanted.domain,
        tournament=wanted.tournament,
        round=wanted.round,
        words=wanted.q,
        answered=wanted.answered,
        before=wanted.at,
        newest=True,
    )
    found = search.find(call.gate, chosen, most=wanted.limit + 1)
    return wanted.by_position(found, lambda positions: posted(call, positions))


@api.read("/agent/questions")
def open_questions(call: Call, wanted: Annotated[WantedByAgent, Query()]) -> Listing[Posted]:
    """List the open questions, the newest first.

    `answered=false` leaves out those that you have forecast.
    """
    return questions(call, wanted)


@api.read("/questions/{slug}", agent=True)
def question(call: Call, slug: Slug) -> Posted:
    """Read a question, with your standing forecast and its history.

    `consensus` is null while the question is blind, until you ask for the reveal.
    """
    [found] = posted(call, [at := call.find(slug)])
    past = listings.events(call, trails.course_of(call.gate, call.cut, at))
    is_hidden = call.person and at in call.gate.hidden("forecast")
    shown = reveals.last(call.view, at, call.me) if is_hidden else None
    consensus = shown.crowd if shown else found.consensus
    return replace(found, history=tuple(reversed(past)), consensus=consensus)


@api.read("/questions/{slug}/forecasts")
def forecasts_on(call: Call, slug: Slug, paging: Annotated[Paging, Query()]) -> Listing[Event]:
    """List its forecasts and withdrawals, the newest first.

    While it is hidden, they are only your own.
    """
    at, me = call.find(slug), call.gate.viewer.forecaster or 0
    whose = me if at in call.gate.hidden("forecast") else None
    cut = replace(call.cut, position=paging.at - 1) if paging.at else call.cut
    found = forecasts.on(call.view, cut, at, whose, most=paging.limit + 1)
    return paging.by_position(found, lambda positions: listings.events(call, positions))


@api.read("/questions/{slug}/scores")
def scores(call: Call, slug: Slug, paging: Annotated[Paging, Query()]) -> Listing[dict[str, Any]]:
    """List everyone's scores on it, with people and agents in separate pools."""
    return paging.of(listings.scores_on(call, call.find(slug)))


def posted(call: Call, positions: Sequence[int]) -> list[Posted]:
    groups = cohorts(call.view)
    return [
        extended(
            card.question,
            Posted,
            consensus=card.consensus,
            cohorts=[
                extended(card.beliefs[group.key], Belief, cohort=group.key, name=group.name)
                for group in groups
                if group.key in card.beliefs
            ],
        )
        for card in listings.cards(call, positions)
    ]
