"""What pages show that is costly to work out, each under a key that says when it is stale.

A result that several people share is computed through a gate that shows the least of them nothing
that they may not see. A page asks for one only after its own visitor's gate has let the subject by.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date

import polars as pl

from brierbook.arena import epochs, finals, rulebooks, search, tournaments
from brierbook.arena.books import extract
from brierbook.arena.catalogue import gate_for
from brierbook.arena.cohorts import Cohort, cohorts
from brierbook.arena.cuts import Cut
from brierbook.arena.scopes import Scope
from brierbook.arena.tournaments import Tournament
from brierbook.arena.values import Mark
from brierbook.arena.viewers import audience_of
from brierbook.gate.gate import PUBLIC, Gate, Viewer
from brierbook.model.figures import BoardName, Herding
from brierbook.model.instants import DAY, SECOND, deadline, moment
from brierbook.reports import beliefs, leagues, ledger_jobs
from brierbook.reports.job import Request
from brierbook.reports.leagues import Award, League
from brierbook.reports.page.questions import Told, told
from brierbook.reports.track_records import TrackRecord, track_record
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.periods import Period
from brierbook.web.phrases import labelled
from brierbook.web.visits import Visit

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
        days, today = visit.choice("window", WINDOWS, ""), visit.view.now // DAY
        since = (today - int(days)) * DAY if days else None
        return cls(visit.query.get("domain") or None, since, bool(visit.choice("times", TIMES, "")))

    def applied(self, scope: Scope) -> Scope:
        without = Mark.CLAIMED | Mark.PROXY if self.witnessed else Mark.NONE
        return replace(scope, domain=self.domain, since=self.since, without=without)


def request_of(visit: Visit, *, due_only: bool = False, period: Period | None = None) -> Request:
    return Request(
        now=visit.view.now / SECOND, zone=visit.settings.zone, due_only=due_only, period=period
    )


def site_league(
    visit: Visit, board: str, cohort: Cohort, part: Slice, period: Period | None, *, early: bool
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


def tournament_league(
    visit: Visit, tournament: Tournament, board: str, round_: str | None = None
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


def frozen_cut(visit: Visit, tournament: Tournament) -> Cut:
    final = finals.look_up(visit.view, visit.cut, finals.of_tournament(tournament.position))
    return Cut.of(visit.view, final.position if final else None)


def record(visit: Visit, person: int, part: Slice) -> TrackRecord:
    viewer = replace(visit.gate.viewer, forecaster=None, sees_hidden=False)
    scope = part.applied(Scope(forecasters=frozenset([person])))
    return visit.site.details.get(
        ("record", scope, viewer, epochs.of_scores(visit.view)),
        lambda: track_record(gate_for(visit.view, viewer), request_of(visit), scope),
    )


def awards(visit: Visit, person: int) -> list[Award]:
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


def beliefs_on(visit: Visit, questions: Collection[int]) -> dict[int, beliefs.Beliefs]:
    """Return what each cohort believes, on those of some visible questions that are not hidden."""
    view, groups = visit.view, cohorts(visit.view)
    shown = set(questions) - visit.gate.hidden("forecast")
    keys = {at: (key, len(groups)) for at, key in epochs.of_questions(view, shown).items()}
    return visit.site.beliefs.get_many(
        keys, lambda missing: beliefs.beliefs(visit.gate, missing, groups, visit.people)
    )


def story(visit: Visit, question: int) -> tuple[Told, pl.DataFrame] | None:
    """Return a visible question's charts and its scores, unless it is hidden."""
    view, cut, gate = visit.view, visit.cut, visit.gate
    if question in gate.hidden("forecast"):
        return None

    def compute() -> tuple[Told, pl.DataFrame] | None:
        rulebook = rulebooks.in_force(view, cut)
        found = extract(gate, cut, rulebook, Scope(questions=frozenset([question])))
        if not len(found.positions):
            return None
        scores = ledger_jobs.job_of(gate, cut, found, rulebook, request_of(visit)).details(
            relative=False
        )
        # A chart cannot set a badge beside a name, so there the name carries it.
        forecasts = found.book.forecasts
        names = pl.Series([labelled(visit.people[id_]) for id_ in found.people.tolist()])
        forecasts = replace(forecasts, forecaster=replace(forecasts.forecaster, names=names))
        found = replace(found, book=replace(found.book, forecasts=forecasts))
        job = ledger_jobs.job_of(gate, cut, found, rulebook, request_of(visit))
        return told(job.scorer, 0, "median"), scores

    key = ("story", epochs.of_questions(view, [question])[question], view.now // (DAY // 24))
    return visit.site.details.get(key, compute)


def herding(visit: Visit) -> Herding:
    gate = _for_everyone(visit)
    key = ("herding", gate.hidden("reveal"), gate.viewer, epochs.of_scores(visit.view))
    return visit.site.boards.get(key, lambda: beliefs.herding_of(gate))


def tournament_herding(visit: Visit, tournament: int) -> Herding:
    view, gate = visit.view, audience_of(visit.view, tournament)
    key = ("herding", tournament, gate.hidden("reveal"), epochs.of_tournaments(view))
    return visit.site.boards.get(
        key, lambda: beliefs.herding_of(gate, tournaments.listed(view, visit.cut, tournament))
    )


def domains(visit: Visit) -> Sequence[str]:
    viewer = replace(visit.gate.viewer, forecaster=None)
    key = ("domains", viewer, epochs.of_wording(visit.view))
    return visit.site.details.get(key, lambda: search.domains(visit.gate))


def _for_everyone(visit: Visit) -> Gate:
    """Site-wide figures leave out what is private, except for the owner of a personal ledger."""
    alone = visit.gate.viewer.sees_hidden
    return gate_for(visit.view, Viewer(sees_private=True) if alone else PUBLIC)


def _league(
    gate: Gate, visit: Visit, board: str, request: Request, scope: Scope, rulebook: Rulebook
) -> League:
    if board == "blind":
        return leagues.league(leagues.blind_job(gate, visit.cut, request, scope, rulebook), None)
    timed: BoardName | None = None if board == "brier" else board  # type: ignore[assignment]
    whole = request.period is not None and not (scope.domain or scope.since or scope.without)
    job = ledger_jobs.job_at(gate, visit.cut, request, scope, rulebook)
    return leagues.league(job, timed, medals=whole)
