"""The `Panel` object: a house forecaster made of language models."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Unpack

from brierbook.api.arguments import check_keywords
from brierbook.api.models import ModelOptions, models
from brierbook.api.session import Branch, QuestionName, When
from brierbook.arena import forecasters, questions, roles, states
from brierbook.arena.catalogue import gate_for
from brierbook.arena.cuts import Cut
from brierbook.arena.panel import briefings, suggestions
from brierbook.arena.resolver import terms
from brierbook.arena.scopes import Scope
from brierbook.errors import UsageError
from brierbook.gate.gate import PUBLIC
from brierbook.ledger.store import Store
from brierbook.ledger.view import View
from brierbook.model.intake import Note
from brierbook.model.panel import DraftedQuestion, ForecastHistory, PanelMetrics, PanelRun, Ruling
from brierbook.model.records import Question
from brierbook.model.wording import count, quote
from brierbook.panel import seats
from brierbook.panel.matters import open_matters
from brierbook.panel.runs import Run
from brierbook.panel.sitting import Feedback, Sitting
from brierbook.reports.ledger_jobs import job_at, request_now
from brierbook.reports.panel import accuracy, histories
from brierbook.rules.roster import Roster, Seat, load_roster
from brierbook.scoring.feedback import reliability
from brierbook.scoring.feedback.blocks import calibration_block

_HIDDEN = "It is hidden for now."


class PanelOptions(ModelOptions, total=False):
    questions: Sequence[QuestionName] | None
    """By default, every public question of yes or no that is open."""
    analysts: str | PathLike[str] | None
    """The panel's file: by default BRIERBOOK_PANEL, or else the one that is built in."""
    concurrency: int | None
    progress: Callable[[str], object] | None


