"""Predictions that a pair will appear in a registry, their scorecard, and lockboxes."""

from typing import Annotated

from fastapi import Query
from pydantic import Field

from brierbook.arena import forecasters
from brierbook.arena.foresight import predictions
from brierbook.foresight import lockboxes, matching
from brierbook.foresight.scorecard import Tally
from brierbook.model.foresight import Foreseen, ForesightCard, Lockbox, PredictedPair
from brierbook.model.messages import Listing
from brierbook.web import readouts
from brierbook.web.access import Access
from brierbook.web.rest.calls import Act, Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import Body, Line, Options, Paging, Position, Prose, examples

api = Endpoints("Foresight")
_MOST_AT_ONCE = 1_000


class NewPair(Body):
    subject: Line
    object: Line
    reasoning: Prose | None = None


class NewPairs(Body):
    model_config = examples({"items": [{"subject": "Examplin", "object": "Synthetic fever"}]})
    items: Annotated[list[NewPair], Field(min_length=1, max_length=_MOST_AT_ONCE)]


class WhosePairs(Options):
    forecaster: Line | None = None
    """By default, everyone's."""

    def tally(self, call: Call) -> Tally:
        who = forecasters.find(call.view, self.forecaster) if self.forecaster else None
        return readouts.foresight(call, who)


class WhichPairs(WhosePairs, Paging):
    pass


@api.read("/api/predictions/monitoring-count")
def scorecard(call: Call, whose: Annotated[WhosePairs, Query()]) -> ForesightCard:
    """Read the forward-skill scorecard of the distinct pairs of the last 365 days."""
    return whose.tally(call).card()


@api.read("/foresight/pairs")
def pairs(call: Call, wanted: Annotated[WhichPairs, Query()]) -> Listing[PredictedPair]:
    """List the pairs that the scorecard counts, the hits first."""
    found = wanted.tally(call).ranked
    page = wanted.of(range(found.height))
    return Listing(matching.listed(found[list(page.items)]), page.next)


@api.read("/foresight/predictions")
def predicted(call: Call, paging: Annotated[Paging, Query()]) -> Listing[Foreseen]:
    """List every prediction of a pair, the newest first."""
    found = predictions.latest(call.view, call.cut, most=paging.limit + 1, before=paging.at)
    return paging.by_position(found, lambda some: predictions.read(call.view, some)[::-1])


@api.write("/foresight/predictions", "forecast", Access.AUTHOR)
def predict(act: Act, body: NewPairs) -> Listing[Foreseen]:
    """Predict that each pair of names will appear in one record: all of them, or none."""
    given = [(item.subject, item.object, item.reasoning) for item in body.items]
    return Listing(act.member.foresight.predict_all(given))


@api.read("/foresight/lockboxes")
def every_lockbox(call: Call) -> Listing[Lockbox]:
    """List every lockbox that was ever sealed."""
    return Listing(lockboxes.every(call.view))


@api.read("/foresight/lockboxes/{lockbox}")
def one_lockbox(call: Call, lockbox: Position) -> Lockbox:
    """Read a lockbox, with the pairs in both of its arms."""
    return lockboxes.describe(call.view, lockbox, with_pairs=True)
