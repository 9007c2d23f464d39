"""The readouts of boards and tournaments, cached and shared on the terms of `readouts`."""

from typing import Any

from brierbook.arena import epochs, finals, rulebooks, tournaments
from brierbook.arena.cohorts import Cohort, cohorts
from brierbook.arena.cohorts import find as find_cohort
from brierbook.arena.cuts import Cut
from brierbook.arena.scopes import Scope
from brierbook.arena.tournaments import Tournament
from brierbook.arena.viewers import audience_of
from brierbook.errors import ForbiddenError
from brierbook.gate.gate import Gate
from brierbook.model.figures import BoardName, Herding
from brierbook.model.instants import DAY, moment
from brierbook.model.records import Person
from brierbook.reports import beliefs, leagues, ledger_jobs
from brierbook.reports.contributions import Contributions
from brierbook.reports.grade_books import grade_book
from brierbook.reports.job import Request
from brierbook.reports.leaderboards import Placing, placings
from brierbook.reports.leagues import League, Team
from brierbook.reports.results import Comparison
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.grouping import horizon_names
from brierbook.scoring.periods import Period
from brierbook.scoring.timed.boards import Summed
from brierbook.web.readouts import Slice, for_everyone, request_of
from brierbook.web.viewing import Viewing


def site_league(
    visit: Viewing,
    board: str,
    cohort: Cohort,
    part: Slice,
    period: Period | None,
    *,
    early: bool,
    horizon: str | None = None,
) -> League:
    """Only the Brier board has a `horizon`."""
    view, gate = visit.view, for_everyone(visit)
    request = _site_request(visit, period, early=early)

    def compute() -> League:
        scope = part.applied(cohort.scope(visit.people))
        if board == "comments":
            year = moment(view.now, visit.settings.zone).year
            within = period or Period(year, year, visit.settings.zone)
            return leagues.comment_league(gate, within, scope.forecasters)
        rulebook = rulebooks.in_force(view, visit.cut)
        if horizon:
            job = ledger_jobs.job_at(gate, visit.cut, request, scope, rulebook)
            return leagues.at_horizon(job, horizon)
        return _league(gate, visit, board, request, scope, rulebook)

    epoch = epochs.of_comments(view) if board == "comments" else epochs.of_scores(view)
    # Any forecast adds to its question's following, so that board is renewed by the hour too.
    hour = view.now // (DAY // 24) if board == "writing" else None
    key = (
        "league",
        board,
        cohort.key,
        part,
        period,
        horizon,
        request.due_only,
        gate.viewer,
        epoch,
        hour,
    )
    return visit.site.boards.get(key, compute)


def leaderboard(
    visit: Viewing, cohort: Cohort, window: str, part: Slice, *, early: bool
) -> tuple[list[Placing], int]:
    """Return a cohort's cells, and how many resolved questions still wait for their close."""
    gate, request = for_everyone(visit), _site_request(visit, None, early=early)

    def compute() -> tuple[list[Placing], int]:
        scope = part.applied(cohort.scope(visit.people))
        job = ledger_jobs.job_at(gate, visit.cut, request, scope)
        found = placings(job, visit.people, cohort.key, window)
        return list(found), job.scorer.selection.counts.waiting

    key = (
        "leaderboard",
        cohort.key,
        part,
        request.due_only,
        gate.viewer,
        epochs.of_scores(visit.view),
    )
    return visit.site.boards.get(key, compute)


def site_contributions(
    visit: Viewing,
    board: Summed,
    cohort: Cohort,
    part: Slice,
    period: Period | None,
    *,
    early: bool,
) -> Contributions:
    """The whole board is scored, since a Peer score depends on who else is in its scope."""
    gate, request = for_everyone(visit), _site_request(visit, period, early=early)

    def compute() -> Contributions:
        scope = part.applied(cohort.scope(visit.people))
        return Contributions(ledger_jobs.job_at(gate, visit.cut, request, scope), board)

    epoch = epochs.of_scores(visit.view)
    key = (board, cohort.key, part, period, request.due_only, gate.viewer, epoch)
    return visit.site.contributions.get(key, compute)


def cohort_of(visit: Viewing, person: Person, name: str | None) -> Cohort:
    """Find a cohort. Without a name, it is the population in which a person is ranked."""
    own = next(c for c in populations(visit) if person.population in c.populations)
    return find_cohort(visit.view, name) if name else own


def horizons(visit: Viewing) -> list[str]:
    return horizon_names(rulebooks.in_force(visit.view, visit.cut).horizons.days)


def populations(visit: Viewing) -> list[Cohort]:
    """Return the first cohort of each population that anyone belongs to."""
    present, groups = {person.population for person in visit.people.values()}, cohorts(visit.view)
    own = {c.populations[0]: c for c in reversed(groups) if c.is_population}
    return [c for c in groups if c in own.values() and c.populations[0] in present]


