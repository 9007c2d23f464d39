"""The registry of events, each written before its outcome is looked up, and markets' prices."""

from brierbook.arena.claims import tables
from brierbook.arena.claims.checks import Run, day_in, kind, one_of
from brierbook.arena.cuts import Cut
from brierbook.errors import ConflictError, UsageError, about
from brierbook.ledger import handles
from brierbook.ledger.view import View
from brierbook.ledger.writer import insist
from brierbook.model.dossiers import Bounds
from brierbook.model.wording import listing, quote
from brierbook.proofs.entries import Entry
from brierbook.rules.claims.rulebook import by_name

KEY, QUANTITY = "event", "quantity_threshold"
_NEEDED = ("proposition", "criterion", "source")


def look_up(view: View, key: str) -> int | None:
    return handles.look_up(view, KEY, [key])[0]


def is_written(run: Run, event: int) -> bool:
    """Tell whether an event has its terms, which one that was imported lacks at first."""
    return any("template" in version.value for version in run.about(event, "event"))


def bounds_of(version: Entry) -> Bounds | None:
    if not (value := version.value.get("bounds")):
        return None
    low, high = (float(value[end]) if end in value else None for end in ("low", "high"))
    return Bounds(value["rule"], low, high, "strict" in value, "change" in value)


def latest_bounds(view: View, cut: Cut, event: int) -> Bounds | None:
    return bounds_of(view.entry(tables.positions(view, cut, "event", about=event)[-1]))


def _project_event(run: Run, entry: Entry) -> int | None:
    run.require(entry, "coder")
    if "import" not in entry.ids or "event" in entry.ids or "template" in entry.value:
        _check_terms(run, entry)
    if "event" not in entry.ids:
        if KEY in entry.texts and look_up(run.writer, entry.texts[KEY]):
            with about("key"):
                raise ConflictError(f"There is an event {quote(entry.texts[KEY])} already.")
        handles.register(run.writer, [entry], KEY)
        return None
    event = run.subject(entry, "event")
    if is_written(run, event) and run.about(event, "finding"):
        raise ConflictError(
            "The outcome has been looked up, so the terms are fixed. Register another event."
        )
    has_reason = "reason" in entry.envelope["commitments"]
    insist(has_reason or not is_written(run, event), entry, "it gives no reason")
    return event


def _check_terms(run: Run, entry: Entry) -> None:
    areas = by_name(run.rulebook.areas)
    if entry.value.get("area") not in areas:
        with about("area"):
            raise UsageError(
                f"An event outside the areas gets no entry. They are {listing(areas)}. "
                "If none fits, decline its statement as OUT_OF_AREA."
            )
    one_of("template", entry.value.get("template", ""), by_name(run.rulebook.templates))
    is_quantity = entry.value["template"] == QUANTITY
    insist(is_quantity == ("bounds" in entry.value), entry, "a quantity, and no more, has bounds")
    for field in _NEEDED:
        if field not in entry.envelope["commitments"]:
            with about(field):
                raise UsageError(f"An event needs its {field}.")


def _project_price(run: Run, entry: Entry) -> int:
    run.require(entry, "coder")
    if not 0 <= float(entry.value["price"]) <= 1:
        with about("price"):
            raise UsageError("A price is from 0 to 1.")
    quoted_on, deadline = run.past_day(entry, "quoted_on"), day_in(entry.value, "deadline")
    if not (quoted_on and deadline and quoted_on <= deadline):
        with about("deadline"):
            raise UsageError("The market's deadline is before its price.")
    return run.subject(entry, "event")


KINDS = (kind("event", _project_event, "event", "import"), kind("price", _project_price, "event"))
