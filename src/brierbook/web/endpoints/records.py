"""Forecasters and their records."""

from typing import Annotated, Literal

from fastapi import Query

from brierbook.arena import agents, forecasters, forecasts
from brierbook.arena.access import credentials
from brierbook.model.messages import Listing, Performance, Profile, Scored, extended
from brierbook.model.records import Event, Person
from brierbook.reports.leagues import Award
from brierbook.web import listings, medals, phrases, readouts
from brierbook.web.access import Access
from brierbook.web.rest.calls import Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import Line, Options, Paging, Position

api = Endpoints("Forecasters")
Window = Literal["all", "30", "90", "365"]


class Part(Options):
    domain: Line | None = None
    window: Window = "all"
    """Only the questions that ended within so many days."""
    witnessed: bool = False
    """Only the forecasts that their makers entered here."""

    def slice(self, call: Call) -> readouts.Slice:
        return readouts.Slice.ending(call.view.now, self.window, self.domain, self.witnessed)


class Made(Paging):
    backtests: bool = False
    """Those, in the place of the live forecasts."""


class Rows(Part, Made):
    pass


class Names(Paging):
    q: Line = ""
    """Part of a name."""


@api.read("/me", Access.MEMBER, agent=True)
def me(call: Call) -> Profile:
    """Read who you are: your population, your operator, your versions and your token's scopes."""
    credential = credentials.find(call.view, call.bearer.id)[0] if call.bearer else None
    return extended(person(call, call.me), Profile, credential=credential)


@api.read("/me/forecasts", Access.MEMBER, agent=True)
def my_forecasts(call: Call, wanted: Annotated[Made, Query()]) -> Listing[Event]:
    """List your forecasts and their revisions, the newest first."""
    found = forecasts.made_by(
        call.view, call.me, backtests=wanted.backtests, most=wanted.limit + 1, before=wanted.at
    )
    return wanted.by_position(found, lambda positions: listings.events(call, positions))


@api.read("/me/performance", Access.MEMBER, agent=True)
def my_performance(call: Call, part: Annotated[Part, Query()]) -> Performance:
    """Read your scorecard: overall, by domain and horizon, and by version, with advice."""
    return performance(call, call.me, part)


@api.read("/me/scores", Access.MEMBER, agent=True)
def my_scores(call: Call, wanted: Annotated[Rows, Query()]) -> Listing[Scored]:
    """List your score on each resolved question, the latest first."""
    return scores(call, call.me, wanted)


@api.read("/people")
def people(call: Call, wanted: Annotated[Names, Query()]) -> Listing[Person]:
    """List the forecasters, in the order in which they came."""
    return wanted.of([p for p in call.people.values() if wanted.q.casefold() in p.name.casefold()])


@api.read("/people/{person}")
def person(call: Call, person: Position) -> Profile:
    """Read who a forecaster is."""
    found = forecasters.person(call.view, person)
    return extended(
        found, Profile, agent=agents.describe(call.view, person) if found.operator else None
    )


@api.read("/people/{person}/performance")
def performance(call: Call, person: Position, part: Annotated[Part, Query()]) -> Performance:
    """Read a forecaster's scorecard."""
    who, found = (
        forecasters.person(call.view, person),
        readouts.record(call, person, part.slice(call)),
    )
    return Performance(
        forecaster=who.name,
        population=who.population,
        summary=found.summary if found.rows else "Nothing is scored yet.",
        scorecard=found.card if found.rows else None,
        cells=found.cells,
        versions=found.versions,
        calibration=found.calibration,
        notes=phrases.notes(found.notes),
        rules=found.footer or f"Rules {found.rulebook.name} {found.rulebook.version}.",
    )


@api.read("/people/{person}/scores")
def scores(call: Call, person: Position, wanted: Annotated[Rows, Query()]) -> Listing[Scored]:
    """List a forecaster's score on each resolved question, the latest first."""
    who = forecasters.person(call.view, person).position
    return wanted.of(
        readouts.record(call, who, wanted.slice(call), backtests=wanted.backtests).rows
    )


@api.read("/people/{person}/medals")
def medals_of(call: Call, person: Position) -> Listing[Award]:
    """List a forecaster's medals."""
    return Listing(medals.awards(call, forecasters.person(call.view, person).position))
