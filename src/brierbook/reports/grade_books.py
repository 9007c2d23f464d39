"""A row for everyone in a tournament, also for those who never forecast."""

from typing import Any

from brierbook.arena import forecasters, forecasts, tournaments
from brierbook.arena.cuts import Cut
from brierbook.arena.tournaments import Tournament
from brierbook.gate.gate import Gate
from brierbook.reports.job import Request
from brierbook.reports.leagues import League
from brierbook.reports.ledger_jobs import job_at


def grade_book(
    gate: Gate, cut: Cut, tournament: Tournament, league: League, request: Request
) -> list[dict[str, Any]]:
    """After the totals comes the Brier score on each question, or on a range its WIS."""
    view = gate.view
    scope = tournaments.scope_of(view, cut, tournament)
    teams = tournaments.members(view, cut, tournament.position)
    answered = forecasts.answered(view, cut, scope.questions or ())
    details = job_at(gate, cut, request, scope, tournament.terms.rulebook).details(relative=False)
    marks = {
        (name, f"{'wis' if brier is None else 'brier'}: {slug}"): wis if brier is None else brier
        for name, slug, brier, wis in details["forecaster", "question", "brier", "wis"].rows()
    }
    columns = list(dict.fromkeys(column for _, column in marks))
    cards = {card.name: card for card in league.cards}
    places = {each.name: each for each in (league.board.standings if league.board else ())}
    entrants = {*teams, *(() if tournament.private else answered)} - scope.barred
    rows = []
    for person in sorted(
        forecasters.persons(view, entrants).values(), key=lambda p: p.name.casefold()
    ):
        card, place = cards.get(person.name), places.get(person.name)
        totals = {
            "name": person.name,
            "population": person.population,
            "team": teams.get(person.position),
            "asked": len(scope.questions or ()),
            "answered": answered[person.position],
            "scored": place.questions if place else 0,
            "brier": card.brier.value if card and card.brier else None,
            "total": place.score.value if place else None,
            "rank": place.rank if place else None,
            "prize": place.prize if place else None,
        }
        rows.append(totals | {column: marks.get((person.name, column)) for column in columns})
    return rows
