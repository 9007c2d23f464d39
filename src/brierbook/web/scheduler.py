"""Scheduled jobs. Every server looks for work, and the database gives each turn to one of them."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain

from brierbook.api.member import Member
from brierbook.api.panel import Panel
from brierbook.archive import milestones
from brierbook.arena.access import jobs, preferences
from brierbook.arena.forecasters import OWNER
from brierbook.arena.foresight import predictions
from brierbook.arena.resolver import terms
from brierbook.errors import BrierbookError, ServiceError
from brierbook.ledger.view import View
from brierbook.model.foresight import TRIALS
from brierbook.model.instants import DAY, SECOND
from brierbook.model.panel import PanelRun
from brierbook.web.repeating import every
from brierbook.web.site import Site

_log = logging.getLogger("brierbook")


@dataclass(frozen=True, slots=True)
class Job:
    name: str
    turn: Callable[[View], int | None]
    """It is due whenever this has grown. `None` switches it off."""
    work: Callable[[Site], object]
    retried: bool = True
    """Whether a turn that failed is tried again, rather than left to the next."""


def _keep_checkpoint(site: Site) -> None:
    with site.store.writing() as writer:
        milestones.keep(writer)


def _stamping_turn(view: View) -> int | None:
    """It follows the checkpoint's turn, so that the stamp covers what was kept."""
    kept = jobs.last_runs(view).get("checkpoint")
    return kept.turn if kept and kept.done and preferences.read(view).stamping else None


def _stamp(site: Site) -> None:
    given = site.settings
    services = {} if given.authority else {"calendars": given.calendars, "explorer": given.explorer}
    Member(site.store, None).stamp(authority=given.authority, **services)  # type: ignore[arg-type]


def _evening(view: View) -> int:
    """By 18:00 UTC the day's rates and America's morning releases are out."""
    return (view.now - 18 * DAY // 24) // DAY


def _resolving_turn(view: View) -> int | None:
    return _evening(view) if terms.any_kept(view) else None


def _matching_turn(view: View) -> int | None:
    return _evening(view) if preferences.read(view).trials and predictions.any_live(view) else None


def _match(site: Site) -> None:
    if not (survey := Member(site.store, None).foresight.match(TRIALS)).complete:
        raise ServiceError(survey.notes[-1].text)


def _panel_turn(hours: int, view: View) -> int | None:
    return view.now // (hours * DAY // 24) if preferences.read(view).panel else None


def _sit(work: Callable[[Panel], PanelRun], site: Site) -> None:
    if stopped := work(Member(site.store, OWNER).panel).stopped:
        raise ServiceError(stopped)


# Each lane has a thread, so that a slow service cannot hold up a checkpoint.
LANES = (
    (Job("checkpoint", milestones.turn, _keep_checkpoint),),
    (Job("stamp", _stamping_turn, _stamp),),
    (
        Job("resolver", _resolving_turn, lambda site: Member(site.store, None).resolver.run()),
        Job("trials", _matching_turn, _match, retried=False),
    ),
    (  # Trying again at once would spend another budget.
        Job("panel", partial(_panel_turn, 24), partial(_sit, Panel.run), retried=False),
        Job("panel update", partial(_panel_turn, 6), partial(_sit, Panel.update), retried=False),
    ),
)


def run_due(site: Site, among: Iterable[Job] | None = None) -> list[str]:
    """Do the jobs that are due and that no other server has taken. Return their names."""
    return [job.name for job in among or chain(*LANES) if _run(site, job)]


@contextmanager
def running(site: Site) -> Iterator[None]:
    with ExitStack() as stack:
        for lane in LANES:
            stack.enter_context(every(site.settings.job_seconds, partial(run_due, site, lane)))
        yield


def _run(site: Site, job: Job) -> bool:
    with site.store.reading() as view:
        turn = job.turn(view)
        if turn is None or not jobs.is_free(view, job.name, turn, again=job.retried):
            return False
    with site.store.writing() as writer:
        if not jobs.claim(writer, job.name, turn, again=job.retried):
            return False

    def renew() -> None:
        with site.store.writing() as writer:
            jobs.renew(writer, job.name, turn)

    problem = None
    try:
        with every(jobs.LEASE / SECOND / 3, renew):
            job.work(site)
    except BrierbookError as error:
        problem = str(error)
        _log.warning("The %s job failed. %s", job.name, problem)
    except Exception as error:
        problem = f"It met an unexpected {type(error).__name__}, which is in the server's log."
        _log.exception("The %s job failed", job.name)
    with site.store.writing() as writer:
        jobs.finish(writer, job.name, turn, problem, again=job.retried)
    return problem is None
