"""Give each seat of a roster its house agent, in a version that says how it is made."""

from collections.abc import Callable
from hashlib import sha256

from brierbook.arena import agents, forecasters
from brierbook.arena.panel import briefings
from brierbook.errors import ConflictError
from brierbook.ledger.writer import Writer
from brierbook.model.agents import Makeup
from brierbook.model.panel import Part
from brierbook.model.wording import quote
from brierbook.panel.prompts import TASKS
from brierbook.rules.roster import Roster, Seat


def part_of(roster: Roster, seat: Seat) -> Part:
    return (
        "arbiter" if seat is roster.arbiter else "skeptic" if seat is roster.skeptic else "analyst"
    )


def fill(writer: Writer, roster: Roster, model_of: Callable[[Seat], str]) -> dict[Seat, int]:
    """The recorder becomes the operator of those that are new."""

    _require_one_panel(writer, roster.arbiter.name)

    def notes(seat: Seat) -> str:
        told = "\n\n".join([seat.prompt, *TASKS[part_of(roster, seat)]])
        if seat is not roster.arbiter:
            return told
        # Its forecasts are made of everyone's, so a change to any seat is a change to it.
        rest = [
            (each.name, model_of(each), notes(each), getattr(each, "pair", None))
            for each in roster.seats[1:]
        ]
        return f"{told}\n\nThe other seats: {sha256(ascii(rest).encode()).hexdigest()[:16]}"

    return {
        seat: _agent(writer, seat.name, Makeup(model=model_of(seat), notes=notes(seat)))
        for seat in roster.seats
    }


def _require_one_panel(writer: Writer, name: str) -> None:
    """A second would use up the first one's news, and take its place on the panel's page."""
    if (at := briefings.arbiter(writer)) and forecasters.look_up(writer, [name]) != [at]:
        known = forecasters.person(writer, at).name
        if forecasters.look_up(writer, [known]) == [at]:  # Or else its name has been erased.
            raise ConflictError(
                f"A ledger has one panel, and this one's arbiter is {quote(known)}. Give that name "
                "in the panel's file, or try another panel in another ledger."
            )


def _agent(writer: Writer, name: str, makeup: Makeup) -> int:
    [found] = forecasters.look_up(writer, [name])
    if not found:
        return agents.register(writer, name, writer.recorder or 0, makeup, house=True)
    person = forecasters.person(writer, found)
    if person.population != "house_agent" or not person.operator:
        raise ConflictError(
            f"{quote(name)} is a forecaster who is no house agent. Give that seat another name in "
            "the panel's file, which `brierbook panel analysts` prints."
        )
    agents.declare(writer, found, makeup)
    return found
