"""Read the registry: each event with its versions, findings, rechecks and prices."""

from brierbook.arena.claims.checks import day_in
from brierbook.arena.claims.events import bounds_of
from brierbook.arena.claims.shelves import Shelves
from brierbook.model.dossiers import Finding, MarketPrice, Recheck, Registered, Terms
from brierbook.model.instants import moment
from brierbook.proofs.entries import Entry

_TERMS = ("proposition", "criterion", "source", "readings", "threshold", "reason")


def registry(shelves: Shelves) -> dict[str, Registered]:
    events = (event_at(shelves, entry.position) for entry in shelves.firsts("event"))
    return {event.key: event for event in events}


def event_at(shelves: Shelves, at: int) -> Registered:
    challenges = (entry for entry in shelves.about(at, "recheck") if "finding" in entry.ids)
    return Registered(
        position=at,
        key=shelves.name(at),
        versions=tuple(_terms(e, n) for n, e in enumerate(shelves.about(at, "event"), 1)),
        findings=tuple(_finding(shelves, entry) for entry in shelves.about(at, "finding")),
        rechecks=tuple(_recheck(shelves, entry) for entry in challenges),
        prices=tuple(map(_price, shelves.about(at, "price"))),
    )


def _terms(entry: Entry, version: int) -> Terms:
    texts = entry.texts
    return Terms(
        position=entry.position,
        version=version,
        area=entry.value.get("area"),
        template=entry.value.get("template"),
        bounds=bounds_of(entry),
        **{name: texts.get(name) for name in _TERMS},
        recorded_at=moment(entry.recorded_at),
    )


def _finding(shelves: Shelves, entry: Entry) -> Finding:
    value = entry.value
    return Finding(
        position=entry.position,
        state=value["state"],
        **{n: day_in(value, n) for n in ("happened_on", "happened_by", "checked_through")},
        value=value.get("figure"),
        evidence=entry.texts.get("evidence"),
        link=entry.texts.get("link"),
        resolver=shelves.worker(entry),
        blind="blind" in value,
        corrects="recheck" in entry.ids,
        recorded_at=moment(entry.recorded_at),
    )


def _recheck(shelves: Shelves, challenge: Entry) -> Recheck:
    event = challenge.ids["event"]
    later = shelves.about(event, "recheck", "finding")
    verdict = next((e for e in later if e.ids.get("challenge") == challenge.position), None)
    return Recheck(
        position=challenge.position,
        event=shelves.name(event),
        finding=challenge.ids["finding"],
        ground=challenge.value["ground"],
        challenger=shelves.worker(challenge) or "",
        objection=challenge.texts.get("note"),
        recorded_at=moment(challenge.recorded_at),
        verdict=verdict.value["verdict"] if verdict else None,
        checker=shelves.worker(verdict) if verdict else None,
        note=verdict.texts.get("note") if verdict else None,
        applied=verdict is not None
        and verdict.value["verdict"] == "overturned"
        and any("recheck" in e.ids and e.position > verdict.position for e in later),
    )


def _price(entry: Entry) -> MarketPrice:
    quoted_on, deadline = (day_in(entry.value, name) for name in ("quoted_on", "deadline"))
    assert quoted_on
    assert deadline
    return MarketPrice(
        position=entry.position,
        price=float(entry.value["price"]),
        quoted_on=quoted_on,
        deadline=deadline,
        link=entry.texts.get("link"),
    )
