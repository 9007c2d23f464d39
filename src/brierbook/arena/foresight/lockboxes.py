"""A test of foresight that is fixed in advance, and read out once."""

from collections.abc import Sequence
from datetime import date

from sqlalchemy import func, select, update

from brierbook.arena import roles
from brierbook.arena.foresight.tables import lockboxes, predictions
from brierbook.arena.values import read_time
from brierbook.errors import ConflictError, NotFoundError
from brierbook.ledger.view import View, batches
from brierbook.ledger.writer import Kind, Writer, insist
from brierbook.model.instants import read_instant
from brierbook.proofs.entries import Entry

TERMS = {
    "rule": "exact names, strictly later",
    "test": "Fisher's exact, one-sided",
    "alpha": "0.05",
}
"""Each lockbox states them, and there are no others to choose from."""


def every(view: View) -> dict[int, int | None]:
    """Return each lockbox that was ever sealed, with its read-out."""
    return dict(view.connection.execute(select(lockboxes).order_by(lockboxes.c.position)).all())


def find(view: View, position: int) -> Entry:
    if position not in every(view):
        raise NotFoundError(
            f"Entry {position:,} is not a lockbox. `brierbook foresight lockboxes` lists them."
        )
    return view.entry(position)


def ends_at(box: Entry) -> int:
    """Only records from before this count, so waiting longer for the read-out gains nothing."""
    return read_instant(box.value["ends_at"])


def require_readable(view: View, box: Entry) -> None:
    if fault := _unreadable(view, box, view.now):
        raise ConflictError(f"Lockbox {box.position} cannot be read out: {fault}.")


def _unreadable(view: View, box: Entry, now: int) -> str | None:
    if done := every(view)[box.position]:
        return f"that was done in entry {done}, and is done once"
    day = date.fromisoformat(box.value["read_on"])
    return f"it is sealed until {day.day} {day:%B %Y}" if now < ends_at(box) else None


def _project_lockboxes(writer: Writer, entries: Sequence[Entry]) -> None:
    for entry in entries:
        value = entry.value
        insist(roles.has(writer, entry.recorded_by, "author"), entry, "no author sealed it")
        insist(TERMS.items() <= value.items(), entry, "its terms are not those of a lockbox")
        insist(
            (entry.witnessed_at or ends_at(entry)) < ends_at(entry), entry, "its date had passed"
        )
        sealed, partners = value["predictions"], value["partners"]
        known = select(func.count()).select_from(predictions)
        some = (known.where(predictions.c.position.in_(own)) for own in batches(iter({*sealed})))
        are_known = sum(writer.connection.scalar(query) or 0 for query in some) == len(sealed) > 0
        insist(are_known, entry, "it does not hold distinct predictions")
        is_shuffled = sorted(sealed) == sorted(partners) and all(map(int.__ne__, sealed, partners))
        insist(is_shuffled, entry, "its controls are not its predictions paired anew")
        writer.insert(lockboxes, [(entry.position, None)])


def _project_readouts(writer: Writer, entries: Sequence[Entry]) -> None:
    for entry in entries:
        insist(entry.ids["lockbox"] in every(writer), entry, "it is about no lockbox")
        box = writer.entry(entry.ids["lockbox"])
        insist(roles.has(writer, entry.recorded_by, "reviewer"), entry, "no reviewer recorded it")
        fault = _unreadable(writer, box, entry.witnessed_at or 0)
        insist(not fault, entry, f"its lockbox could not be read out, as {fault}")
        insist(entry.value["registry"] == box.value["registry"], entry, "it is of another registry")
        sealed, found = set(box.value["predictions"]), entry.value["found"]
        pairs = {(each["arm"], each["position"]) for each in found}
        are_its = all(arm in ("predictions", "controls") and at in sealed for arm, at in pairs)
        insist(are_its and len(pairs) == len(found), entry, "it counts pairs that were not sealed")
        in_time = all((read_time(each["earliest"]) or 0) < ends_at(box) for each in found)
        insist(in_time, entry, "it counts a record from after the date")
        own = update(lockboxes).where(lockboxes.c.position == box.position)
        writer.connection.execute(own.values(readout=entry.position))


KINDS = (Kind("lockbox", _project_lockboxes), Kind("readout", _project_readouts, {"lockbox"}))
