"""Verify a ledger in its database."""

from collections.abc import Iterator

from sqlalchemy import Table, func, select

from brierbook.archive.audit import Audit, Trust
from brierbook.arena.catalogue import gate_for
from brierbook.errors import ProofError, WrongEntryError
from brierbook.gate.gate import SEES_ALL
from brierbook.ledger import schema, stamps
from brierbook.ledger.database import Database
from brierbook.ledger.store import Store
from brierbook.ledger.view import BATCH, View
from brierbook.model.records import Verification
from brierbook.model.wording import listing
from brierbook.proofs.entries import Entry


def verify_ledger(store: Store, trust: Trust) -> Verification:
    audit = Audit(trust)
    with audit.checking("entries"), store.reading() as view:
        anchors, key = list(stamps.anchors(view)), view.signer.key
        with audit.replaying(view.checkpoint, _log(view), anchors, key, view.now) as (
            walk,
            replayed,
        ):
            audit.withheld(gate_for(replayed, SEES_ALL), walk)
            with audit.checking("tables"):
                _check_tables(view, replayed)
                audit.say("tables", "passed", "The tables that queries use say what the log says.")
        _check_guards(audit, store.database, view)
    return audit.result()


def _log(view: View) -> Iterator[Entry]:
    yield from view.checked_log()
    stored = view.connection.execute(select(func.count()).select_from(schema.entries)).scalar_one()
    if stored > view.size:
        raise WrongEntryError(view.size + 1, "it comes after the last one that was signed")


def _check_tables(view: View, replayed: View) -> None:
    def fingerprint(source: View, table: Table) -> int:
        rows = source.connection.execute(select(table).execution_options(yield_per=BATCH))
        return sum(hash(repr(tuple(row))) for row in rows)

    tables = schema.derived_tables()
    if wrong := [t.name for t in tables if fingerprint(view, t) != fingerprint(replayed, t)]:
        raise ProofError(
            f"The log is sound, but the table of {listing(wrong)} does not agree with it. "
            "`brierbook rebuild` mends that."
        )


def _check_guards(audit: Audit, database: Database, view: View) -> None:
    if gone := sorted(database.GUARDS - database.triggers(view.connection)):
        text = f"Somebody removed the triggers {listing(gone)}, which refuse edits."
        audit.say("guards", "failed", f"{text} `brierbook migrate` makes a copy that has them.")
    elif database.is_exposed:
        text = f"Others can read {database.name}, and the signing key in it. Run chmod 600 on it."
        audit.say("guards", "unchecked", text)
    else:
        audit.say("guards", "passed", "The database refuses to change or delete an entry.")
