"""The routes of Metaculus that the `forecasting-tools` client calls.

A post and its question share one id, which is the question's position.
"""

from datetime import UTC, date, datetime, time
from typing import Annotated, Any

from fastapi import Body as Sent
from fastapi import Query
from pydantic import ConfigDict, Field

from brierbook.api.offering import Offer
from brierbook.arena import comments, search, states, tournaments
from brierbook.arena.search import Filter, Stage
from brierbook.arena.wording import slug_of
from brierbook.errors import BrierbookError, NotFoundError, UsageError
from brierbook.model.instants import instant
from brierbook.model.messages import Accepted, Listing
from brierbook.web import posts
from brierbook.web.access import Access
from brierbook.web.endpoints.forecasts import MOST_AT_ONCE, Chance, charge
from brierbook.web.rest.calls import Act, Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import Body, Id, Line, Options, Position, Prose, examples

api = Endpoints("As Metaculus")
_STAGES: dict[str, Stage] = {
    "open": "open",
    "upcoming": "upcoming",
    "closed": "overdue",
    "resolved": "decided",
}
_EVERY_TOURNAMENT = "all"
_Several = Annotated[list[Line], Field(max_length=50)]


class Wanted(Options):
    """Any other parameter is passed over. The order is always the newest first."""

    limit: Annotated[int, Field(ge=1, le=500)] = 100
    offset: Annotated[int, Field(ge=0, le=10**9)] = 0
    statuses: _Several = []
    forecast_type: _Several = []
    tournaments: _Several = []
    """Each a position, a name as a slug, or `all`."""
    forecaster_id: Id | None = None
    published_at__gt: date | None = None
    published_at__lt: date | None = None


class MetaculusForecast(Body):
    model_config = ConfigDict(extra="ignore")
    question: Id
    probability_yes: Chance | None = None
    probability_yes_per_category: dict[Line, Chance] | None = None
    continuous_cdf: list[Chance] | None = None

    def offer(self) -> Offer:
        given = [
            Offer(form, said)  # type: ignore[arg-type]
            for form, said in (
                ("probability", self.probability_yes),
                ("probabilities", self.probability_yes_per_category),
                ("cdf", self.continuous_cdf),
            )
            if said is not None
        ]
        if len(given) != 1:
            raise UsageError(
                "Give one of probability_yes, probability_yes_per_category and continuous_cdf."
            )
        return given[0]


class MetaculusComment(Body):
    model_config = ConfigDict(extra="ignore") | examples({"on_post": 4, "text": "My research."})
    on_post: Id
    text: Prose
    is_private: bool = False


@api.read("/api/users/me", Access.MEMBER)
@api.read("/api/users/me/", Access.MEMBER)
def me(call: Call) -> dict[str, Any]:
    """Read your id."""
    person = call.people[call.me]
    return {"id": person.position, "username": person.name, "is_bot": person.is_agent}


@api.read("/api/posts/")
def list_posts(call: Call, wanted: Annotated[Wanted, Query()]) -> dict[str, Any]:
    """List questions as posts."""
    types = [ours for ours, theirs in posts.TYPES.items() if theirs in wanted.forecast_type]
    stages = {_STAGES[name] for name in wanted.statuses if name in _STAGES}
    chosen: dict[str, Any] = {
        "types": types if wanted.forecast_type else None,
        "among": _listed_in(call, wanted.tournaments),
        "answered_by": wanted.forecaster_id,
        "asked_after": _midnight(wanted.published_at__gt),
        "asked_before": _midnight(wanted.published_at__lt),
    }
    end = wanted.offset + wanted.limit
    found = [
        at
        for stage in (stages if wanted.statuses else [None])
        for at in search.find(call.gate, Filter(stage=stage, newest=True, **chosen), most=end)
    ]
    return {"results": posts.posts(call, sorted(found, reverse=True)[wanted.offset : end])}


@api.read("/api/posts/{post}/")
def one_post(call: Call, post: Position) -> dict[str, Any]:
    """Read a question as a post."""
    if not (found := posts.posts(call, [states.find_through(call.gate, post).position])):
        raise NotFoundError("That question has no range, so Metaculus has no form for it.")
    return found[0]


@api.write("/api/questions/forecast/", "forecast")
def forecast(
    act: Act,
    body: Annotated[
        list[MetaculusForecast],
        Sent(max_length=MOST_AT_ONCE, examples=[[{"question": 4, "probability_yes": 0.7}]]),
    ],
) -> Listing[Accepted]:
    """Make forecasts: all of them, or none.

    The client retries without a key, so one that stands already is not added again.
    """
    charge(act, len(body))
    made: list[Accepted] = []
    try:
        made.extend(act.member.offer(item.question, item.offer(), if_new=True) for item in body)
    except BrierbookError as error:
        error.field = str(len(made))
        raise
    return Listing(made)


@api.write("/api/comments/create/", "comment")
def comment(act: Act, body: MetaculusComment) -> dict[str, Any]:
    """Comment on a post, unless that is your last comment there."""
    with act.member.writing() as (_, gate):
        written, _hidden = comments.on(gate, states.find_through(gate, body.on_post).position)
    last = next((each for each in written if each.forecaster == act.member.person), None)
    if last and (last.text, last.private) == (body.text.strip(), body.is_private):
        return {"id": last.position}
    return {"id": act.member.comment(body.on_post, body.text, private=body.is_private)}


def _listed_in(call: Call, names: list[str]) -> set[int] | None:
    if not names or _EVERY_TOURNAMENT in names:
        return None
    return {
        question
        for each in tournaments.visible(call.gate, call.cut)
        if {str(each.position), slug_of(each.terms.name)} & set(names)
        for question in tournaments.listed(call.view, call.cut, each.position)
    }


def _midnight(day: date | None) -> int | None:
    return instant(datetime.combine(day, time(), UTC)) if day else None
