"""The leaderboard, the site's other boards, and the rules behind them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import Query
from pydantic import Field

from brierbook.arena import forecasters, rulebooks, tournaments
from brierbook.arena.cohorts import Cohort, find
from brierbook.errors import UsageError, about
from brierbook.model.figures import HeadToHead, QuestionCounts, Scorecard, Standing
from brierbook.model.lookup import check_choice
from brierbook.model.messages import Listing, extended
from brierbook.model.records import Event, Population
from brierbook.reports.contributions import Contribution, Reckoning
from brierbook.reports.leaderboards import Placing
from brierbook.reports.leagues import League
from brierbook.rules.writing import as_toml
from brierbook.scoring.periods import read_period
from brierbook.web import board_readouts, phrases
from brierbook.web.access import Access
from brierbook.web.endpoints.records import Part
from brierbook.web.rest.calls import Act, Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import Body, Id, Line, Paging, Position, Prose, Settings, examples

api = Endpoints("Boards")
_FEWEST = 5


@dataclass(frozen=True, slots=True, kw_only=True)
class Leaderboard(Listing[Placing]):
    """Lower is better. `waiting` resolved questions do not count until their scheduled close."""

    minimum: int
    ranked: int
    waiting: int
    horizons: Sequence[str]
    rules: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Card(Scorecard):
    population: Population


@dataclass(frozen=True, slots=True, kw_only=True)
class Place(Standing):
    population: Population


@dataclass(frozen=True, slots=True, kw_only=True)
class Table:
    """A Brier board has `scorecards`, where lower is better. Others have `standings`."""

    scorecards: Sequence[Card]
    standings: Sequence[Place]
    question_counts: QuestionCounts | None
    notes: Sequence[str]
    rules: str


@dataclass(frozen=True, slots=True, kw_only=True)
class CohortTable(Table):
    cohort: str


@dataclass(frozen=True, repr=False, kw_only=True)
class Compared(HeadToHead):
    a_population: Population
    b_population: Population


@dataclass(frozen=True, slots=True)
class Rules:
    name: str
    version: str
    toml: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Breakdown(Listing[Contribution]):
    """The `points` of all the items add up to the standing's `total`."""

    standing: Reckoning


class Among(Part):
    cohort: Line | None = None
    """A cohort's key. By default, each population is ranked by itself."""
    early: bool = False
    """Count an outcome before its question's scheduled close, which flatters optimists."""

    def cohorts(self, call: Call) -> list[Cohort]:
        return [find(call.view, self.cohort)] if self.cohort else board_readouts.populations(call)


class Cells(Among, Paging):
    horizon: Line | None = None
    """One of the reply's `horizons`."""
    forecaster: Line | None = None
    minimum: Annotated[int, Field(ge=_FEWEST, le=10**9)] = _FEWEST


class Periodic(Among):
    period: Line | None = None
    """Such as 2031, or 2030-2031."""


class Narrowed(Periodic):
    horizon: Line | None = None
    """For the Brier board: one of the leaderboard's `horizons`."""


class Behind(Periodic, Paging):
    board: Literal["peer", "baseline"] = "peer"
    tournament: Id | None = None
    """Its standings, in the place of a board of the site and its filters."""
    round: Line | None = None


class RuleChanges(Body):
    model_config = examples({"changes": {"forecasts.rule": "last"}, "reason": "It is simpler."})
    changes: Settings
    reason: Prose


