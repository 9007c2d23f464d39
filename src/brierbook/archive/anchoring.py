"""Get outside stamps for a ledger's checkpoint. No lock is held while a service is asked."""

from collections.abc import Sequence
from dataclasses import replace

from brierbook.errors import ServiceError, UsageError
from brierbook.ledger import stamps
from brierbook.ledger.stamps import Anchor
from brierbook.ledger.store import Store
from brierbook.model.instants import moment_or_none
from brierbook.model.records import Stamped
from brierbook.proofs.stamps import Method, check
from brierbook.services import stamping


def upgrade_pending(store: Store, calendars: Sequence[str], explorer: str) -> list[Stamped]:
    with store.reading() as view:
        pending = [anchor for anchor in stamps.anchors(view) if anchor.stamped_at is None]
    found = []
    for anchor in pending:
        document = anchor.checkpoint.note.encode()
        try:
            fuller = stamping.upgrade(
                anchor.stamp, document, calendars=calendars, explorer=explorer
            )
        except ServiceError as error:
            found.append(replace(_told(anchor), problem=str(error)))
        else:
            found.append(
                _told(
                    anchor
                    if fuller == anchor.stamp
                    else _save(store, replace(anchor, stamp=fuller))
                )
            )
    return found


def stamp_latest(store: Store, calendars: Sequence[str], authority: str | None) -> Stamped | None:
    """Stamp the present checkpoint, unless a calendar has been given it already."""
    method: Method = "rfc3161" if authority else "opentimestamps"
    with store.reading() as view:
        checkpoint, known = view.checkpoint, list(stamps.anchors(view))
    if checkpoint.size == 0:
        raise UsageError("The ledger has no entries to stamp yet.")
    document = checkpoint.note.encode()
    if authority:
        stamp = stamping.request_token(document, authority)
    elif any((each.checkpoint, each.stamp.method) == (checkpoint, method) for each in known):
        return None
    else:
        stamp = stamping.submit(document, calendars)
    return _told(_save(store, Anchor(checkpoint, stamp)))


def _save(store: Store, anchor: Anchor) -> Anchor:
    found = check(anchor.stamp, anchor.checkpoint.note.encode())
    with store.writing() as writer:
        return stamps.save(writer, anchor, found)


def _told(anchor: Anchor) -> Stamped:
    return Stamped(
        entries=anchor.checkpoint.size,
        method=anchor.stamp.method,
        stamped_at=moment_or_none(anchor.stamped_at),
        stamped_by=anchor.stamped_by,
    )
