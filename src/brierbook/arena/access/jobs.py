"""Take turns at scheduled work, so that each turn is done once however many servers there are."""

from dataclasses import dataclass, replace

from sqlalchemy import delete, select, update

from brierbook.arena.access.tables import jobs
from brierbook.ledger.view import View
from brierbook.ledger.writer import Writer
from brierbook.model.instants import SECOND

LEASE = 900 * SECOND
"""After this long, a turn that failed or whose server died is tried again."""


@dataclass(frozen=True, slots=True)
class Run:
    name: str
    turn: int
    claimed_at: int
    done: bool
    problem: str | None


def last_runs(view: View) -> dict[str, Run]:
    def told(run: Run) -> Run:
        is_lost = not (run.done or run.problem) and _has_lapsed(view, run)
        return replace(run, problem="Its server stopped.") if is_lost else run

    return {row.name: told(Run(*row)) for row in view.connection.execute(select(jobs))}


def _has_lapsed(view: View, run: Run) -> bool:
    return run.claimed_at + LEASE < view.now


def is_free(view: View, name: str, turn: int, *, again: bool) -> bool:
    """`again` lets a turn be taken a second time, if it failed or its server died."""
    if (last := last_runs(view).get(name)) is None:
        return True
    if last.turn < turn:
        return bool(last.done or last.problem)
    return again and _has_lapsed(view, last) and not last.done


def claim(writer: Writer, name: str, turn: int, *, again: bool) -> bool:
    if free := is_free(writer, name, turn, again=again):
        writer.connection.execute(delete(jobs).filter_by(name=name))
        writer.insert(jobs, [(name, turn, writer.now, False, None)])
    return free


def renew(writer: Writer, name: str, turn: int) -> None:
    """Keep a turn that takes long from passing for one whose server died."""
    own = update(jobs).filter_by(name=name, turn=turn)
    writer.connection.execute(own.values(claimed_at=writer.now))


def finish(writer: Writer, name: str, turn: int, problem: str | None, *, again: bool) -> None:
    own = update(jobs).filter_by(name=name, turn=turn)
    writer.connection.execute(own.values(done=not (problem and again), problem=problem))
