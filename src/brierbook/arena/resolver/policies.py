"""A reviewer's standing leave to approve in their name, and the limits that the log holds it to."""

from collections.abc import Sequence

from sqlalchemy import func, select, update

from brierbook.arena import roles
from brierbook.arena.founding import settings_of
from brierbook.arena.resolver import terms
from brierbook.arena.resolver.tables import resolver_attempts, resolver_policies
from brierbook.arena.tables import outcomes, proposals
from brierbook.errors import ConflictError
from brierbook.ledger.view import View
from brierbook.ledger.writer import Kind, Writer, insist
from brierbook.proofs.entries import Draft, Entry


def in_force(view: View) -> Entry | None:
    """Return the last policy, if it is on and its reviewer has been one ever since."""
    last = select(resolver_policies).order_by(resolver_policies.c.position.desc()).limit(1)
    row = view.connection.execute(last).first()
    if not (row and row.approver) or roles.lost_since(view, row.approver, "reviewer", row.position):
        return None
    return view.entry(row.position)


def switch(writer: Writer, *, on: bool) -> int:
    roles.require(writer, "reviewer")
    present = in_force(writer)
    if on and present and present.recorded_by == writer.recorder:
        raise ConflictError("Automatic approval is on already, in your name.")
    return writer.add(Draft("policy", {"automatic": on}))


def obstacle(view: View, attempt: Entry) -> str | None:
    """Say why the resolver's latest proposal on a question needs a person, whatever the policy."""
    question, count = attempt.ids["question"], select(func.count())
    theirs = count.where(proposals.c.question == question)
    before = count.where(outcomes.c.question == question, outcomes.c.position < attempt.position)
    obstacles = {
        "its confidence is not high": attempt.value["confidence"] != "high",
        # Whoever serves the file could otherwise settle their own question alone.
        "its author chose the source": attempt.value["service"] == "url"
        and settings_of(view).shared,
        "the question is a crisis": terms.of_question(view, question).crisis,
        # So what a reviewer turned down or overturned never comes back by itself.
        "there has been another proposal on it": (view.connection.scalar(theirs) or 0) > 1,
        "it has had an outcome before": view.connection.scalar(before),
    }
    return next(filter(obstacles.get, obstacles), None)


def account_for(writer: Writer, entries: Sequence[Entry]) -> None:
    """Tie proposals and their approvals to the attempts that they come from."""
    for entry in (each for each in entries if not each.ids.keys().isdisjoint(_OURS)):
        attempt = writer.entry(entry.ids["attempt"])
        own = update(resolver_attempts).where(resolver_attempts.c.position == attempt.position)
        if entry.kind == "proposal":
            _insist_on_found(entry, attempt)
            writer.connection.execute(own.values(proposal=entry.position))
            continue
        if automatic := "policy" in entry.ids:
            _insist_on_leave(writer, entry, attempt)
        writer.connection.execute(own.values(approval=entry.position, automatic=automatic))


def _insist_on_found(proposal: Entry, attempt: Entry) -> None:
    found = attempt.kind == "attempt" and attempt.value["result"] == "proposed"
    same = found and all(proposal.value[n] == attempt.value[n] for n in ("outcome", "known_at"))
    follows = attempt.ids == {"question": proposal.ids["question"]} and proposal.recorded_by is None
    is_first = (
        proposal.position == attempt.position + 1 and proposal.value["action"] == "resolution"
    )
    insist(same and follows and is_first, proposal, "it is not what the resolver found")


def _insist_on_leave(view: View, approval: Entry, attempt: Entry) -> None:
    policy = in_force(view)
    named = policy and (policy.position, policy.recorded_by)
    insist(named == (approval.ids["policy"], approval.recorded_by), approval, "no policy allows it")
    why = obstacle(view, attempt)
    insist(not why, approval, f"it was approved automatically, although {why}")


def _project(writer: Writer, entries: Sequence[Entry]) -> None:
    for entry in entries:
        by = entry.recorded_by
        insist(roles.has(writer, by, "reviewer"), entry, "no reviewer recorded it")
        writer.insert(
            resolver_policies, [(entry.position, by if entry.value["automatic"] else None)]
        )


_OURS = ("attempt", "policy")
KINDS = (Kind("policy", _project),)
