"""What pages show that is costly to work out, each under a key that says when it is stale.

A result that several people share is computed through a gate that shows the least of them nothing
that they may not see. A page asks for one only after its own visitor's gate has let the subject by.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from brierbook.arena import epochs, finals, rulebooks, search, tournaments
from brierbook.arena.books import extract
from brierbook.arena.catalogue import gate_for
from brierbook.arena.claims import blinds, reading
from brierbook.arena.cohorts import Cohort, cohorts
from brierbook.arena.cuts import Cut
from brierbook.arena.scopes import Scope
from brierbook.arena.search import Filter
from brierbook.arena.tournaments import Tournament
from brierbook.arena.values import Mark
from brierbook.arena.viewers import audience_of
from brierbook.errors import ForbiddenError
from brierbook.foresight import stored
from brierbook.foresight.scorecard import Tally
from brierbook.gate.gate import PUBLIC, Gate, Viewer
from brierbook.model.feedback import Weights
from brierbook.model.figures import BoardName, Herding
from brierbook.model.instants import DAY, SECOND, moment
from brierbook.model.panel import PanelMetrics
from brierbook.model.records import Person
from brierbook.reports import beliefs, feedback, leagues, ledger_jobs
from brierbook.reports.claims.casebook import Casebook
from brierbook.reports.grade_books import grade_book
from brierbook.reports.job import Request
from brierbook.reports.leaderboards import Placing, placings
from brierbook.reports.leagues import League, Team
from brierbook.reports.page.questions import Told, told
from brierbook.reports.panel import accuracy
from brierbook.reports.results import Comparison
from brierbook.reports.track_records import TrackRecord, track_record
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.periods import Period
from brierbook.web.phrases import labelled
from brierbook.web.viewing import Viewing
from brierbook.web.visits import Visit

_COMPARED = 200
WINDOWS = {"": "All time", "30": "Last 30 days", "90": "Last 90 days", "365": "Last 365 days"}
TIMES = {"": "Imports too", "witnessed": "Only made here"}


@dataclass(frozen=True, slots=True)
class Slice:
    """A domain, a window and whether imports count, as a page's query gives them."""

    domain: str | None
    since: int | None
    witnessed: bool

    @classmethod
    def of(cls, visit: Visit) -> "Slice":
        window, witnessed = visit.choice("window", WINDOWS, ""), visit.choice("times", TIMES, "")
        return cls.ending(visit.view.now, window, visit.query.get("domain"), bool(witnessed))

    @classmethod
    def ending(cls, now: int, window: str, domain: str | None, witnessed: bool) -> "Slice":
        since = (now // DAY - int(window)) * DAY if window.isdecimal() else None
        return cls(domain or None, since, witnessed)

    def applied(self, scope: Scope) -> Scope:
        without = Mark.CLAIMED | Mark.PROXY if self.witnessed else Mark.NONE
        return replace(scope, domain=self.domain, since=self.since, without=without)


def request_of(visit: Viewing, *, due_only: bool = False, period: Period | None = None) -> Request:
    return Request(
        now=visit.view.now / SECOND, zone=visit.settings.zone, due_only=due_only, period=period
    )


def site_league(
    visit: Viewing, board: str, cohort: Cohort, part: Slice, period: Period | None, *, early: bool
) -> League:
    view, gate = visit.view, _for_everyone(visit)

    def compute() -> League:
        scope = part.applied(cohort.scope(visit.people))
        if board == "comments":
            year = moment(view.now, visit.settings.zone).year
            within = period or Period(year, year, visit.settings.zone)
            return leagues.comment_league(gate, within, scope.forecasters)
        request = request_of(visit, due_only=not early, period=period)
        rulebook = rulebooks.in_force(view, visit.cut)
        return _league(gate, visit, board, request, scope, rulebook)

    epoch = epochs.of_comments(view) if board == "comments" else epochs.of_scores(view)
    # Any forecast adds to its question's following, so that board is renewed by the hour too.
    hour = view.now // (DAY // 24) if board == "writing" else None
    key = ("league", board, cohort.key, part, period, early, gate.viewer, epoch, hour)
    return visit.site.boards.get(key, compute)


def casebook(visit: Viewing) -> Casebook:
    """Everyone who is not kept from it is shown the same record, which is the public's."""
    blinds.require_sighted(visit.gate)
    view = visit.view
    today = moment(view.now, visit.settings.zone).date()
    return visit.site.casebooks.get(
        (epochs.of_claims(view), today),
        lambda: Casebook(reading.read(gate_for(view, PUBLIC), visit.cut), today),
    )


def leaderboard(
    visit: Viewing, cohort: Cohort, window: str, part: Slice, *, early: bool
) -> tuple[list[Placing], int]:
    """Return a cohort's cells, and how many resolved questions still wait for their close."""
    gate = _for_everyone(visit)

    def compute() -> tuple[list[Placing], int]:
        scope = part.applied(cohort.scope(visit.people))
        job = ledger_jobs.job_at(gate, visit.cut, request_of(visit, due_only=not early), scope)
        found = placings(job, visit.people, cohort.key, window)
        return list(found), job.scorer.selection.counts.waiting

    key = ("leaderboard", cohort.key, part, early, gate.viewer, epochs.of_scores(visit.view))
    return visit.site.boards.get(key, compute)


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
            job, holds = (
                ledger_jobs.final_job(gate, cut, final, request),
                not finals.amendments(gate, cut, final),
            )
            return leagues.league(job, "tournament", medals=holds), holds
        scope = tournaments.scope_of(view, cut, tournament, round_)
        found = _league(gate, visit, board, request, scope, tournament.terms.rulebook)
        return found if pays else leagues.without_prizes(found), False

    key = ("tournament", at, board, round_, epochs.of_tournaments(view))
    return visit.site.boards.get(key, compute)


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


def grades(visit: Viewing, found: Tournament) -> tuple[list[dict[str, Any]], League]:
    if not visit.stands_for(found.organiser):
        raise ForbiddenError("This is for the tournament's organiser.")
    league, is_final = tournament_league(visit, found, "tournament")
    gate = audience_of(visit.view, found.position)
    cut = frozen_cut(visit, found) if is_final else visit.cut
    then = tournaments.find(gate, found.position, cut)
    return grade_book(gate, cut, then, league, request_of(visit)), league


def record(visit: Viewing, person: int, part: Slice, *, backtests: bool = False) -> TrackRecord:
    viewer = replace(visit.gate.viewer.impersonal, sees_hidden=False)
    scope = part.applied(Scope(backtests=backtests))
    return visit.site.details.get(
        ("record", person, scope, viewer, epochs.of_record(visit.view, person)),
        lambda: track_record(gate_for(visit.view, viewer), request_of(visit), scope, person),
    )


def beliefs_on(visit: Viewing, questions: Collection[int]) -> dict[int, beliefs.Beliefs]:
    """Return what each cohort believes, on those of some visible questions that are not hidden."""
    view, groups = visit.view, cohorts(visit.view)
    shown = set(questions) - visit.gate.hidden("forecast")
    keys = {at: (key, len(groups)) for at, key in epochs.of_questions(view, shown).items()}
    return visit.site.beliefs.get_many(
        keys, lambda missing: beliefs.beliefs(visit.gate, missing, groups)
    )


def compared(visit: Viewing) -> dict[int, beliefs.Beliefs]:
    """Return the beliefs on the latest yes/no questions that show any, the widest apart first."""

    def spread(own: beliefs.Beliefs) -> float:
        medians = [crowd.values[0] or 0 for crowd in own.values()]
        return max(medians) - min(medians)

    wanted = Filter(types=["binary"], has_forecasts=True, newest=True)
    found = beliefs_on(visit, search.find(visit.gate, wanted, most=_COMPARED))
    shown = [(at, own) for at, own in found.items() if own]
    return dict(sorted(shown, key=lambda pair: (-spread(pair[1]), -pair[0])))


def story(visit: Viewing, question: int) -> tuple[Told, pl.DataFrame] | None:
    """Return a visible question's charts and its scores, unless it is hidden."""
    view, cut, gate = visit.view, visit.cut, visit.gate
    if question in gate.hidden("forecast"):
        return None

    def compute() -> tuple[Told, pl.DataFrame] | None:
        rulebook = rulebooks.in_force(view, cut)
        found = extract(gate, cut, rulebook, scope := Scope(questions=frozenset([question])))
        if not len(found.positions):
            return None
        scores = ledger_jobs.details_apart(gate, cut, found, scope, rulebook, request_of(visit))
        # A chart cannot set a badge beside a name, so there the name carries it.
        forecasts = found.book.forecasts
        names = pl.Series([labelled(person) for person in found.people])
        forecasts = replace(forecasts, forecaster=replace(forecasts.forecaster, names=names))
        found = replace(found, book=replace(found.book, forecasts=forecasts))
        job = ledger_jobs.job_of(gate, cut, found, rulebook, request_of(visit))
        return told(job.scorer, 0, "median"), scores

    key = ("story", epochs.of_questions(view, [question])[question], view.now // (DAY // 24))
    return visit.site.details.get(key, compute)


def herding(visit: Viewing) -> Herding:
    gate = _for_everyone(visit)
    key = ("herding", gate.hidden("reveal"), gate.viewer, epochs.of_scores(visit.view))
    return visit.site.boards.get(key, lambda: beliefs.herding_of(gate))


def tournament_herding(visit: Viewing, tournament: int) -> Herding:
    view, gate = visit.view, audience_of(visit.view, tournament)
    key = ("herding", tournament, gate.hidden("reveal"), epochs.of_tournaments(view))
    return visit.site.boards.get(
        key, lambda: beliefs.herding_of(gate, tournaments.listed(view, visit.cut, tournament))
    )


def foresight(visit: Viewing, forecaster: int | None) -> Tally:
    key = ("foresight", forecaster, epochs.of_foresight(visit.view))
    return visit.site.details.get(key, lambda: stored.tally(visit.view, visit.cut, forecaster))


def weights(visit: Viewing, cohort: Cohort) -> Weights:
    gate = _for_everyone(visit)

    def compute() -> Weights:
        scope = cohort.scope(visit.people)
        return feedback.weights_of(ledger_jobs.job_at(gate, visit.cut, request_of(visit), scope))

    key = ("weights", cohort.key, gate.viewer, epochs.of_scores(visit.view))
    return visit.site.boards.get(key, compute)


def panel(visit: Viewing) -> PanelMetrics:
    gate = _for_everyone(visit)
    key = ("panel", gate.viewer, epochs.of_panel(visit.view))
    return visit.site.boards.get(key, lambda: accuracy.metrics(gate, request_of(visit)))


def domains(visit: Viewing) -> Sequence[str]:
    viewer = visit.gate.viewer.impersonal
    key = ("domains", viewer, epochs.of_wording(visit.view))
    return visit.site.details.get(key, lambda: search.domains(visit.gate))


def _for_everyone(visit: Viewing) -> Gate:
    """Site-wide figures leave out what is private, except for the owner of a personal ledger."""
    alone = visit.gate.viewer.sees_hidden
    return gate_for(visit.view, Viewer(sees_private=True) if alone else PUBLIC)


def _league(
    gate: Gate, visit: Viewing, board: str, request: Request, scope: Scope, rulebook: Rulebook
) -> League:
    if board == "blind":
        return leagues.league(leagues.blind_job(gate, visit.cut, request, scope, rulebook), None)
    timed: BoardName | None = None if board == "brier" else board  # type: ignore[assignment]
    whole = request.period is not None and not (scope.domain or scope.since or scope.without)
    job = ledger_jobs.job_at(gate, visit.cut, request, scope, rulebook)
    return leagues.league(job, timed, medals=whole)