class Panel(Branch):
    def run(
        self, *, again: bool = False, draft: bool = False, **options: Unpack[PanelOptions]
    ) -> PanelRun:
        """Forecast the questions that the panel has not, or all of them `again`.

        A run that was cut short is gone on with, and nothing that it paid for is asked again.
        `draft` also drafts questions from the evidence.
        """

        def work(run: Run) -> list[Ruling]:
            rulings = run.forecast(again=again)
            if draft or run.sitting.roster.run.drafts:
                run.draft()
            return rulings

        return self._sit(work, options)

    def update(self, **options: Unpack[PanelOptions]) -> PanelRun:
        """Apply new evidence to the panel's forecasts, and pass the changes along the links."""
        return self._sit(Run.update, options)

    def status(self) -> PanelMetrics:
        with self._store.reading() as view:
            return accuracy.metrics(self._gate(view), request_now(view))

    def show(self, question: QuestionName) -> ForecastHistory:
        """Return the panel's forecast on a question, how it was reached, and how it has moved."""
        with self._store.reading() as view:
            at = self._find(view, question).position
            return histories.of(self._gate(view), at, briefings.arbiter(view) or 0)

    def drafts(self) -> list[DraftedQuestion]:
        """Return the drafted questions that the skeptic has not turned down."""
        with self._store.reading() as view:
            return suggestions.waiting(view)

    def accept(
        self,
        draft: int,
        *,
        title: str | None = None,
        criteria: str | None = None,
        closes: When | None = None,
        criterion: str | None = None,
    ) -> Question:
        """Ask a drafted question as its author, with any changes and any `criterion`."""
        with self._recording() as writer:
            own = suggestions.find(writer, draft)
            at = questions.ask(
                writer,
                title or own.title,
                questions.Shape(),
                questions.Schedule(
                    self._time(writer, closes or own.closes_on, "--closes", "future")
                ),
                zone=self._zone(writer),
                slug=None,
                texts={
                    "criteria": criteria or own.criteria,
                    "source": own.source,
                    "domain": own.domain,
                },
            )
            terms.change(writer, states.find(writer, at), criterion, None, False)
            suggestions.settle(writer, draft, at)
            return self._question(writer, at)

    def dismiss(self, draft: int) -> int:
        """Turn a drafted question down, and return the entry that says so."""
        with self._recording() as writer:
            return suggestions.settle(writer, draft, None)

    def _sit(self, work: Callable[[Run], list[Ruling]], options: PanelOptions) -> PanelRun:
        check_keywords(options, PanelOptions)
        roster, progress = _roster(options), options.get("progress") or (lambda _: None)
        with (
            self._store.database.alone("panel"),
            models(options, calls=roster.run.calls, tokens=roster.run.tokens) as model,
        ):
            opened = {seat: model(seat.model) for seat in roster.seats}
            with self._recording() as writer:
                roles.require(writer, "admin")
                among = self._named(writer, options.get("questions"))
                agents = seats.fill(writer, roster, lambda seat: opened[seat].endpoint.model)
                drafted = len(suggestions.waiting(writer))
            budget, price = model.budget, roster.run.price

            def cost() -> float | None:
                return budget.tokens * price / 1e6 if price else None

            def tell() -> None:
                spent = f"{count(budget.calls, 'call')}, {count(budget.tokens, 'token')}"
                done = f"{sum(each.done() for each in run.rulings):,} of {run.size:,} questions"
                progress(f"{done}: {spent}" + (f", cost {cost():,.2f}" if price else ""))

            feedback = feedback_on(self._store, agents)
            with Sitting(self._store, roster, agents, opened, feedback, tell) as sitting:
                rulings = work(run := Run(sitting, among))
        notes, failed = list(run.gatherer.notes), sitting.failures
        if failed:
            text = (
                f"{count(len(failed), 'step')} failed, and gave no number. {' '.join(failed[:3])}"
            )
            notes.append(Note("failed", text))
        return PanelRun(
            rulings=self._shown(rulings),
            storylines=sum(call.result() for call in run.interpreting),
            drafts=max(0, len(self.drafts()) - drafted),
            failures=len(failed),
            calls=budget.calls,
            tokens=budget.tokens,
            cost=cost(),
            stopped=sitting.stopped,
            notes=notes,
        )

    def _shown(self, rulings: Sequence[Ruling]) -> list[Ruling]:
        with self._store.reading() as view:
            hidden = self._gate(view).hidden("forecast")
            return [
                Ruling(question=each.question, probability=None, note=_HIDDEN, hidden=True)
                if each.is_made and self._find(view, each.question).position in hidden
                else each
                for each in rulings
            ]

    def _named(self, view: View, wanted: Sequence[QuestionName] | None) -> set[int] | None:
        if wanted is None:
            return None
        given = [wanted] if isinstance(wanted, str) else wanted
        named = {self._find(view, question).position for question in given}
        for at in named - {matter.position for matter in open_matters(view, named)}:
            slug = quote(self._question(view, at).slug)
            raise UsageError(f"The panel takes open, public questions of yes or no, not {slug}.")
        return named


def feedback_on(store: Store, agents: Mapping[Seat, int]) -> Feedback:
    """It is of what anyone may see, so that no prompt in the log gives anything away."""
    with store.reading() as view:
        gate, scope = gate_for(view, PUBLIC), Scope(forecasters=frozenset(agents.values()))
        spelt = forecasters.names_of(view, agents.values())
        scorer = job_at(gate, Cut.of(view), request_now(view), scope).scorer
    names = scorer.book.forecasts.forecaster.names
    blocks = {name: calibration_block(scorer, code).text for code, name in enumerate(names)}
    seated = {seat: spelt[agent] for seat, agent in agents.items()}
    return Feedback(list(reliability.weights(scorer)), blocks, seated)


def _roster(options: PanelOptions) -> Roster:
    roster = load_roster(options.get("analysts") or os.environ.get("BRIERBOOK_PANEL"))
    if (limit := options.get("concurrency")) is None:
        return roster
    if not (type(limit) is int and 1 <= limit <= 256):
        raise UsageError("The concurrency is from 1 to 256 calls at once.")
    return replace(roster, run=replace(roster.run, concurrency=limit))
