"""Take an import back. Its entries stay in the log, and stop counting."""

from collections.abc import Sequence

from sqlalchemy import delete, exists, or_, select, union, update

from brierbook.arena import agenda, roles
from brierbook.arena.claims.tables import coded_since, has_findings
from brierbook.arena.cuts import Cut, retractions
from brierbook.arena.founding import settings_of
from brierbook.arena.outcomes import insist_on_approval
from brierbook.arena.tables import forecasts, imports, outcomes, proposals, questions, revisions
from brierbook.arena.wording import checked_text
from brierbook.errors import ConflictError, UsageError
from brierbook.ledger.handles import handles
from brierbook.ledger.view import View, batches
from brierbook.ledger.writer import Kind, Writer, insist
from brierbook.proofs.entries import Draft, Entry


def retract(writer: Writer, target: int, reason: str | None) -> Draft:
    roles.require(writer, "admin")
    if writer.entry(target).kind != "import":
        raise UsageError(
            f"Entry {target:,} is not an import. `brierbook log --kind import` lists them."
        )
    return draft(writer, target, reason)


def draft(view: View, target: int, reason: str | None) -> Draft:
    if target in Cut.of(view).retracted:
        raise ConflictError(f"Import {target:,} is retracted already.")
    if coded_since(view, target):
        raise ConflictError("Its statements are being coded, so it stays. Decline the wrong ones.")
    value, texts = (
        {"kept": sorted(_in_use(view, target))},
        {"reason": checked_text("reason", reason)},
    )
    return Draft("retraction", value, {"target": target}, texts)


def takes_outcomes(view: View, target: int) -> bool:
    """Tell whether retracting would undo an outcome, which in a shared ledger takes two people."""
    own = select(questions.c.position).where(questions.c.batch == target)
    touched = (outcomes.c.batch == target) | outcomes.c.question.in_(own)
    return bool(view.connection.scalar(select(exists().where(touched)))) or has_findings(
        view, target
    )


def _in_use(view: View, target: int) -> set[int]:
    """An import's questions go with it, unless forecasts from elsewhere rest on them."""
    retracted = [*Cut.of(view).retracted, target]
    stands = or_(forecasts.c.batch.is_(None), forecasts.c.batch.not_in(retracted))
    in_use = exists().where(forecasts.c.question == questions.c.position, stands)
    kept = select(questions.c.position).where(questions.c.batch.in_(retracted), in_use)
    return set(view.connection.scalars(kept))


def _project_imports(writer: Writer, entries: Sequence[Entry]) -> None:
    writer.insert(imports, [(entry.position,) for entry in entries])


def _project_retractions(writer: Writer, entries: Sequence[Entry]) -> None:
    connection = writer.connection
    for entry in entries:
        target, kept = entry.ids["target"], set(entry.value["kept"])
        # A public export may withhold some forecasts, so it can show only that none was dropped.
        insist(_in_use(writer, target) <= kept, entry, "it drops forecasts from elsewhere")
        insist(not coded_since(writer, target), entry, "it drops statements that were coded")
        if settings_of(writer).shared and takes_outcomes(writer, target):
            insist_on_approval(writer, [entry])
        approved = update(proposals).where(proposals.c.position == entry.ids.get("proposal", 0))
        connection.execute(approved.values(settled_by=entry.position))
        writer.insert(retractions, [(entry.position, entry.witnessed_at, target)])
        standing = select(questions.c.position).where(
            questions.c.batch.in_(select(retractions.c.target)), questions.c.retracted_by.is_(None)
        )
        orphans = set(connection.scalars(standing)) - kept
        for gone in batches(iter(orphans)):
            taken = update(questions).where(questions.c.position.in_(gone))
            connection.execute(taken.values(retracted_by=entry.position))
            connection.execute(delete(handles).where(handles.c.position.in_(gone)))
        touched = (select(t.c.question).where(t.c.batch == target) for t in (outcomes, revisions))
        agenda.refresh(writer, orphans | set(connection.scalars(union(*touched))))


KINDS = (
    Kind("import", _project_imports),
    Kind("retraction", _project_retractions, {"target", "proposal"}),
)
