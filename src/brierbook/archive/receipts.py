"""Receipts: a few entries with the proof that they are in a signed log, to be checked offline."""

from base64 import b64decode, b64encode
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from sqlalchemy import select

from brierbook.archive import layout
from brierbook.archive.audit import Audit, Trust
from brierbook.archive.lines import read_json
from brierbook.arena.forecasters import naming_entries
from brierbook.arena.founding import keys_of
from brierbook.arena.tables import revisions
from brierbook.errors import NewerFormatError, NotFoundError, ProofError, WrongEntryError
from brierbook.gate.gate import PRIVATE_TEXT, Gate
from brierbook.ledger import stamps
from brierbook.ledger.stamps import Anchor
from brierbook.ledger.view import View
from brierbook.model.records import Verification
from brierbook.model.wording import listing, quote
from brierbook.proofs import merkle
from brierbook.proofs.checkpoints import Checkpoint, Key
from brierbook.proofs.entries import VALUE, Entry
from brierbook.proofs.stamps import Stamp

FORMAT = 1


def receipt(gate: Gate, position: int | None, since: Checkpoint | None) -> dict[str, Any]:
    """Prove an entry, and that the log has only grown `since` a checkpoint. Either may be `None`.

    The proof is against the earliest stamped checkpoint that will do, or else the latest one.
    """
    view = gate.view
    if position and (why := gate.withholds(view.entry(position), VALUE)):
        raise NotFoundError(f"Entry {position:,} is {why}, so you cannot have its receipt.")
    entries = list(view.entries(_with_context(view, view.entry(position)))) if position else []
    if since and not view.began_with(since):
        raise ProofError("The ledger does not begin with that checkpoint's entries.")
    least = max(position or view.size, since.size if since else 0)
    anchor = stamps.covering(stamps.finished(view), least)
    checkpoint = anchor.checkpoint if anchor else view.checkpoint
    size = checkpoint.size
    return {
        "receipt": FORMAT,
        "entries": [
            {
                "entry": entry.without(
                    [p for p in entry.parts if p.startswith(PRIVATE_TEXT)]
                ).to_document(),
                "proof": [node.hex() for node in view.inclusion(entry.position, size)],
            }
            for entry in reversed(entries)
        ],
        "checkpoint": checkpoint.note,
        "key": str(next(filter(checkpoint.is_signed_by, keys_of(view)), "")),
        "stamp": anchor and _stamp_document(anchor.stamp),
        "since": since
        and {"size": since.size, "proof": [n.hex() for n in view.consistency(since.size, size)]},
    }


def read_receipt(path: Path) -> dict[str, Any]:
    with layout.blaming(path.name):
        document: dict[str, Any] = read_json(path.read_bytes())
        if document["receipt"] > FORMAT:
            raise NewerFormatError(f"{path} is from a later version. Upgrade Brierbook.")
    return document


def verify_receipt(document: dict[str, Any], trust: Trust) -> Verification:
    audit = Audit(trust)
    with audit.checking("entries"), layout.blaming("The receipt"):
        checkpoint = audit.checkpoint = Checkpoint.read(document["checkpoint"])
        with audit.checking("entries"):
            if entries := [_proven(item, checkpoint) for item in document["entries"]]:
                audit.say("entries", "passed", _described(entries))
            elif document["since"] is None:
                raise ProofError("The receipt proves nothing: it has no entry and no history.")
        audit.signature(checkpoint, Key.read(document["key"]), {})
        with audit.checking("history"):
            _check_since(audit, checkpoint, document["since"])
        stamp = document["stamp"]
        audit.stamps([Anchor(checkpoint, _read_stamp(stamp))] if stamp else [], lambda _: True)
    return audit.result()


def verify_in(view: View, document: dict[str, Any], trust: Trust) -> Verification:
    """Check a receipt against a ledger: its key, and that the log still begins as it did then."""
    audit = Audit(trust)
    with audit.checking("history"), layout.blaming("The receipt"):
        then, keys = Checkpoint.read(document["checkpoint"]), keys_of(view)
        trust = replace(trust, key=next(filter(then.is_signed_by, keys), keys[-1]))
        holds = then.origin == view.checkpoint.origin and view.began_with(then)
        audit.history(view.checkpoint, then, holds)
    found = verify_receipt(document, trust)
    checks = (*(c for c in found.checks if c.name != "history"), *audit.result().checks)
    return replace(found, ok=found.ok and audit.ok, checks=checks)


