"""The methods of a `Ledger` that settle outcomes. In a shared ledger each is first a proposal."""

from collections.abc import Callable
from datetime import date
from typing import Any

from brierbook.api.session import QuestionName, Session, When
from brierbook.arena import answers, history, outcomes, proposals
from brierbook.arena.cuts import Cut
from brierbook.arena.states import State, options_of
from brierbook.errors import UsageError, about
from brierbook.ledger.view import View
from brierbook.model.instants import in_words, moment
from brierbook.model.records import Event
from brierbook.proofs.entries import Draft


class Resolving(Session):
    def resolve(
        self,
        question: QuestionName,
        outcome: str | float | date,
        *,
        known_at: When | None = None,
        evidence: str | None = None,
    ) -> Event:
        """Record an outcome. Forecasts made after `known_at`, which is now by default, are late."""

        def draft(view: View, state: State) -> Draft:
            value, at = self._outcome(view, state, outcome), self._known_at(view, state, known_at)
            return outcomes.resolution(state, value, known_at=at or view.now, evidence=evidence)

        return self._submit(question, draft)

    def correct(
        self,
        question: QuestionName,
        outcome: str | float | date,
        *,
        known_at: When | None = None,
        reason: str | None = None,
    ) -> Event:
        """Put another outcome in the place of the present one. Both stay in the history."""

        def draft(view: View, state: State) -> Draft:
            value, at = self._outcome(view, state, outcome), self._known_at(view, state, known_at)
            return outcomes.correction(state, value, known_at=at, reason=reason)

        return self._submit(question, draft)

    def reopen(self, question: QuestionName, *, reason: str | None = None) -> Event:
        """Lift an outcome or an annulment. Until its close, the question takes forecasts again."""
        return self._submit(question, lambda _, state: outcomes.reopening(state, reason=reason))

    def annul(self, question: QuestionName, *, reason: str | None = None) -> Event:
        """Take a question out of every score."""
        return self._submit(
            question, lambda view, state: outcomes.annulment(state, now=view.now, reason=reason)
        )

    def proposals(self) -> list[Event]:
        """Return the proposals that wait for a reviewer, the oldest first."""
        with self._store.reading() as view:
            gate = self._gate(view)
            return history.events(gate, Cut.of(view), proposals.pending(gate))

    def approve(self, proposal: int | Event, *, note: str | None = None) -> list[Event]:
        """Approve somebody else's proposal or, given an import, all of those that it made."""
        return self._review(proposal, note, approving=True)

    def reject(self, proposal: int | Event, *, note: str | None = None) -> list[Event]:
        """Turn down a proposal, or all of those that an import made."""
        return self._review(proposal, note, approving=False)

    def _submit(self, question: QuestionName, draft: Callable[[View, State], Draft]) -> Event:
        with self._recording() as writer:
            [position] = proposals.submit(writer, [draft(writer, self._find(writer, question))])
            return self._event(writer, position)

    def _review(self, target: int | Event, note: str | None, *, approving: bool) -> list[Event]:
        with self._recording() as writer:
            gate, at = self._gate(writer), self._position(writer, target)
            wanted = (
                proposals.pending(gate, batch=at) if writer.entry(at).kind == "import" else [at]
            )
            settle = proposals.approve if approving else proposals.reject
            return history.events(gate, Cut.of(writer), settle(writer, gate, wanted, note))

    def _outcome(self, view: View, state: State, said: str | float | date) -> dict[str, Any]:
        with about("outcome"):
            return answers.read_result(state, options_of(view, state), said, self._zone(view))

    def _known_at(self, view: View, state: State, when: When | None) -> int | None:
        if when is None:
            return None
        at, zone = self._time(view, when, "--known-at", "past"), self._zone(view)
        with about("known_at"):
            if moment(at, zone).date() > moment(view.now, zone).date():
                raise UsageError(f"{in_words(at, zone)} is in the future.")
            if at < min(state.opens_at or at, view.now):
                raise UsageError(
                    f"{in_words(at, zone)} is before the question opened. If the outcome was known "
                    "by then, annul the question."
                )
        return min(at, view.now)
