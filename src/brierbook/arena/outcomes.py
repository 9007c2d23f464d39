"""Resolve a question, and correct, annul or reopen it. No outcome ever leaves the history."""

from collections.abc import Sequence
from typing import Any

from brierbook.arena.cuts import provenance_of
from brierbook.arena.questions import reveal
from brierbook.arena.states import State
from brierbook.arena.tables import outcomes
from brierbook.arena.values import ANNULLED, read_outcome, read_time
from brierbook.arena.wording import checked_text
from brierbook.errors import ConflictError
from brierbook.ledger.writer import Kind, Writer
from brierbook.model.instants import write_instant
from brierbook.proofs.entries import Draft, Entry

ANNULMENT = {"outcome": ANNULLED}


def resolve(
    writer: Writer,
    question: State,
    outcome: dict[str, Any],
    *,
    known_at: int | None,
    evidence: str | None,
) -> int:
    if question.decided:
        raise ConflictError(
            "The question has an outcome already. `brierbook correct` changes it, and keeps both."
        )
    if outcome == ANNULMENT:
        return annul(writer, question, reason=evidence)
    value = dated(outcome, writer.now if known_at is None else known_at)
    texts = {"evidence": checked_text("evidence", evidence)}
    return writer.add(Draft("resolution", value, {"question": question.position}, texts))


def correct(
    writer: Writer,
    question: State,
    outcome: dict[str, Any],
    *,
    known_at: int | None,
    reason: str | None,
) -> int:
    """Put another outcome, or another time for it, in the place of the present one."""
    if not question.decided:
        raise ConflictError("The question has no outcome to correct. Use `brierbook resolve`.")
    known_at = question.known_at if known_at is None else known_at
    if (outcome, known_at) == (question.stated_outcome, question.known_at):
        raise ConflictError("That is the question's outcome already.")
    return writer.add(amendment("correction", question, dated(outcome, known_at), reason))


def annul(writer: Writer, question: State, *, reason: str | None) -> int:
    if question.annulled:
        raise ConflictError("The question is annulled already.")
    known_at = question.known_at if question.decided else writer.now
    return writer.add(amendment("annulment", question, dated(ANNULMENT, known_at), reason))


def reopen(writer: Writer, question: State, *, reason: str | None) -> int:
    if not question.decided:
        raise ConflictError("The question has no outcome, so there is nothing to undo.")
    return writer.add(amendment("reopening", question, {}, reason))


def dated(outcome: dict[str, Any], known_at: int | None) -> dict[str, Any]:
    return outcome if known_at is None else outcome | {"known_at": write_instant(known_at)}


def amendment(kind: str, question: State, value: dict[str, Any], reason: str | None) -> Draft:
    ids = {"question": question.position}
    if question.decided and question.decided_by:
        ids["replaces"] = question.decided_by
    return Draft(kind, value, ids, {"reason": checked_text("reason", reason)})


def _project(writer: Writer, entries: Sequence[Entry]) -> None:
    rows = [
        (
            *provenance_of(entry),
            entry.ids["question"],
            read_outcome(entry.value),
            entry.value.get("outcome") == ANNULLED,
            read_time(entry.value.get("known_at")),
        )
        for entry in entries
    ]
    writer.insert(outcomes, rows)
    reveal(writer, entries)


KINDS = tuple(
    Kind(name, _project) for name in ("resolution", "correction", "annulment", "reopening")
)
