"""Make a ledger from a complete export. It has the same entries, and so the same root."""

from pathlib import Path

from brierbook.archive import layout
from brierbook.archive.audit import Audit, Trust
from brierbook.archive.lines import Walk, read_entries
from brierbook.arena.catalogue import gate_for
from brierbook.errors import ConflictError, ProofError
from brierbook.gate.gate import SEES_ALL
from brierbook.ledger import stamps
from brierbook.ledger.store import Store
from brierbook.ledger.writer import Writer
from brierbook.model.intake import Note, RowCounts
from brierbook.model.records import Imported
from brierbook.model.wording import count
from brierbook.proofs.checkpoints import Checkpoint
from brierbook.proofs.stamps import check

_NEW_KEY = Note(
    "new_key",
    "An export holds no signing key, so the next entry will announce a new one. "
    "`brierbook migrate` and `brierbook backup` keep the key.",
)


def restore(store: Store, folder: Path, *, dry_run: bool) -> Imported:
    public = layout.read_manifest(folder).public
    checkpoint = layout.read_checkpoint(folder / layout.CHECKPOINT)
    with store.writing() as writer:
        is_new = not writer.began_with(checkpoint)
        if is_new and writer.size:
            raise ConflictError(
                "An export goes only into an empty ledger, and this one has "
                f"{count(writer.size, 'entry', 'entries')}. Name a new one with --ledger, or "
                f"import {folder / layout.FORECASTS} with --questions {folder / layout.QUESTIONS}."
            )
        if is_new:
            _take_over(writer, folder, checkpoint, public=public)
        writer.abandoned = dry_run
    entries = checkpoint.size * is_new
    return Imported(
        position=None,
        dry_run=dry_run,
        restored=True,
        entries=entries,
        rows=RowCounts(checkpoint.size, checkpoint.size, 0, ()),
        notes=(_NEW_KEY,) * is_new,
    )


def _take_over(writer: Writer, folder: Path, checkpoint: Checkpoint, *, public: bool) -> None:
    anchors = layout.read_stamps(folder)
    walk = Walk(checkpoint, {anchor.checkpoint.size for anchor in anchors})
    with layout.blaming(layout.ENTRIES):
        writer.replay(walk.through(read_entries(folder / layout.ENTRIES)))
    writer.finish(checkpoint)
    writer.forget("owner")

    audit = Audit(Trust())
    audit.signature(checkpoint, walk.key(writer.signer.key), walk.keys)
    audit.stamps(anchors, walk.has)
    if not audit.ok:
        raise ProofError(next(c.text for c in audit.result().checks if c.status == "failed"))
    audit.withheld(gate_for(writer, SEES_ALL), walk)
    if not audit.ok:
        which = "is public, and " if public else ""
        raise ProofError(
            f"The export {which}withholds part of entry {audit.result().first_wrong:,}. "
            "Only a complete one can become a ledger."
        )
    for anchor in anchors:
        stamps.save(writer, anchor, check(anchor.stamp, anchor.checkpoint.note.encode()))