def tournament_league(
    visit: Viewing, tournament: Tournament, board: str, round_: str | None = None
) -> tuple[League, bool]:
    """Return a board, and whether it is the frozen one."""
    view, cut, at = visit.view, visit.cut, tournament.position

    def compute() -> tuple[League, bool]:
        gate, request = audience_of(view, at), request_of(visit)
        final = finals.look_up(view, cut, finals.of_tournament(at))
        pays = board == "tournament" and round_ is None
        if final and pays:
            job = ledger_jobs.final_job(gate, cut, final, request)
            holds = is_frozen(visit, tournament)
            return leagues.league(job, "tournament", medals=holds), holds
        scope = tournaments.scope_of(view, cut, tournament, round_)
        found = _league(gate, visit, board, request, scope, tournament.terms.rulebook)
        return found if pays else leagues.without_prizes(found), False

    key = ("tournament", at, board, round_, epochs.of_tournaments(view))
    return visit.site.boards.get(key, compute)


def tournament_contributions(
    visit: Viewing, tournament: Tournament, round_: str | None
) -> Contributions:
    view, cut, at = visit.view, visit.cut, tournament.position

    def compute() -> Contributions:
        gate, request = audience_of(view, at), request_of(visit)
        final = finals.look_up(view, cut, finals.of_tournament(at))
        if final and round_ is None:
            return Contributions(ledger_jobs.final_job(gate, cut, final, request), "tournament")
        scope = tournaments.scope_of(view, cut, tournament, round_)
        job = ledger_jobs.job_at(gate, cut, request, scope, tournament.terms.rulebook)
        return Contributions(job, "tournament")

    return visit.site.contributions.get((at, round_, epochs.of_tournaments(view)), compute)


def rounds(visit: Viewing, tournament: Tournament) -> list[str]:
    listed = tournaments.listed(visit.view, visit.cut, tournament.position)
    return list(dict.fromkeys(filter(None, listed.values())))


def is_frozen(visit: Viewing, tournament: Tournament) -> bool:
    """Tell whether its standings are final, whichever of its boards is being read."""
    view, cut, at = visit.view, visit.cut, tournament.position
    final = finals.look_up(view, cut, finals.of_tournament(at))
    return final is not None and not finals.amendments(audience_of(view, at), cut, final)


def frozen_cut(visit: Viewing, tournament: Tournament) -> Cut:
    final = finals.look_up(visit.view, visit.cut, finals.of_tournament(tournament.position))
    return Cut.of(visit.view, final.position if final else None)


def comparison(visit: Viewing, a: Person, b: Person) -> tuple[Comparison, Rulebook]:
    scope = Scope(forecasters=frozenset([a.position, b.position]))
    job = ledger_jobs.job_at(visit.gate, visit.cut, request_of(visit), scope)
    return job.comparison(a.name, b.name), job.scorer.rulebook


def teams(visit: Viewing, found: Tournament, league: League, *, is_final: bool) -> list[Team]:
    if not (league.board and league.board.standings):
        return []
    cut = frozen_cut(visit, found) if is_final else visit.cut
    members = tournaments.members(visit.view, cut, found.position)
    return leagues.teams(
        league.board, {visit.people[at].name: team for at, team in members.items()}
    )


def organised(visit: Viewing, tournament: int) -> Tournament:
    """Find a tournament for a page that only its organiser may read."""
    found = tournaments.find(visit.gate, tournament)
    if not visit.stands_for(found.organiser):
        raise ForbiddenError("This is for the tournament's organiser.")
    return found


def grades(visit: Viewing, found: Tournament) -> tuple[list[dict[str, Any]], League]:
    """`found` comes from `organised`."""
    league, is_final = tournament_league(visit, found, "tournament")
    gate = audience_of(visit.view, found.position)
    cut = frozen_cut(visit, found) if is_final else visit.cut
    then = tournaments.find(gate, found.position, cut)
    return grade_book(gate, cut, then, league, request_of(visit)), league


def herding(visit: Viewing, cohort: Cohort) -> Herding:
    gate, groups = for_everyone(visit), cohorts(visit.view)
    key = ("herding", len(groups), gate.hidden("reveal"), gate.viewer, epochs.of_scores(visit.view))
    return visit.site.boards.get(key, lambda: beliefs.herding_of(gate, groups))[cohort.key]


def tournament_herding(visit: Viewing, tournament: int) -> Herding:
    view, gate = visit.view, audience_of(visit.view, tournament)

    def compute() -> Herding:
        everyone, listed = cohorts(view)[0], tournaments.listed(view, visit.cut, tournament)
        return beliefs.herding_of(gate, [everyone], listed)[everyone.key]

    key = ("herding", tournament, gate.hidden("reveal"), epochs.of_tournaments(view))
    return visit.site.boards.get(key, compute)


def _site_request(visit: Viewing, period: Period | None, *, early: bool) -> Request:
    """Early outcomes flatter optimists, so a shared site counts them only when it is asked to."""
    return request_of(visit, due_only=visit.settings.shared and not early, period=period)


def _league(
    gate: Gate, visit: Viewing, board: str, request: Request, scope: Scope, rulebook: Rulebook
) -> League:
    if board == "blind":
        return leagues.league(
            ledger_jobs.blind_job(gate, visit.cut, request, scope, rulebook), None
        )
    timed: BoardName | None = None if board == "brier" else board  # type: ignore[assignment]
    whole = request.period is not None and not (scope.domain or scope.since or scope.without)
    job = ledger_jobs.job_at(gate, visit.cut, request, scope, rulebook)
    return leagues.league(job, timed, medals=whole)
