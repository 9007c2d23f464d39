"""Finalised boards. One keeps its rulebook and position until an outcome under it is amended."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import func, select

from brierbook.arena.cuts import Cut, provenance_of, retractions
from brierbook.arena.states import states
from brierbook.arena.tables import finals, outcomes
from brierbook.errors import NotFoundError
from brierbook.ledger.view import View
from brierbook.ledger.writer import Kind, Writer
from brierbook.model.figures import BoardName
from brierbook.model.wording import listing, quote
from brierbook.proofs.entries import Draft, Entry


@dataclass(frozen=True, slots=True)
class Final:
    name: str
    position: int
    recorded_at: int
    options: dict[str, Any]
    """The keywords of `board` that it was finalised with."""

    @property
    def boards(self) -> Sequence[BoardName]:
        return list(self.options.get("boards", ()))


def finalise(writer: Writer, name: str, options: dict[str, Any]) -> int:
    return writer.add(Draft("final", {"name": name, "options": options}))


def look_up(view: View, cut: Cut, name: str) -> Final | None:
    named = select(func.max(finals.c.position)).where(finals.c.name == name, cut.keeps(finals))
    if (position := view.connection.scalar(named)) is None:
        return None
    entry = view.entry(position)
    return Final(name, position, entry.recorded_at, entry.value["options"])


def find(view: View, cut: Cut, name: str) -> Final:
    if final := look_up(view, cut, name):
        return final
    there = listing(map(quote, names(view))) or "none yet"
    raise NotFoundError(f"There is no finalised board {quote(name)}. There are: {there}.")


def names(view: View) -> list[str]:
    named = select(finals.c.name).order_by(finals.c.position)
    return list(dict.fromkeys(view.connection.scalars(named)))


def amendments(view: View, cut: Cut, final: Final) -> dict[int, int]:
    """Return, by question, the first later entry that touches an outcome which the board had."""
    later = select(outcomes.c.question, outcomes.c.position)
    later = later.where(outcomes.c.position > final.position, cut.keeps(outcomes))
    touched = dict(view.connection.execute(later.order_by(outcomes.c.position.desc())).all())
    undone = (
        select(outcomes.c.question, retractions.c.position)
        .join(retractions, retractions.c.target == outcomes.c.batch)
        .where(retractions.c.position > final.position, cut.keeps(retractions))
    )
    touched |= dict(view.connection.execute(undone).all())
    then = states(view, Cut.of(view, final.position), touched)
    return {state.position: touched[state.position] for state in then if state.decided}


def _project(writer: Writer, entries: Sequence[Entry]) -> None:
    writer.insert(finals, [(*provenance_of(entry), entry.value["name"]) for entry in entries])


KINDS = (Kind("final", _project),)
