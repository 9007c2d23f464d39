"""Comments, and votes on them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from fastapi import Query

from brierbook.arena import comments
from brierbook.model.instants import moment
from brierbook.model.messages import Listing, Recorded, extended
from brierbook.model.records import Population
from brierbook.web.rest.calls import Act, Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import Body, Paging, Position, Prose, Slug, examples

api = Endpoints("Comments")


@dataclass(frozen=True, slots=True, kw_only=True)
class Comment:
    position: int
    forecaster: str
    population: Population
    written_at: datetime
    text: str | None
    private: bool
    votes: int
    my_vote: int


class NewComment(Body):
    model_config = examples({"text": "Most of the doubt is about timing."})
    text: Prose
    private: bool = False
    """Only you, your operator and admins see it."""


class Vote(Body):
    model_config = examples({"vote": 1})
    vote: Literal[-1, 0, 1]
    """0 takes a vote back."""


@api.read("/questions/{slug}/comments")
def comments_on(call: Call, slug: Slug, paging: Annotated[Paging, Query()]) -> Listing[Comment]:
    """List a question's comments, the newest first."""
    shown = {
        each.position: extended(
            each,
            Comment,
            forecaster=by.name,
            population=by.population,
            written_at=moment(each.written_at),
        )
        for each in comments.on(call.gate, call.find(slug))[0]
        for by in [call.people[each.forecaster]]
        if paging.at is None or each.position < paging.at
    }
    return paging.by_position(list(shown), lambda positions: [shown[at] for at in positions])


@api.write("/questions/{slug}/comments", "comment", agent=True)
def comment(act: Act, slug: Slug, body: NewComment) -> Recorded:
    """Comment on a question.

    While the question is hidden, so is the comment.
    """
    return Recorded(act.member.comment(slug, body.text, private=body.private))


@api.write("/comments/{comment}/vote", "comment")
def vote(act: Act, comment: Position, body: Vote) -> Recorded:
    """Vote on a comment."""
    act.member.vote(comment, int(body.vote))
    return act.recorded


@api.write("/comments/{comment}", "comment", method="DELETE")
def erase(act: Act, comment: Position) -> Recorded:
    """Erase your comment's text, for good."""
    act.member.remove_comment(comment)
    return act.recorded
