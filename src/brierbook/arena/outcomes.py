"""Resolutions, corrections, annulments and reopenings. No outcome ever leaves the history.

These functions only draft an entry. `proposals.submit` decides whether it needs a second person.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import bindparam, select, update

from brierbook.arena import agenda, forecasters, roles
from brierbook.arena.cuts import Cut, provenance_of
from brierbook.arena.founding import settings_of
from brierbook.arena.questions import unhide
from brierbook.arena.resolver import policies
from brierbook.arena.states import State
from brierbook.arena.tables import outcomes, proposals
from brierbook.arena.values import ANNULLED, read_outcome, read_time
from brierbook.arena.wording import checked_name, checked_text
from brierbook.errors import ConflictError
from brierbook.ledger.view import View
from brierbook.ledger.writer import Kind, Writer, insist
from brierbook.model.instants import write_instant
from brierbook.proofs.entries import Draft, Entry

ANNULMENT = {"outcome": ANNULLED}
DISPUTE = "dispute"
"""What is proposed by someone who holds an outcome to be wrong. If upheld, it is an annulment."""


def resolution(
    question: State, outcome: dict[str, Any], *, known_at: int, evidence: str | None
) -> Draft:
    if question.decided:
        raise ConflictError(
            "The question has an outcome already. `brierbook correct` changes it, and keeps both."
        )
    if outcome == ANNULMENT:
        return annulment(question, now=known_at, reason=evidence)
    texts = {"evidence": checked_text("evidence", evidence)}
    return Draft("resolution", dated(outcome, known_at), {"question": question.position}, texts)


def correction(
    question: State, outcome: dict[str, Any], *, known_at: int | None, reason: str | None
) -> Draft:
    """Put another outcome, or another time for it, in the place of the present one."""
    if not question.decided:
        raise ConflictError("The question has no outcome to correct. Use `brierbook resolve`.")
    known_at = question.known_at if known_at is None else known_at
    if (outcome, known_at) == (question.stated_outcome, question.known_at):
        raise ConflictError("That is the question's outcome already.")
    return amendment("correction", question, dated(outcome, known_at), reason)


def annulment(question: State, *, now: int, reason: str | None) -> Draft:
    if question.annulled:
        raise ConflictError("The question is annulled already.")
    known_at = question.known_at if question.decided else now
    return amendment("annulment", question, dated(ANNULMENT, known_at), reason)


def reopening(question: State, *, reason: str | None) -> Draft:
    if not question.decided:
        raise ConflictError("The question has no outcome, so there is nothing to undo.")
    return amendment("reopening", question, {}, reason)


def dispute(question: State, *, reason: str) -> Draft:
    if question.outcome is None:
        raise ConflictError("The question has no outcome to dispute.")
    value = dated(ANNULMENT, question.known_at)
    return amendment(DISPUTE, question, value, checked_name("reason", reason, 10_000))


def dated(outcome: dict[str, Any], known_at: int | None) -> dict[str, Any]:
    return outcome if known_at is None else outcome | {"known_at": write_instant(known_at)}


def amendment(kind: str, question: State, value: dict[str, Any], reason: str | None) -> Draft:
    ids = {"question": question.position}
    if question.decided and question.decided_by:
        ids["replaces"] = question.decided_by
    return Draft(kind, value, ids, {"reason": checked_text("reason", reason)})


def course(view: View, cut: Cut, question: int) -> list[tuple[int, float | None]]:
    """Return each entry that set or lifted a question's outcome, and what that then was."""
    rows = select(outcomes.c.position, outcomes.c.outcome).filter_by(question=question)
    return sorted(map(tuple, view.connection.execute(rows.where(cut.keeps(outcomes)))))


def insist_on_approval(writer: Writer, entries: Sequence[Entry]) -> None:
    """Require each entry to be what one person proposed, recorded by a reviewer who is another."""
    proposed = {p.position: p for p in writer.entries({e.ids.get("proposal", 0) for e in entries})}
    reviewers = {by: roles.has(writer, by, "reviewer") for by in {e.recorded_by for e in entries}}
    households = {by: forecasters.household(writer, by) if by else () for by in reviewers}
    unsettled = proposals.c.position.in_(proposed) & proposals.c.settled_by.is_(None)
    waiting = set(writer.connection.scalars(select(proposals.c.position).where(unsettled)))
    for entry in entries:
        proposal = proposed.get(entry.ids.get("proposal", 0))
        insist(proposal and proposal.position in waiting, entry, "nobody proposed it")
        assert proposal
        ids = {role: at for role, at in entry.ids.items() if role != "policy"}
        same = {**proposal.ids, "proposal": proposal.position} == ids and all(
            proposal.value.get(name) == entry.value.get(name)
            for name in ("outcome", "option", "known_at")
        )
        action = proposal.value["action"].replace(DISPUTE, "annulment")
        insist(same and action == entry.kind, entry, "it is not what was proposed")
        by = entry.recorded_by
        is_second = reviewers[by] and proposal.recorded_by not in households[by]
        insist(is_second, entry, "no second reviewer approved it")


def _project(writer: Writer, entries: Sequence[Entry]) -> None:
    # In a personal ledger, only what the resolver proposed has been approved.
    shared = settings_of(writer).shared
    if approved := [entry for entry in entries if shared or "proposal" in entry.ids]:
        insist_on_approval(writer, approved)
        policies.account_for(writer, approved)
    rows = []
    for entry in entries:
        value, question = entry.value, entry.ids["question"]
        known_at, annulled = read_time(value.get("known_at")), value.get("outcome") == ANNULLED
        if entry.kind == "resolution" and (now := entry.witnessed_at):
            insist((known_at or now) <= now, entry, "it is known only in the future")
        approver = entry.recorded_by if "proposal" in entry.ids else None
        rows.append(
            (*provenance_of(entry), question, read_outcome(value), annulled, known_at, approver)
        )
    rivals = (proposals.c.question == bindparam("decided")) & proposals.c.settled_by.is_(None)
    writer.connection.execute(
        update(proposals).where(rivals).values(settled_by=bindparam("by")),
        [{"decided": entry.ids["question"], "by": entry.position} for entry in entries],
    )
    writer.insert(outcomes, rows)
    unhide(writer, entries)
    agenda.refresh(writer, {entry.ids["question"] for entry in entries})


KINDS = tuple(
    Kind(name, _project, {"question", "replaces", "proposal", "import", "attempt", "policy"})
    for name in ("resolution", "correction", "annulment", "reopening")
)
