"""Scheduled jobs. Every server looks for work, and the database gives each turn to one of them."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event, Thread

from brierbook.api.member import Member
from brierbook.archive import milestones
from brierbook.arena.access import jobs, preferences
from brierbook.errors import BrierbookError
from brierbook.ledger.view import View
from brierbook.web.site import Site

_log = logging.getLogger("brierbook")


@dataclass(frozen=True, slots=True)
class Job:
    name: str
    turn: Callable[[View], int | None]
    """It is due whenever this has grown. `None` switches it off."""
    work: Callable[[Site], object]


def _keep_checkpoint(site: Site) -> None:
    with site.store.writing() as writer:
        milestones.keep(writer)


def _stamping_turn(view: View) -> int | None:
    return milestones.turn(view) if preferences.read(view).stamping else None


def _stamp(site: Site) -> None:
    given = site.settings
    services = {} if given.authority else {"calendars": given.calendars, "explorer": given.explorer}
    Member(site.store, None).stamp(authority=given.authority, **services)  # type: ignore[arg-type]


JOBS = (Job("checkpoint", milestones.turn, _keep_checkpoint), Job("stamp", _stamping_turn, _stamp))


def run_due(site: Site) -> list[str]:
    """Do the jobs that are due and that no other server has taken. Return their names."""
    done = []
    for job in JOBS:
        with site.store.reading() as view:
            if (turn := job.turn(view)) is None or not jobs.is_free(view, job.name, turn):
                continue
        with site.store.writing() as writer:
            if not jobs.claim(writer, job.name, turn):
                continue
        problem = None
        try:
            job.work(site)
            done.append(job.name)
        except BrierbookError as error:
            problem = str(error)
        with site.store.writing() as writer:
            jobs.finish(writer, job.name, turn, problem)
    return done


@contextmanager
def running(site: Site) -> Iterator[None]:
    stop = Event()

    def loop() -> None:
        while not stop.wait(site.settings.job_seconds):
            try:
                run_due(site)
            except Exception:  # The next round must still come.
                _log.exception("A scheduled job failed")

    thread = Thread(target=loop, name="jobs", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(5)
