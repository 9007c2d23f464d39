"""The medals on a record: those of finished periods, and those of frozen tournaments."""

from datetime import date

from brierbook.arena import epochs, finals, rulebooks, tournaments
from brierbook.arena.catalogue import gate_for
from brierbook.arena.cohorts import cohorts
from brierbook.arena.scopes import Scope
from brierbook.gate.gate import PUBLIC
from brierbook.model.instants import DAY, deadline
from brierbook.reports import leagues
from brierbook.reports.leagues import Award
from brierbook.web.board_readouts import tournament_league
from brierbook.web.viewing import Viewing


def awards(visit: Viewing, person: int) -> list[Award]:
    view, zone, who = visit.view, visit.settings.zone, visit.people[person]
    own = next(
        (c for c in cohorts(view) if c.is_population and who.population in c.populations), None
    )

    def of_periods() -> list[Award]:
        rulebook = rulebooks.in_force(view, visit.cut)
        year = leagues.last_finished_year(view.now, rulebook, zone)
        grace = int(rulebook.periods.grace_days + 1) * DAY
        closed_by = deadline(date(year, 12, 31), zone) + grace
        scope = own.scope(visit.people) if own else Scope()
        return visit.site.boards.get(
            ("medals", who.population, epochs.of_medals(view, closed_by)),
            lambda: list(leagues.period_awards(gate_for(view, PUBLIC), scope, zone)),
        )

    found = list(
        visit.site.details.get(("awards", who.population, epochs.of_scores(view)), of_periods)
    )
    frozen = set(finals.names(visit.gate))
    for tournament in tournaments.visible(visit.gate, visit.cut) if frozen else ():
        if finals.of_tournament(tournament.position) in frozen:
            league, is_final = tournament_league(visit, tournament, "tournament")
            if is_final and league.board:
                found += leagues.awards_on(league.board, tournament.terms.name)
    return [award for award in found if award.name == who.name]
