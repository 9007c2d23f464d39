"""Log what the resolver found, propose its outcome, and approve that where a policy allows."""

from dataclasses import replace
from datetime import datetime, time
from typing import Any

from brierbook.arena import answers, outcomes, proposals, states
from brierbook.arena.access import accounts
from brierbook.arena.catalogue import gate_for
from brierbook.arena.founding import settings_of
from brierbook.arena.resolver import attempts, policies
from brierbook.arena.states import State
from brierbook.errors import BrierbookError, ConflictError
from brierbook.gate.gate import PRIVATE_TEXT, SEES_ALL
from brierbook.ledger.writer import Writer
from brierbook.model.attempts import Conclusion
from brierbook.model.instants import instant
from brierbook.model.provenance import prompts_of
from brierbook.model.wording import well_formed
from brierbook.proofs.entries import Draft

_REPLY_KEPT = 100_000


def log(writer: Writer, question: int, service: str, conclusion: Conclusion) -> int:
    """Return the position of the attempt. The writer must be the ledger itself."""
    state, outcome = states.find(writer, question), {}
    conclusion = replace(conclusion, note=well_formed(conclusion.note))
    if conclusion.result == "proposed":
        try:
            outcome = _outcome(writer, state, conclusion)
        except BrierbookError as error:
            conclusion = replace(conclusion, result="skipped", note=f"{conclusion.note} {error}")
    value = {
        "service": service,
        "result": conclusion.result,
        "outcome": conclusion.outcome,
        "confidence": conclusion.confidence,
        "known_on": conclusion.known_on and conclusion.known_on.isoformat(),
    }
    texts = {
        "note": conclusion.note,
        "model": conclusion.provenance[0].model if conclusion.provenance else None,
        "prompts": prompts_of(conclusion.provenance),
        # It is somebody else's document, so it stays out of public exports.
        f"{PRIVATE_TEXT}reply": _kept(conclusion.reply) if outcome else None,
    }
    at = writer.add(attempts.draft(question, value | outcome, texts, conclusion.evidence))
    if outcome:
        ids = {"question": question, "attempt": at}
        draft = Draft("resolution", outcome, ids, {"evidence": conclusion.note})
        _approve_by_policy(writer, writer.add(proposals.proposing(draft)), at)
    return at


def _outcome(writer: Writer, state: State, conclusion: Conclusion) -> dict[str, Any]:
    """The ledger may have moved on while the services were asked."""
    assert conclusion.outcome
    assert conclusion.known_on
    if state.decided or state.position in attempts.waiting(writer):
        raise ConflictError("An outcome has been recorded or proposed meanwhile.")
    zone = settings_of(writer).zone
    outcome = answers.read_result(state, (), conclusion.outcome, zone)
    if outcome["outcome"] in attempts.proposed(writer, state.position):
        raise ConflictError("It was proposed before and did not stand. A person must resolve it.")
    # The hour is unknown, and a forecast that was made after it must not count.
    known_at = instant(datetime.combine(conclusion.known_on, time(), zone))
    return outcomes.dated(outcome, min(max(known_at, state.opens_at or 0), writer.now))


def _approve_by_policy(writer: Writer, proposal: int, attempt: int) -> None:
    policy = policies.in_force(writer)
    if not policy or policies.obstacle(writer, writer.entry(attempt)):
        return
    account = accounts.look_up(writer, forecaster=policy.recorded_by)
    if not (account and account.suspended):
        writer.recorder = policy.recorded_by
        proposals.approve(
            writer, gate_for(writer, SEES_ALL), [proposal], None, policy=policy.position
        )


def _kept(reply: bytes | None) -> str | None:
    return reply.decode(errors="replace") if reply and len(reply) <= _REPLY_KEPT else None
