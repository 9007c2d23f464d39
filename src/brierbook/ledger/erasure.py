"""Erase a name or a free text. Its commitment stays, so every proof still holds."""

from collections.abc import Collection, Sequence

from sqlalchemy import Column, Text, delete

from brierbook.ledger.handles import handles
from brierbook.ledger.schema import Position, derived, position, texts
from brierbook.ledger.writer import Kind, Writer, insist
from brierbook.proofs.entries import VALUE, Draft, Entry

# The database lets a text be deleted only once it has a row here.
erasures = derived(
    "erasures",
    position(),
    Column("field", Text, primary_key=True),
    Column("target", Position, nullable=False, index=True),
)
HOLDING_TEXT = (texts, handles)


def erase(
    writer: Writer, target: int, fields: Collection[str], reason: str | None, **ids: int
) -> int:
    value = {"fields": sorted(fields)}
    return writer.add(Draft("erasure", value, {"target": target, **ids}, {"reason": reason}))


def _project(writer: Writer, entries: Sequence[Entry]) -> None:
    for entry in entries:
        target, fields = entry.ids["target"], [*map(str, entry.value["fields"])]
        insist(VALUE not in fields, entry, "a value cannot be erased")
        writer.insert(erasures, [(entry.position, field, target) for field in fields])
        for table in HOLDING_TEXT:
            own = (table.c.position == target) & table.c.field.in_(fields)
            writer.connection.execute(delete(table).where(own))


ERASURE = Kind("erasure", _project, {"target", "question", "tournament", "statement"})
