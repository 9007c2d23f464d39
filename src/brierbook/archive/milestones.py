"""The checkpoints that a site keeps: one each day, and one at each close."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func, select

from brierbook.arena.access.tables import checkpoints
from brierbook.arena.agenda import agenda
from brierbook.ledger import stamps
from brierbook.ledger.view import View
from brierbook.ledger.writer import Writer
from brierbook.model.instants import DAY, moment


@dataclass(frozen=True, slots=True)
class Milestone:
    entries: int
    signed_at: datetime
    stamped_at: datetime | None
    stamped_by: str | None
    checkpoint: str


def turn(view: View) -> int:
    """Return the last midnight in UTC, or the last close if that is later."""
    passed = select(func.max(agenda.c.closes_at)).where(agenda.c.closes_at < view.now)
    return max(view.now // DAY * DAY, view.connection.scalar(passed) or 0)


def keep(writer: Writer) -> None:
    if not writer.connection.scalar(select(checkpoints.c.size).filter_by(size=writer.size)):
        writer.insert(checkpoints, [(writer.size, writer.checkpoint.note, writer.now)])


def kept(view: View, most: int) -> list[Milestone]:
    anchors = stamps.finished(view)

    def milestone(size: int, note: str, signed_at: int) -> Milestone:
        first = stamps.covering(anchors, size)
        stamped_at = moment(first.stamped_at) if first and first.stamped_at else None
        return Milestone(
            size, moment(signed_at), stamped_at, first.stamped_by if first else None, note
        )

    rows = select(checkpoints).order_by(checkpoints.c.size.desc()).limit(most)
    return [milestone(*row) for row in view.connection.execute(rows)]
