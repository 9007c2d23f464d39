"""Finalised boards. One keeps its rulebook and position until an outcome under it is amended."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import func, select

from brierbook.arena import tournaments
from brierbook.arena.cuts import Cut, provenance_of, retractions
from brierbook.arena.states import states
from brierbook.arena.tables import finals, outcomes
from brierbook.arena.tournaments import Tournament
from brierbook.errors import ConflictError, NotFoundError
from brierbook.gate.gate import Gate
from brierbook.ledger.view import View
from brierbook.ledger.writer import Kind, Writer
from brierbook.model.figures import BoardName
from brierbook.model.wording import count, listing, quote
from brierbook.proofs.entries import VALUE, Draft, Entry

TOURNAMENT = "tournament-"
"""Begins the name of a tournament's final standings."""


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
    ids = {"tournament": options["tournament"]} if "tournament" in options else {}
    return writer.add(Draft("final", {"name": name, "options": options}, ids))


def freeze_tournament(writer: Writer, gate: Gate, tournament: Tournament) -> int:
    tournaments.require_organiser(writer, tournament)
    cut, name = Cut.of(writer), of_tournament(tournament.position)
    require_not_final(gate, name)
    listed = states(writer, cut, tournaments.listed(writer, cut, tournament.position))
    if waiting := sum(not state.decided for state in listed):
        has = count(waiting, "question has", "questions have")
        raise ConflictError(f"{has} no outcome yet. Resolve each, or take it out.")
    return finalise(writer, name, {"tournament": tournament.position, "boards": ["tournament"]})


def require_not_final(gate: Gate, name: str) -> Final | None:
    """Return the board of that name if a correction has reopened it."""
    cut = Cut.of(gate.view)
    if (earlier := look_up(gate.view, cut, name)) and not amendments(gate, cut, earlier):
        raise ConflictError(f"{quote(name)} is final. Only a correction reopens it.")
    return earlier


def look_up(view: View, cut: Cut, name: str) -> Final | None:
    named = select(func.max(finals.c.position)).where(finals.c.name == name, cut.keeps(finals))
    if (position := view.connection.scalar(named)) is None:
        return None
    entry = view.entry(position)
    return Final(name, position, entry.recorded_at, entry.value["options"])


def find(gate: Gate, cut: Cut, name: str) -> Final:
    if name in (known := names(gate)) and (final := look_up(gate.view, cut, name)):
        return final
    there = listing(map(quote, known)) or "none yet"
    raise NotFoundError(f"There is no finalised board {quote(name)}. There are: {there}.")


def names(gate: Gate) -> list[str]:
    entries = gate.entries(gate.view.connection.scalars(select(finals.c.position)).all())
    return list(dict.fromkeys(entry.value["name"] for entry in entries if VALUE in entry.parts))


def of_tournament(position: int) -> str:
    return f"{TOURNAMENT}{position}"


def amendments(gate: Gate, cut: Cut, final: Final) -> dict[int, int]:
    """Return, by question, the first later entry that touches an outcome which the board had."""
    view, later = gate.view, select(outcomes.c.question, outcomes.c.position)
    later = later.where(outcomes.c.position > final.position, cut.keeps(outcomes))
    touched = dict(view.connection.execute(later.order_by(outcomes.c.position.desc())).all())
    undone = (
        select(outcomes.c.question, retractions.c.position)
        .join(retractions, retractions.c.target == outcomes.c.batch)
        .where(retractions.c.position > final.position, cut.keeps(retractions))
    )
    touched |= dict(view.connection.execute(undone).all())
    when, among = Cut.of(view, final.position), touched.keys() - gate.private
    if tournament := final.options.get("tournament"):
        among &= tournaments.listed(view, when, tournament).keys()
    then = states(view, when, among)
    return {state.position: touched[state.position] for state in then if state.decided}


def _project(writer: Writer, entries: Sequence[Entry]) -> None:
    tournaments.insist_on_organiser(writer, [entry for entry in entries if entry.ids])
    writer.insert(finals, [(*provenance_of(entry), entry.value["name"]) for entry in entries])


KINDS = (Kind("final", _project, {"tournament"}),)
