"""Weights, the consensus that they give, and updates of a forecast."""

from typing import Annotated

from fastapi import Query

from brierbook.arena import cohorts
from brierbook.model.attempts import Confidence
from brierbook.model.feedback import WeightedConsensus, Weights
from brierbook.model.panel import ForecastHistory, Update
from brierbook.reports import feedback
from brierbook.reports.panel import histories
from brierbook.web import readouts
from brierbook.web.rest.calls import Act, Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import Body, Line, Needed, Options, Position, Slug, examples

api = Endpoints("Feedback")


class Among(Options):
    cohort: Line | None = None
    """Its key. By default, everyone."""


class News(Body):
    model_config = examples({"likelihood_ratio": 2, "trigger": "The front has come early."})
    likelihood_ratio: float
    """How many times likelier the news is under yes than under no: from 0.1 to 10."""
    confidence: Confidence = "high"
    trigger: Needed


@api.read("/weights")
def weights(call: Call, among: Annotated[Among, Query()]) -> Weights:
    """Read each forecaster's weight in each domain, from the last 30 days."""
    return readouts.weights(call, cohorts.find(call.view, among.cohort))


@api.read("/questions/{slug}/weighted-consensus")
def consensus(call: Call, slug: Slug, among: Annotated[Among, Query()]) -> WeightedConsensus:
    """Read the mean of a cohort's standing forecasts, under those weights."""
    cohort, question = cohorts.find(call.view, among.cohort), call.find(slug)
    scope, known = cohort.scope(call.people), readouts.weights(call, cohort).weights
    return feedback.consensus_in_ledger(call.gate, call.cut, scope, question, known)


@api.write("/questions/{slug}/updates", "forecast", agent=True)
def update(act: Act, slug: Slug, body: News) -> Update:
    """Move your standing forecast by Bayes' rule, within the day's cap."""
    return act.member.update(
        slug, body.likelihood_ratio, trigger=body.trigger, confidence=body.confidence
    )


@api.read("/forecasts/{forecast}/updates")
def history(call: Call, forecast: Position) -> ForecastHistory:
    """Read how a forecast of yes or no has moved, and why.

    Give the position of any of its entries or, for the panel's, that of the question.
    """
    return histories.of_entry(call.gate, forecast)
