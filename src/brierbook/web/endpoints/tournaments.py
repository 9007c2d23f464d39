"""Tournaments, as their members see them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import Query

from brierbook.api.entrance import Entrance
from brierbook.arena import tournaments
from brierbook.arena.scopes import Entrants
from brierbook.errors import about
from brierbook.model.figures import Herding
from brierbook.model.lookup import check_choice
from brierbook.model.messages import Listing, Recorded, extended
from brierbook.model.records import Person
from brierbook.reports.leagues import Team
from brierbook.rules.writing import as_toml
from brierbook.web import board_readouts
from brierbook.web.endpoints.boards import Table, table
from brierbook.web.rest.calls import Act, Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import Body, Line, Paging, Position, examples

api = Endpoints("Tournaments")


@dataclass(frozen=True, slots=True, kw_only=True)
class Tournament:
    position: int
    name: str
    description: str | None
    organiser: int
    private: bool
    blind: bool
    entrants: Entrants
    counts_claimed: bool
    counts_proxy: bool
    rounds: Sequence[str]
    questions: int
    rulebook: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Standings(Table):
    final: bool
    teams: Sequence[Team]
    herding: Herding | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Entrant(Person):
    team: str | None


class Joining(Body):
    model_config = examples({"team": "Red"})
    team: Line | None = None


class ByLink(Joining):
    model_config = examples({"code": "CODE"})
    code: Line
    """The last part of a join link."""


@api.read("/tournaments")
def everything(call: Call, paging: Annotated[Paging, Query()]) -> Listing[Tournament]:
    """List the tournaments, the newest first."""
    found = [each.position for each in tournaments.visible(call.gate, call.cut)]
    later = [at for at in found if paging.at is None or at < paging.at]
    return paging.by_position(later, lambda shown: [one(call, at) for at in shown])


@api.read("/tournaments/{tournament}")
def one(call: Call, tournament: Position) -> Tournament:
    """Read a tournament's terms.

    `/questions?tournament=` lists its questions.
    """
    found = tournaments.find(call.gate, tournament)
    return extended(
        found.terms,
        Tournament,
        **{name: getattr(found, name) for name in ("position", "organiser", "private", "blind")},
        rounds=board_readouts.rounds(call, found),
        questions=len(tournaments.listed(call.view, call.cut, tournament)),
        rulebook=as_toml(found.terms.rulebook),
    )


@api.read("/tournaments/{tournament}/standings")
def standings(
    call: Call,
    tournament: Position,
    board: Literal["tournament", "brier", "blind", "relative"] = "tournament",
    round: Line | None = None,  # noqa: A002 (as the query names it)
) -> Standings:
    """Read its standings, and those of its teams."""
    found = tournaments.find(call.gate, tournament)
    with about("round"):
        check_choice("round", round, board_readouts.rounds(call, found))
    league, is_final = board_readouts.tournament_league(call, found, board, round)
    return extended(
        table(call, league),
        Standings,
        final=is_final,
        teams=board_readouts.teams(call, found, league, is_final=is_final),
        herding=board_readouts.tournament_herding(call, tournament) if board == "blind" else None,
    )


@api.read("/tournaments/{tournament}/members")
def members(
    call: Call, tournament: Position, paging: Annotated[Paging, Query()]
) -> Listing[Entrant]:
    """List those who have joined it."""
    teams = tournaments.members(
        call.view, call.cut, tournaments.find(call.gate, tournament).position
    )
    return paging.of([extended(call.people[at], Entrant, team=team) for at, team in teams.items()])


@api.write("/tournaments/{tournament}/join", "forecast")
def join(act: Act, tournament: Position, body: Joining | None = None) -> Recorded:
    """Join a public tournament, or choose your team."""
    with act.member.writing() as (writer, gate):
        team = body.team if body else None
        tournaments.join(writer, tournaments.find(gate, tournament), team, invited=False)
    return Recorded(tournament)


@api.write("/memberships", "forecast")
def join_by_link(act: Act, body: ByLink) -> Recorded:
    """Join a tournament by its link, and get its position."""
    with about("code"):
        return Recorded(Entrance(act.share).accept(body.code, act.member.person, body.team) or 0)
