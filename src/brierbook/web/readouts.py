"""What pages show that is costly to work out, each under a key that says when it is stale.

A result that several people share is computed through a gate that shows the least of them nothing
that they may not see. A page asks for one only after its own visitor's gate has let the subject by.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import polars as pl

from brierbook.arena import epochs, rulebooks, search
from brierbook.arena.books import extract
from brierbook.arena.catalogue import gate_for
from brierbook.arena.claims import blinds, reading
from brierbook.arena.cohorts import Cohort, cohorts
from brierbook.arena.scopes import Scope
from brierbook.arena.search import Filter
from brierbook.arena.values import Mark
from brierbook.foresight import stored
from brierbook.foresight.scorecard import Tally
from brierbook.gate.gate import PUBLIC, Gate, Viewer
from brierbook.model.feedback import Weights
from brierbook.model.instants import DAY, moment
from brierbook.model.panel import PanelMetrics
from brierbook.reports import beliefs, feedback, ledger_jobs
from brierbook.reports.claims.casebook import Casebook
from brierbook.reports.job import Request
from brierbook.reports.page.questions import Told, told
from brierbook.reports.panel import accuracy
from brierbook.reports.track_records import TrackRecord, track_record
from brierbook.scoring.periods import Period
from brierbook.web.phrases import labelled
from brierbook.web.viewing import Viewing
from brierbook.web.visits import Visit

_COMPARED = 200
WINDOWS = {"": "All time", "30": "Last 30 days", "90": "Last 90 days", "365": "Last 365 days"}
TIMES = {"": "Imports too", "witnessed": "Only made here"}


@dataclass(frozen=True, slots=True)
class Slice:
    """A domain, a window and whose entries count, as a page's query gives them."""

    domain: str | None
    since: int | None
    own_only: bool
    """Leave out imports and, unlike the command's `--witnessed`, proxy forecasts too."""

    @classmethod
    def of(cls, visit: Visit) -> "Slice":
        window, own_only = visit.choice("window", WINDOWS, ""), visit.choice("times", TIMES, "")
        return cls.ending(visit.view.now, window, visit.query.get("domain"), bool(own_only))

    @classmethod
    def ending(cls, now: int, window: str, domain: str | None, own_only: bool) -> "Slice":
        since = (now // DAY - int(window)) * DAY if window.isdecimal() else None
        return cls(domain or None, since, own_only)

    def applied(self, scope: Scope) -> Scope:
        without = Mark.CLAIMED | Mark.PROXY if self.own_only else Mark.NONE
        return replace(scope, domain=self.domain, since=self.since, without=without)


def request_of(visit: Viewing, *, due_only: bool = False, period: Period | None = None) -> Request:
    return replace(ledger_jobs.request_now(visit.view), due_only=due_only, period=period)


def casebook(visit: Viewing) -> Casebook:
    """Everyone who is not kept from it is shown the same record, which is the public's."""
    blinds.require_sighted(visit.gate)
    view = visit.view
    today = moment(view.now, visit.settings.zone).date()
    return visit.site.casebooks.get(
        (epochs.of_claims(view), today),
        lambda: Casebook(reading.read(gate_for(view, PUBLIC), visit.cut), today),
    )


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


def foresight(visit: Viewing, forecaster: int | None) -> Tally:
    key = ("foresight", forecaster, epochs.of_foresight(visit.view))
    return visit.site.details.get(key, lambda: stored.tally(visit.view, visit.cut, forecaster))


def weights(visit: Viewing, cohort: Cohort) -> Weights:
    gate = for_everyone(visit)

    def compute() -> Weights:
        scope = cohort.scope(visit.people)
        return feedback.weights_of(ledger_jobs.job_at(gate, visit.cut, request_of(visit), scope))

    key = ("weights", cohort.key, gate.viewer, epochs.of_scores(visit.view))
    return visit.site.boards.get(key, compute)


def panel(visit: Viewing) -> PanelMetrics:
    gate = for_everyone(visit)
    key = ("panel", gate.viewer, epochs.of_panel(visit.view))
    return visit.site.boards.get(key, lambda: accuracy.metrics(gate, request_of(visit)))


def domains(visit: Viewing) -> Sequence[str]:
    viewer = visit.gate.viewer.impersonal
    key = ("domains", viewer, epochs.of_wording(visit.view))
    return visit.site.details.get(key, lambda: search.domains(visit.gate))


def for_everyone(visit: Viewing) -> Gate:
    """Site-wide figures leave out what is private, except for the owner of a personal ledger."""
    alone = visit.gate.viewer.sees_hidden
    return gate_for(visit.view, Viewer(sees_private=True) if alone else PUBLIC)
