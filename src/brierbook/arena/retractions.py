"""Take an import back. Its entries stay in the log, and stop counting."""

from collections.abc import Sequence

from sqlalchemy import delete, exists, or_, select, update

from brierbook.arena.cuts import Cut, retractions
from brierbook.arena.tables import forecasts, imports, questions
from brierbook.arena.wording import checked_text
from brierbook.errors import ConflictError, UsageError
from brierbook.ledger.handles import handles
from brierbook.ledger.view import batches
from brierbook.ledger.writer import Kind, Writer
from brierbook.proofs.entries import Draft, Entry


def retract(writer: Writer, target: int, *, reason: str | None) -> int:
    if writer.entry(target).kind != "import":
        raise UsageError(
            f"Entry {target:,} is not an import. `brierbook log --kind import` lists them."
        )
    if target in Cut.of(writer).retracted:
        raise ConflictError(f"Import {target:,} is retracted already.")
    # Its questions go too, and free their slugs, unless forecasts from elsewhere rest on them.
    retracted = [*Cut.of(writer).retracted, target]
    stands = or_(forecasts.c.batch.is_(None), forecasts.c.batch.not_in(retracted))
    in_use = exists().where(forecasts.c.question == questions.c.position, stands)
    kept = select(questions.c.position).where(questions.c.batch.in_(retracted), in_use)
    value = {"kept": sorted(writer.connection.scalars(kept))}
    texts = {"reason": checked_text("reason", reason)}
    return writer.add(Draft("retraction", value, {"target": target}, texts))


def _project_imports(writer: Writer, entries: Sequence[Entry]) -> None:
    writer.insert(imports, [(entry.position,) for entry in entries])


def _project_retractions(writer: Writer, entries: Sequence[Entry]) -> None:
    for entry in entries:
        writer.insert(retractions, [(entry.position, entry.witnessed_at, entry.ids["target"])])
        standing = select(questions.c.position).where(
            questions.c.batch.in_(select(retractions.c.target)), questions.c.retracted_by.is_(None)
        )
        orphans = set(writer.connection.scalars(standing)) - set(entry.value["kept"])
        for gone in batches(iter(orphans)):
            taken = update(questions).where(questions.c.position.in_(gone))
            writer.connection.execute(taken.values(retracted_by=entry.position))
            writer.connection.execute(delete(handles).where(handles.c.position.in_(gone)))


KINDS = (Kind("import", _project_imports), Kind("retraction", _project_retractions))