@api.read("/api/leaderboard")
def leaderboard(call: Call, wanted: Annotated[Cells, Query()]) -> Leaderboard:
    """List Brier scores by forecaster, domain, horizon and window.

    A cell needs five resolved questions. There is no single score for a forecaster's worth.
    """
    rulebook = rulebooks.in_force(call.view, call.cut)
    with about("horizon"):
        check_choice("horizon", wanted.horizon, horizons := board_readouts.horizons(call))
    part = wanted.slice(call)
    found = [
        board_readouts.leaderboard(call, c, wanted.window, part, early=wanted.early)
        for c in wanted.cohorts(call)
    ]
    asked = {"domain": wanted.domain, "horizon": wanted.horizon, "forecaster": wanted.forecaster}
    cells = [
        cell
        for own, _ in found
        for cell in own
        if cell.n >= wanted.minimum
        and all(not value or getattr(cell, name) == value for name, value in asked.items())
    ]
    return extended(
        wanted.of(cells),
        Leaderboard,
        minimum=wanted.minimum,
        ranked=len({cell.forecaster for cell in cells}),
        waiting=max((waiting for _, waiting in found), default=0),
        horizons=horizons,
        rules=f"{rulebook.name} {rulebook.version}",
    )


@api.read("/boards/{board}")
def board(
    call: Call,
    board: Literal["brier", "blind", "peer", "baseline", "writing", "comments"],
    wanted: Annotated[Narrowed, Query()],
) -> Listing[CohortTable]:
    """Read one of the site's boards."""
    with about("period"):
        period = read_period(wanted.period, call.settings.zone)
    with about("horizon"):
        if wanted.horizon and board != "brier":
            raise UsageError("Only the Brier board has horizons.")
        check_choice("horizon", wanted.horizon, board_readouts.horizons(call))
    part = wanted.slice(call)
    leagues = {
        cohort.key: board_readouts.site_league(
            call, board, cohort, part, period, early=wanted.early, horizon=wanted.horizon
        )
        for cohort in wanted.cohorts(call)
    }
    return Listing(
        [extended(table(call, own), CohortTable, cohort=key) for key, own in leagues.items()]
    )


@api.read("/people/{person}/contributions")
def contributions(call: Call, person: Position, wanted: Annotated[Behind, Query()]) -> Breakdown:
    """List the rows behind a Peer, Baseline or tournament standing, the largest gain first."""
    who = forecasters.person(call.view, person)
    if wanted.tournament:
        tournament = tournaments.find(call.gate, wanted.tournament)
        with about("round"):
            check_choice("round", wanted.round, board_readouts.rounds(call, tournament))
        found = board_readouts.tournament_contributions(call, tournament, wanted.round)
    else:
        with about("period"):
            period = read_period(wanted.period, call.settings.zone)
        cohort = board_readouts.cohort_of(call, who, wanted.cohort)
        found = board_readouts.site_contributions(
            call, wanted.board, cohort, wanted.slice(call), period, early=wanted.early
        )
    reckoning, rows = found.of(who)
    return extended(wanted.of(rows), Breakdown, standing=reckoning)


@api.read("/compare")
def compare(call: Call, a: Line, b: Line) -> Compared:
    """Compare two forecasters, by name, on the questions that both answered."""
    first, second = (call.people[forecasters.find(call.view, name)] for name in (a, b))
    found, _ = board_readouts.comparison(call, first, second)
    return extended(found, Compared, a_population=first.population, b_population=second.population)


@api.read("/rules")
def rules(call: Call) -> Rules:
    """Read the rulebook in force."""
    rulebook = rulebooks.in_force(call.view, call.cut)
    return Rules(rulebook.name, rulebook.version, as_toml(rulebook))


@api.write("/rules", "admin", Access.ADMIN)
def change_rules(act: Act, body: RuleChanges) -> Event:
    """Change fields of the rulebook, which rescores everyone."""
    with about("changes"):
        return act.member.change_rules(changes=body.changes, reason=body.reason)


def table(call: Call, league: League) -> Table:
    def badged(rows: Sequence[Any], into: type[Any]) -> list[Any]:
        people = (call.named(row.name) for row in rows)
        return [
            extended(r, into, population=p.population)
            for r, p in zip(rows, people, strict=True)
            if p
        ]

    return Table(
        scorecards=[] if league.board else badged(league.cards, Card),
        standings=badged(league.board.standings, Place) if league.board else [],
        question_counts=league.counts,
        notes=phrases.notes(league.notes),
        rules=league.footer,
    )
