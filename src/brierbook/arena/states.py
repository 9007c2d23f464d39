"""Where each question stands at a cut: its terms, its close as last revised, and its outcome."""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import Executable, Select, Table, case, false, func, or_, select

from brierbook.arena.cuts import Cut, retractions
from brierbook.arena.tables import outcomes, questions, revisions
from brierbook.arena.values import ANNULLED, write_outcome
from brierbook.arena.wording import Wording, wordings
from brierbook.errors import NotFoundError
from brierbook.gate.gate import Gate
from brierbook.ledger import handles
from brierbook.ledger.view import View, batches, many, remembered
from brierbook.model.records import QuestionType, Status


class State(NamedTuple):
    position: int
    type: QuestionType
    author: int | None
    opens_at: int | None
    closes_at: int | None
    closes_on: str | None
    spot_at: int | None
    hidden_until: int | None
    reveals_at: int | None
    blind: bool
    weight: float
    cluster: int
    options: int
    range_min: float | None
    range_max: float | None
    zero_point: float | None
    open_lower: bool
    open_upper: bool
    buckets: int
    decided_by: int | None
    """The entry that last set or lifted its outcome."""
    outcome: float | None
    annulled: bool
    known_at: int | None
    approved_by: int | None

    @property
    def decided(self) -> bool:
        return self.annulled or self.outcome is not None

    @property
    def decided_at(self) -> int | None:
        """An imported outcome may have no date, and then counts from the close."""
        return self.closes_at if self.known_at is None else self.known_at

    @property
    def stated_outcome(self) -> dict[str, Any] | None:
        """The outcome as an entry writes it."""
        if self.annulled:
            return {"outcome": ANNULLED}
        return None if self.outcome is None else write_outcome(self.outcome, self.type)

    def as_of(self, now: int) -> "State":
        """Hold back an imported outcome that was not yet known."""
        if self.decided_at is None or self.decided_at <= now:
            return self
        return self._replace(outcome=None, annulled=False, known_at=None)

    def is_hidden(self, now: int) -> bool:
        return self.reveals_at is not None and now <= self.reveals_at

    def status(self, now: int) -> Status:
        if self.decided:
            return "annulled" if self.annulled else "resolved"
        if self.closes_at is not None and self.closes_at < now:
            return "overdue"
        return "upcoming" if self.opens_at is not None and now < self.opens_at else "open"


def states(view: View, cut: Cut, among: Collection[int] | None = None) -> list[State]:
    """Return the state of every question, or of some, in the order in which they were asked."""
    everything, some = _queries(cut.as_of is not None, cut.retracted)
    if among is None:
        return [State(*row) for row in view.connection.execute(everything, cut.bindings)]
    parts = (cut.bindings | {"among": batch} for batch in batches(iter(sorted(among))))
    return [State(*row) for part in parts for row in view.connection.execute(some, part)]


@lru_cache(maxsize=16)
def _queries(has_time: bool, retracted_imports: tuple[int, ...]) -> tuple[Executable, Executable]:
    """Build them once, since that takes ten times as long as running one."""
    cut = Cut.unbound(has_time=has_time, retracted=retracted_imports)

    def last(table: Table, *conditions: Any) -> Any:
        own = table.alias()
        theirs = select(func.max(own.c.position)).where(own.c.question == questions.c.position)
        conditions = tuple(condition(own) for condition in conditions)
        return table.c.position == theirs.where(cut.keeps(own), *conditions).scalar_subquery()

    moved = revisions.c.position.is_not(None)
    columns = {
        **dict(questions.c.items()),
        "closes_at": func.coalesce(revisions.c.closes_at, questions.c.closes_at),
        "closes_on": case((moved, revisions.c.closes_on), else_=questions.c.closes_on),
        "decided_by": outcomes.c.position,
        "outcome": outcomes.c.outcome,
        "annulled": func.coalesce(outcomes.c.annulled, false()),
        "known_at": outcomes.c.known_at,
        "approved_by": outcomes.c.approved_by,
    }
    retracted = select(retractions.c.position).where(cut.keeps(retractions))
    # A question that was asked live can have forecasts that claim to be older.
    asked = Cut(cut.position).keeps(questions)
    rows = (
        select(*(columns[name] for name in State._fields))
        .select_from(questions)
        .outerjoin(revisions, last(revisions, lambda own: own.c.closes_at.is_not(None)))
        .outerjoin(outcomes, last(outcomes))
        .where(
            asked,
            or_(questions.c.retracted_by.is_(None), questions.c.retracted_by.not_in(retracted)),
        )
        .order_by(questions.c.position)
    )
    return rows, rows.where(questions.c.position.in_(many("among")))


def unrevealed(view: View) -> Select[int]:
    """Select the questions whose forecasts are hidden now."""
    return select(questions.c.position).where(questions.c.reveals_at >= view.now)


@remembered
def present(view: View, question: int) -> State | None:
    return next(iter(states(view, Cut.of(view), [question])), None)


@remembered
def wording_of(view: View, question: int) -> Wording:
    return wordings(view, Cut.of(view), [question])[question]


def options_of(view: View, state: State) -> tuple[str, ...]:
    return wording_of(view, state.position).options(state.options) if state.options else ()


def numbered(name: str | int) -> int | None:
    """Read a position, given as a number or like @12."""
    if isinstance(name, int):
        return name
    found = re.fullmatch(r"@([0-9]{1,15})", name.strip())
    return int(found[1]) if found else None


@remembered
def find(view: View, name: str | int) -> State:
    """Return the present state of a question, named by its slug or its position."""
    advice = "`brierbook list` shows them."
    position = numbered(name)
    if position is None:
        position = handles.find(view, "slug", str(name), what="question", advice=advice)
    if not (0 < position <= view.size and (found := present(view, position))):
        raise NotFoundError(f"Entry {position:,} is not a question. {advice}")
    return found


def find_through(gate: Gate, name: str | int) -> State:
    """Find a question for a viewer, who must not learn from a hint what is private."""
    if gate.viewer.sees_private:
        return find(gate.view, name)
    with suppress(NotFoundError):
        if (found := find(gate.view, name)).position not in gate.private:
            return found
    raise NotFoundError("There is no such question.")
