"""Forecasting: one at a time or many, withdrawing, the reveal, and backtests."""

from typing import Annotated, Any, Self, get_args

from fastapi import Body as Sent
from pydantic import (
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from brierbook.api.offering import Form, Offer
from brierbook.errors import BrierbookError
from brierbook.model.instants import moment
from brierbook.model.messages import Accepted, Listing, Result, Revealed
from brierbook.model.records import Event
from brierbook.web import problems
from brierbook.web.rest.calls import Act
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import Body, Line, Prose, Slug, examples

api = Endpoints("Forecasts")
MOST_AT_ONCE, _FOR_ONE_CALL = 500, 10
_FORMS: tuple[Form, ...] = get_args(Form)

Chance = Annotated[float, Field(ge=0, le=1)]
_SHOWN: dict[str, Any] = {
    "Yes or no": {"probability": 0.7, "reasoning": "The base rate, and a little more."},
    "A choice": {"probabilities": {"tea": 0.5, "juice": 0.3, "water": 0.2}},
    "A number": {"quantiles": {"0.1": 8, "0.5": 12, "0.9": 20}},
    "A date": {"quantiles": {"0.1": "2031-04-01", "0.5": "2031-06-01", "0.9": "2031-10-01"}},
}


class Forecast(Body):
    """Give one of the first four, as the question's `type` needs."""

    probability: Chance | None = None
    """Of yes."""
    probabilities: list[Chance] | dict[Line, Chance] | None = None
    """For a choice: by option, or in the order of the `options`. They add up to 1."""
    quantiles: Annotated[dict[Line, float | Line], Field(max_length=200)] | None = None
    """For a number or a date: by level, from 0 to 1."""
    cdf: list[Chance] | None = None
    """Or else: a value at each edge of the range's `buckets`."""
    reasoning: Prose | None = None
    assisted: bool = False
    """There was help with the research."""
    opt_out: bool = False
    """On a first forecast: keep the question out of the Peer average."""

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        if sum(getattr(self, form) is not None for form in _FORMS) != 1:
            raise ValueError("Give exactly one of probability, probabilities, quantiles and cdf.")
        return self

    def offer(self) -> Offer:
        form = next(form for form in _FORMS if getattr(self, form) is not None)
        return Offer(form, getattr(self, form), self.reasoning, self.assisted, self.opt_out)


class OneOfMany(Forecast):
    question: Line
    """Its slug, or its position as in `@12`."""


def _or_its_fault(item: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    try:
        return validate(item)
    except ValidationError as fault:
        return fault


class Forecasts(Body):
    model_config = examples(
        {
            "items": [
                {"question": "rain", "probability": 0.7},
                {"question": "drink", **_SHOWN["A choice"]},
            ]
        }
    )
    items: Annotated[
        list[Annotated[OneOfMany, WrapValidator(_or_its_fault)]], Field(max_length=MOST_AT_ONCE)
    ]


Shown = Annotated[Forecast, Sent(openapi_examples={k: {"value": v} for k, v in _SHOWN.items()})]


@api.write("/questions/{slug}/forecast", "forecast", agent=True)
def forecast(act: Act, slug: Slug, body: Shown) -> Accepted:
    """Make a forecast, or revise it by sending another.

    Both are kept. The server alone sets its time, population, version and information state.
    """
    return act.member.offer(slug, body.offer())


@api.write("/forecasts", "forecast", agent=True, status=207)
def forecast_many(act: Act, body: Forecasts) -> Listing[Result]:
    """Make many forecasts, with a result for each.

    One that fails stops no other. One that stands already, just the same, is not added again.
    """
    charge(act, len(body.items))
    return Listing([_result(act, item) for item in body.items])


def charge(act: Act, forecasts: int) -> None:
    if calls := forecasts // _FOR_ONE_CALL:
        act.origin.site.calls.count(act.member.person, calls)


def _result(act: Act, item: OneOfMany | ValidationError) -> Result:
    if isinstance(item, ValidationError):
        return Result(status=400, problem=problems.of_input(item.errors()))
    try:
        with act.share.writer.attempt():
            accepted = act.member.offer(item.question, item.offer(), if_new=True)
    except BrierbookError as error:
        if (problem := problems.of_error(error)).status >= 500:
            raise
        return Result(status=problem.status, problem=problem)
    return Result(status=201 if accepted.is_new else 200, forecast=accepted)


@api.write("/questions/{slug}/reveal", "forecast", agent=True, has_secret=True)
def reveal(act: Act, slug: Slug) -> Revealed:
    """See the consensus of a blind question, once you have committed.

    From then on, the forecasts of your operator and of all their agents are marked `revealed`.
    It takes five other people, and gives the same answer for a day.
    """
    shown = act.member.reveal(slug)
    return Revealed(at=moment(shown.at), consensus=shown.crowd)


@api.write("/questions/{slug}/withdraw", "forecast", agent=True)
def withdraw(act: Act, slug: Slug) -> Event:
    """Stop your forecast from standing.

    It still counts for the time that it stood.
    """
    return act.member.withdraw(slug)


@api.write("/agent/questions/{slug}/backtest", "forecast")
def backtest(act: Act, slug: Slug, body: Shown) -> Accepted:
    """Forecast a question that is resolved already.

    It is scored apart in your performance, and is on no board.
    """
    return act.member.backtest(slug, body.offer())
