"""One person, or the resolver, proposes an outcome, and a different reviewer approves it."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from sqlalchemy import Select, select, update

from brierbook.arena import forecasters, retractions, roles
from brierbook.arena.cuts import Cut, provenance_of
from brierbook.arena.founding import settings_of
from brierbook.arena.outcomes import DISPUTE
from brierbook.arena.resolver import policies
from brierbook.arena.states import states
from brierbook.arena.tables import forecasts, proposals, rejections
from brierbook.arena.wording import checked_text
from brierbook.errors import ConflictError, ForbiddenError, NotFoundError, UsageError, about
from brierbook.gate.gate import Gate
from brierbook.ledger.view import View, batches
from brierbook.ledger.writer import Kind, Writer
from brierbook.proofs.entries import Draft, Entry


def require_evidence(view: View, evidence: str | None) -> None:
    """On a site the reviewer is somebody else, who has nothing but this to go by."""
    if settings_of(view).shared and not (evidence or "").strip():
        with about("evidence"):
            raise UsageError("Give the evidence, for the reviewer to check.")


def submit(writer: Writer, drafts: Sequence[Draft]) -> range:
    """Record outcomes or, in a shared ledger, propose them. Every door comes through here."""
    if settings_of(writer).shared:
        return writer.append(map(proposing, drafts))
    if any(draft.kind == DISPUTE for draft in drafts):
        raise ConflictError("A personal ledger has no disputes. Correct or annul the outcome.")
    return writer.append(drafts)


def proposing(draft: Draft) -> Draft:
    return replace(draft, kind="proposal", value={"action": draft.kind, **draft.value})


def pending(gate: Gate, *, question: int | None = None, batch: int | None = None) -> list[int]:
    """Return the proposals that wait for a reviewer, the oldest first."""
    found = _waiting(gate).order_by(proposals.c.position)
    for column, wanted in ((proposals.c.question, question), (proposals.c.batch, batch)):
        found = found if wanted is None else found.where(column == wanted)
    return list(gate.view.connection.scalars(found))


def by_import(gate: Gate) -> Counter[int]:
    """Count the waiting proposals of each import."""
    imported = _waiting(gate).with_only_columns(proposals.c.batch)
    return Counter(gate.view.connection.scalars(imported.where(proposals.c.batch.is_not(None))))


def approve(
    writer: Writer, gate: Gate, positions: Collection[int], note: str | None, **policy: int
) -> range:
    roles.require(writer, "reviewer")
    entries, texts = _taken(gate, positions), {"note": checked_text("note", note)}
    asked = {entry.ids["question"] for entry in entries if "question" in entry.ids}
    present = {state.position: state for state in states(writer, Cut.of(writer), asked)}
    assert writer.recorder
    ours = forecasters.household(writer, writer.recorder)
    own = forecast_by(writer, writer.recorder, asked)

    def draft(entry: Entry) -> Draft:
        if entry.recorded_by in ours:
            who = "You" if entry.recorded_by == writer.recorder else "An agent of yours"
            raise ForbiddenError(f"{who} proposed this, so a different reviewer must approve it.")
        value = {name: item for name, item in entry.value.items() if name != "salt"}
        action, ids = value.pop("action"), entry.ids | {"proposal": entry.position, **policy}
        if action == "retraction":
            return replace(retractions.draft(writer, ids["target"], None), ids=ids, texts=texts)
        # Taking it out lets only the first of several proposals on one question through.
        state = present.pop(ids["question"], None)
        if not state or ids.get("replaces") != (state.decided_by if state.decided else None):
            raise ConflictError(f"The outcome has changed since proposal {entry.position:,}.")
        if state.position in own:
            value["approver_forecast"] = True
        kind = "annulment" if action == DISPUTE else action
        return Draft(kind, value, ids, texts, entry.envelope["timing"])

    return writer.append(list(map(draft, entries)))


def reject(writer: Writer, gate: Gate, positions: Collection[int], note: str | None) -> range:
    """Turn proposals down. Anyone may take back their own, or their agent's."""
    entries, texts = _taken(gate, positions), {"note": checked_text("note", note)}
    ours = forecasters.household(writer, writer.recorder or 0)
    if any(entry.recorded_by not in ours for entry in entries):
        roles.require(writer, "reviewer")
    about = [{"question": e.ids["question"]} if "question" in e.ids else {} for e in entries]
    return writer.append(
        Draft("rejection", {}, ids | {"proposal": entry.position}, texts)
        for entry, ids in zip(entries, about, strict=True)
    )


def forecast_by(view: View, forecaster: int, questions: Collection[int]) -> set[int]:
    """Return those of some questions in which a person, or an agent of theirs, has a stake."""
    ours = forecasters.household(view, forecaster)
    own = select(forecasts.c.question).where(forecasts.c.forecaster.in_(ours))
    return {
        question
        for some in batches(iter(questions))
        for question in view.connection.scalars(own.where(forecasts.c.question.in_(some)))
    }


def _waiting(gate: Gate) -> Select[int]:
    table = proposals.c
    visible = table.question.is_(None) | gate.shows(table.question)
    kept = Cut.of(gate.view).keeps(proposals)
    return select(table.position).where(table.settled_by.is_(None), visible, kept)


def _taken(gate: Gate, positions: Collection[int]) -> list[Entry]:
    if not positions:
        raise NotFoundError("Nothing there waits for a reviewer.")
    if settled := set(positions) - set(pending(gate)):
        raise ConflictError(
            f"Entry {min(settled):,} is not a proposal that waits. It may have just been settled."
        )
    return list(gate.view.entries(positions))


def _project_proposals(writer: Writer, entries: Sequence[Entry]) -> None:
    rows = [(*provenance_of(e), e.ids.get("question"), None) for e in entries]
    writer.insert(proposals, rows)
    policies.account_for(writer, entries)


def _project_rejections(writer: Writer, entries: Sequence[Entry]) -> None:
    writer.insert(rejections, [(*provenance_of(e), e.ids.get("question")) for e in entries])
    for entry in entries:
        rejected = update(proposals).where(proposals.c.position == entry.ids["proposal"])
        writer.connection.execute(rejected.values(settled_by=entry.position))


KINDS = (
    Kind("proposal", _project_proposals, {"question", "replaces", "target", "import", "attempt"}),
    Kind("rejection", _project_rejections, {"question", "proposal"}),
)