def _with_context(view: View, entry: Entry) -> Collection[int]:
    """Add the entries that say who forecast what: the name, the question and its revisions."""
    about = [entry.ids[name] for name in ("forecaster", "version", "question") if name in entry.ids]
    revised = select(revisions.c.position).where(
        revisions.c.question == entry.ids.get("question", 0), revisions.c.position < entry.position
    )
    names = naming_entries(view, entry.ids["forecaster"]) if "forecaster" in entry.ids else []
    earlier = (at for at in names if at < entry.position)
    return {entry.position, *about, *earlier, *view.connection.scalars(revised)}


def _proven(item: dict[str, Any], checkpoint: Checkpoint) -> Entry:
    position, proof = int(item["entry"]["position"]), list(map(bytes.fromhex, item["proof"]))
    try:
        entry = Entry.from_document(item["entry"])
    except ProofError as error:
        raise WrongEntryError(position, str(error)) from None
    leaf = merkle.leaf_hash(entry.leaf)
    if not merkle.includes(checkpoint.root, checkpoint.size, position - 1, leaf, proof):
        raise WrongEntryError(position, "its proof does not lead to the signed root")
    return entry


def _described(entries: list[Entry]) -> str:
    """Say what the first entry is, in the words of those that it refers to."""
    first, texts = entries[0], {entry.position: entry.texts for entry in entries}
    for entry in sorted(entries[1:], key=lambda entry: entry.position):
        if role := {"revision": "question", "renaming": "forecaster"}.get(entry.kind):
            texts[entry.ids[role]] = texts.get(entry.ids[role], {}) | entry.texts
    question = texts.get(first.ids.get("question", 0), {})
    value = first.parts.get(VALUE, {})
    details = {
        "by": texts.get(first.ids.get("forecaster", 0), {}).get("name"),
        "on": question.get("title") or question.get("slug"),
    }
    words = [f"{word} {quote(text)}" for word, text in details.items() if text]
    said = [f"of {value['probability']}"] if "probability" in value else []
    what = " ".join([first.kind, *said, *words])
    times = [f"recorded at {first.envelope['recorded_at']}"]
    if VALUE not in first.parts:
        times.append("with its value withheld")
    if first.envelope["timing"] == "claimed":
        times.append(f"claimed for {first.envelope.get('made_at', 'no stated time')}")
    if first.ids.get("forecaster") not in (None, first.envelope.get("recorded_by")):
        times.append("entered by somebody else")
    return f"Entry {first.position:,} is in the signed log: {what}, {listing(times)}."


def _check_since(audit: Audit, checkpoint: Checkpoint, stated: dict[str, Any] | None) -> None:
    since = audit.trust.since
    if since is None:
        text = (
            "To hold the owner to it, give this receipt as --since when you verify a later export."
        )
        audit.say("history", "unchecked", text)
        return
    bridged = stated is not None and stated["size"] == since.size
    if not bridged and 0 < since.size < checkpoint.size:
        raise ProofError("It has no proof from your checkpoint. Ask for one made with --since.")
    proof = list(map(bytes.fromhex, stated["proof"])) if stated and bridged else []
    holds = merkle.extends(checkpoint.root, checkpoint.size, since.root, since.size, proof)
    audit.history(checkpoint, since, holds and since.origin == checkpoint.origin)


def _stamp_document(stamp: Stamp) -> dict[str, Any]:
    header = stamp.header and stamp.header.hex()
    return {"method": stamp.method, "proof": b64encode(stamp.proof).decode(), "header": header}


def _read_stamp(document: dict[str, Any]) -> Stamp:
    header = document["header"] and bytes.fromhex(document["header"])
    return Stamp(document["method"], b64decode(document["proof"]), header)
