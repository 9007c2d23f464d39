"""What became of the events: from a table of its own, or from a finished sheet's answers."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from brierbook.formats.cells.answers import ANNULLED
from brierbook.formats.claims.cells import Cells, by_row
from brierbook.formats.claims.statements import Row
from brierbook.model.claims import Outcome
from brierbook.model.dossiers import EventState
from brierbook.model.months import add_months
from brierbook.model.wording import quote
from brierbook.rules.claims.rulebook import ClaimRulebook

_STATES: dict[float, EventState] = {1: "occurred", 0: "not_occurred", ANNULLED: "unresolvable"}


def read_outcomes(cells: Cells) -> dict[int, Outcome]:
    """Return the outcome on each line, or refuse the table with every line that is at fault."""
    cells.require("event", "state")
    columns: dict[str, list[Any]] = {
        "event": cells.names("event"),
        "area": cells.names("area"),
        "state": _states(cells, "state"),
        "happened_on": cells.days("happened_on"),
        "checked_through": cells.days("checked_through"),
    }
    found = dict(zip(cells.lines, (Outcome(**row) for row in by_row(columns)), strict=True))
    line_of: dict[str, int] = {}
    for line, outcome in found.items():
        if fault := _fault(outcome):
            cells.fault(line, fault)
        elif (first := line_of.setdefault(outcome.event, line)) != line:
            cells.fault(line, f"event {quote(outcome.event)} is on line {first} too")
    cells.refuse_faults()
    return found


def own_outcomes(cells: Cells, rows: Sequence[Row], rulebook: ClaimRulebook) -> list[Outcome]:
    """Gather a sheet's answers. Each says whether the event came by that row's deadline."""
    found: dict[str, Outcome] = {}
    answers = zip(rows, _states(cells, "happened"), cells.days("happened_on"), strict=True)
    for row, state, day in answers:
        if not (item := row.item):
            continue
        due = item.deadline or add_months(item.said_on, rulebook.windows.undated_months)
        known = found.get(item.event) or Outcome(item.event)
        try:
            found[item.event] = _learned(
                known._replace(area=known.area or row.area), state, day, due
            )
        except ValueError as error:
            cells.fault(row.line, f"it says that {quote(item.event)} {error}")
    cells.refuse_faults()
    return list(found.values())


def _learned(known: Outcome, state: EventState | None, day: date | None, due: date) -> Outcome:
    """Add one row's answer to what the rows before it said of its event."""
    if not (state or day):
        return known
    if known.state and (known.state == "unresolvable") != (state == "unresolvable"):
        raise ValueError("can be settled on one line, and cannot on another")
    if day and known.happened_on not in (None, day):
        raise ValueError(f"happened on {day}, and an earlier line says {known.happened_on}")
    if state == "not_occurred":
        known = known._replace(checked_through=max(due, known.checked_through or due))
    elif state == "occurred" and not day:
        known = known._replace(happened_by=min(due, known.happened_by or due))
    on, by, clear = day or known.happened_on, known.happened_by, known.checked_through
    if (latest := on or by) and clear and latest <= clear:
        raise ValueError(f"had happened by {latest} and yet not by {clear}, counting earlier lines")
    if on and by and on > by:
        raise ValueError(f"happened on {on} and yet by {by}, counting earlier lines")
    return known._replace(state="occurred" if on or by else state, happened_on=on)


def _states(cells: Cells, role: str) -> list[EventState | None]:
    fault = "is none of yes, no, occurred, not_occurred and unresolvable"
    return cells.answers(role, _STATES, fault)


def _fault(outcome: Outcome) -> str | None:
    if outcome.event is None:
        return "there is no event"
    if outcome.state == "occurred":
        return None if outcome.happened_on else "it occurred, but there is no happened_on"
    if outcome.happened_on:
        return "it has a happened_on, but its state is not occurred"
    if outcome.state == "not_occurred" and not outcome.checked_through:
        return "it has not occurred, but there is no checked_through to say until when"
    if outcome.state is None and outcome.checked_through:
        return "it has a checked_through, but no state"
    return None
