"""The outside stamps of a ledger's checkpoints. They stand beside the log, and prove themselves."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import BigInteger, Column, LargeBinary, Table, Text, delete, func, select

from brierbook.ledger.schema import Position, metadata
from brierbook.ledger.view import View
from brierbook.ledger.writer import Writer
from brierbook.model.instants import instant
from brierbook.proofs.checkpoints import Checkpoint
from brierbook.proofs.stamps import Attestation, Stamp

stamps = Table(
    "stamps",
    metadata,
    Column("id", Position, primary_key=True, autoincrement=False),
    Column("size", BigInteger, nullable=False),
    Column("checkpoint", Text, nullable=False),
    Column("method", Text, nullable=False),
    Column("proof", LargeBinary, nullable=False),
    Column("header", LargeBinary),
    Column("stamped_at", BigInteger),
    Column("stamped_by", Text, nullable=False),
)


@dataclass(frozen=True, slots=True)
class Anchor:
    """A checkpoint with a stamp of it."""

    checkpoint: Checkpoint
    stamp: Stamp
    id: int | None = None
    stamped_at: int | None = None
    """`None` while it is pending."""
    stamped_by: str = ""


def anchors(view: View) -> Iterator[Anchor]:
    for row in view.connection.execute(select(stamps).order_by(stamps.c.id)).all():
        yield _anchor(row)


def finished(view: View, least: int = 0) -> list[Anchor]:
    """Return the stamps that are no longer pending, of `least` entries or more, earliest first."""
    done = select(stamps).where(stamps.c.stamped_at.is_not(None), stamps.c.size >= least)
    return list(
        map(_anchor, view.connection.execute(done.order_by(stamps.c.stamped_at, stamps.c.id)))
    )


def covering(anchors: Iterable[Anchor], position: int) -> Anchor | None:
    """Return the first of them whose checkpoint holds the entry at `position`."""
    return next((each for each in anchors if each.checkpoint.size >= position), None)


def save(writer: Writer, anchor: Anchor, found: Attestation) -> Anchor:
    """Store a new stamp, or a fuller proof in the place of a pending one."""
    number = anchor.id or (writer.connection.scalar(select(func.max(stamps.c.id))) or 0) + 1
    checkpoint, stamp = anchor.checkpoint, anchor.stamp
    stamped_at = instant(found.time) if found.time else None
    writer.connection.execute(delete(stamps).where(stamps.c.id == number))
    row = (number, checkpoint.size, checkpoint.note, stamp.method, stamp.proof, stamp.header)
    writer.insert(stamps, [(*row, stamped_at, found.by)])
    return Anchor(checkpoint, stamp, number, stamped_at, found.by)


def _anchor(row: Any) -> Anchor:
    stamp = Stamp(row.method, row.proof, row.header)
    return Anchor(Checkpoint.read(row.checkpoint), stamp, row.id, row.stamped_at, row.stamped_by)
