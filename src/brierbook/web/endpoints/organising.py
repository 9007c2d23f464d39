"""What a tournament's organiser does."""

from dataclasses import replace
from typing import Annotated, Any

from fastapi import Query

from brierbook.arena import forecasters, roles, states, tournaments
from brierbook.arena.scopes import Entrants
from brierbook.arena.tournaments import Terms
from brierbook.errors import about
from brierbook.model.messages import Link, Listing, Recorded
from brierbook.rules.loading import amended
from brierbook.web import board_readouts
from brierbook.web.access import Access
from brierbook.web.rest.calls import Act, Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import Body, Line, Paging, Position, Prose, Settings, examples

api = Endpoints("Tournaments")
_AT = "/tournaments/{tournament}"


class Chosen(Body):
    name: Line | None = None
    description: Prose | None = None
    entrants: Entrants | None = None
    """Who is in the pool and ranked: by default, people. The rest are scored against them."""
    counts_claimed: bool | None = None
    counts_proxy: bool | None = None
    rules: Settings = {}
    """Fields of its rulebook, such as `tournament.prize_pool`."""

    def over(self, terms: Terms) -> Terms:
        with about("rules"):
            rulebook = amended(terms.rulebook, self.rules)
        own = self.model_dump(include=Chosen.model_fields.keys() - {"rules"}, exclude_none=True)
        return replace(terms, rulebook=rulebook, **own)


class NewTournament(Chosen):
    model_config = examples({"name": "Bot cup", "entrants": "agents", "blind": True})
    name: Line
    private: bool = False
    blind: bool = False


class Amendment(Chosen):
    model_config = examples({"rules": {"tournament.prize_pool": 500}, "reason": "A sponsor came."})
    reason: Line


class Listed(Body):
    model_config = examples({"question": "drink", "round": "One"})
    question: Line
    round: Line | None = None
    out: bool = False
    """Take it out instead."""
    reason: Line | None = None


class Placed(Body):
    model_config = examples({"name": "Careful", "team": "Red", "reason": "They were left out."})
    name: Line
    team: Line | None = None
    out: bool = False
    reason: Line | None = None


@api.write("/tournaments", "ask", Access.AUTHOR)
def create(act: Act, body: NewTournament) -> Recorded:
    """Start a tournament."""
    with act.member.writing() as (writer, _):
        terms = body.over(tournaments.default_terms(writer))
        return Recorded(tournaments.create(writer, terms, private=body.private, blind=body.blind))


@api.write(f"{_AT}/terms", "ask", Access.AUTHOR)
def amend(act: Act, tournament: Position, body: Amendment) -> Recorded:
    """Change some of its terms."""
    with act.member.writing() as (writer, gate):
        found = tournaments.find(gate, tournament)
        return Recorded(
            tournaments.amend(writer, found, body.over(found.terms), reason=body.reason)
        )


@api.write(f"{_AT}/questions", "ask", Access.AUTHOR)
def list_question(act: Act, tournament: Position, body: Listed) -> Recorded:
    """Add a question to it, or take one out."""
    if not body.out:
        act.member.add_to(tournament, body.question, body.round or "", body.reason or "")
        return act.recorded
    with act.member.writing() as (writer, gate):
        found, question = (
            tournaments.find(gate, tournament),
            states.find_through(gate, body.question),
        )
        tournaments.take_out(writer, found, question.position, reason=body.reason or "")
    return act.recorded


@api.write(f"{_AT}/members", "ask", Access.AUTHOR)
def place(act: Act, tournament: Position, body: Placed) -> Recorded:
    """Add a member, change their team, or take them out."""
    with act.member.writing() as (writer, gate):
        with about("name"):
            who = forecasters.find(writer, body.name)
        found = tournaments.find(gate, tournament)
        tournaments.place(writer, found, who, body.team, is_in=not body.out, reason=body.reason)
    return act.recorded


@api.write(f"{_AT}/link", "ask", Access.AUTHOR, has_secret=True)
def link(act: Act, tournament: Position) -> Link:
    """Make a link that joins it.

    Earlier ones stop working. An admin's also makes accounts, and so takes the scope `admin`.
    """
    if roles.has(act.share.writer, act.member.person, "admin"):
        act.require("admin")
    return Link(f"{act.origin.base}/join/{act.member.renew_join_link(tournament)}")


@api.write(f"{_AT}/freeze", "ask", Access.AUTHOR)
def freeze(act: Act, tournament: Position) -> Recorded:
    """Make its standings final."""
    act.member.freeze_tournament(tournament)
    return act.recorded


@api.read(f"{_AT}/grades", Access.AUTHOR)
def grades(
    call: Call, tournament: Position, paging: Annotated[Paging, Query()]
) -> Listing[dict[str, Any]]:
    """Read its grade book, with a row for every member."""
    return paging.of(board_readouts.grades(call, board_readouts.organised(call, tournament))[0])
