"""What a resolver found of an event, and rechecks, which are the only way to contradict that."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any, get_args

from sqlalchemy import select

from brierbook.arena import forecasters, roles
from brierbook.arena.claims import events
from brierbook.arena.claims.checks import Run, day_in, kind, one_of, worker_of
from brierbook.arena.claims.tables import facts, links
from brierbook.arena.founding import settings_of
from brierbook.errors import ConflictError, ForbiddenError, UsageError, about
from brierbook.ledger.view import View
from brierbook.ledger.writer import insist
from brierbook.model.dossiers import EventState, Ground, Verdict
from brierbook.proofs.entries import Entry


def bars(view: View, who: int | None, event: int) -> bool:
    """Tell whether somebody may not resolve an event. Whoever works alone must do both jobs."""
    return _coded(view, who, event) and settings_of(view).shared


def is_blind(view: View, resolver: int | None, recorder: int | None, event: int) -> bool:
    """Tell whether the gate has kept the claims on an event from whoever resolves it."""
    if resolver is None or resolver != recorder or _coded(view, resolver, event):
        return False
    coding = facts.alias()
    theirs = select(coding.c.subject).join(links, links.c.position == coding.c.position)
    said = select(facts.c.position, facts.c.worker).where(
        facts.c.position.in_(theirs.where(links.c.event == event))
    )
    taken_in_by = {row.position: row.worker for row in view.connection.execute(said)}
    first = min(taken_in_by, default=view.size + 1)
    return resolver not in taken_in_by.values() and roles.held_since(
        view, resolver, "resolver", first
    )


def carries_on(old: dict[str, Any], new: dict[str, Any]) -> bool:
    """Tell whether a finding only takes up where the last one left off."""
    through = day_in(old, "checked_through")
    if old["state"] != "not_occurred" or new["state"] == "unresolvable":
        return False
    field = "happened_on" if new["state"] == "occurred" else "checked_through"
    day = day_in(new, field) or day_in(new, "happened_by")
    return day is not None and (through is None or day > through)


def overturning(entries: Sequence[Entry]) -> int | None:
    """Return the verdict against an event's last finding, given its findings and rechecks."""
    last = max((entry.position for entry in entries if entry.kind == "finding"), default=0)
    against = (e for e in entries if e.value.get("verdict") == "overturned" and e.position > last)
    return next((entry.position for entry in against), None)


def _project_finding(run: Run, entry: Entry) -> int:
    event, value, imported = run.subject(entry, "event"), entry.value, "import" in entry.ids
    run.require(entry, "admin" if imported else "resolver")
    _require_no_coder(run, entry, event)
    one_of("state", value["state"], get_args(EventState))
    earlier = run.about(event, "finding", "recheck")
    if not imported:
        _check_witnessed(run, entry, event)
    if "blind" in value:
        blind = not imported and is_blind(run.writer, worker_of(entry), entry.recorded_by, event)
        insist(blind, entry, "its resolver was not blind")
    found = [each for each in earlier if each.kind == "finding"]
    if "recheck" in entry.ids:
        insist(entry.ids["recheck"] == overturning(earlier), entry, "no recheck called for it")
    elif found and not carries_on(found[-1].value, value):
        raise ConflictError(
            "The event has an outcome, which only a recheck can change. Challenge it first."
        )
    return event


def _check_witnessed(run: Run, entry: Entry, event: int) -> None:
    if not events.is_written(run, event):
        raise ConflictError(
            "The event has no criterion or source yet. A coder writes them before anyone looks."
        )
    if "evidence" not in entry.envelope["commitments"]:
        with about("evidence"):
            raise UsageError("Give the evidence: what the source says, and where.")
    happened_on, through = (run.past_day(entry, n) for n in ("happened_on", "checked_through"))
    insist(through and "happened_by" not in entry.value, entry, "it does not say when it looked")
    if (entry.value["state"] == "occurred") != (happened_on is not None):
        with about("on"):
            raise UsageError("An event that occurred needs its date, and no other has one.")
    bounds = events.latest_bounds(run.writer, run.cut, event)
    if bounds and entry.value["state"] != "unresolvable":
        follows = bounds.include(Decimal(entry.value["figure"])) == (happened_on is not None)
        insist(follows, entry, "its state does not follow from its figure")


def _project_recheck(run: Run, entry: Entry) -> int:
    event = run.subject(entry, "event")
    earlier = run.about(event, "finding", "recheck")
    if "note" not in entry.envelope["commitments"]:
        with about("note"):
            raise UsageError("Say why.")
    if "challenge" not in entry.ids:
        if forecasters.person(run.writer, worker_of(entry) or 0).is_agent:
            raise ForbiddenError("Only a person can challenge an outcome.")
        one_of("ground", entry.value["ground"], get_args(Ground))
        found = [each.position for each in earlier if each.kind == "finding"]
        is_plain = [entry.ids.get("finding")] == found[-1:] and "verdict" not in entry.value
        insist(is_plain and entry.recorded_by, entry, "it is no challenge to the last finding")
        return event
    run.require(entry, "resolver")
    _require_no_coder(run, entry, event)
    one_of("verdict", entry.value["verdict"], get_args(Verdict))
    answered = {each.ids.get("challenge") for each in earlier}
    is_open = {each.position for each in earlier if "finding" in each.ids} - answered
    if entry.ids["challenge"] not in is_open:
        raise ConflictError("That is not a challenge that waits for a verdict.")
    return event


def _require_no_coder(run: Run, entry: Entry, event: int) -> None:
    if bars(run.writer, worker_of(entry), event):
        raise ForbiddenError("You coded a claim on this event, so somebody else must resolve it.")


def _coded(view: View, who: int | None, event: int) -> bool:
    codings = select(facts.c.position).join(links, links.c.position == facts.c.position)
    own = codings.where(links.c.event == event, facts.c.worker == who, facts.c.batch.is_(None))
    return view.connection.scalar(own.limit(1)) is not None


KINDS = (
    kind("finding", _project_finding, "event", "forecaster", "recheck", "import"),
    kind("recheck", _project_recheck, "event", "forecaster", "finding", "challenge"),
)
