"""The `Resolver` object: outcomes from public data, and reference prices from markets."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Unpack

from brierbook.api.arguments import check_keywords
from brierbook.api.models import ModelOptions, models
from brierbook.api.session import Branch, QuestionName
from brierbook.arena import states
from brierbook.arena.catalogue import gate_for
from brierbook.arena.cuts import Cut
from brierbook.arena.founding import recording, settings_of
from brierbook.arena.resolver import attempts, conclusions, metrics, policies, prices, terms
from brierbook.arena.states import State
from brierbook.arena.wording import wordings
from brierbook.errors import BrierbookError, UsageError
from brierbook.gate.gate import SEES_ALL
from brierbook.ledger.view import View
from brierbook.model.attempts import (
    Attempt,
    Conclusion,
    Priced,
    ResolutionMetrics,
    ResolverRun,
    StandingPolicy,
)
from brierbook.model.criteria import Criterion, Market
from brierbook.model.instants import moment
from brierbook.model.records import Question
from brierbook.resolver import inquiry
from brierbook.resolver.cases import Case
from brierbook.services.public import markets
from brierbook.services.public.outside import Outside


class Resolver(Branch):
    def run(
        self,
        *,
        dry_run: bool = False,
        progress: Callable[[str], object] | None = None,
        **options: Unpack[ModelOptions],
    ) -> ResolverRun:
        """Try each criterion that is due, and read each open question's market.

        Every attempt is logged as soon as it is made. A service that fails stops no other.
        """
        check_keywords(options, ModelOptions)
        outside, tell = Outside(), progress or (lambda _: None)
        with self._store.reading() as view:
            cut = Cut.of(view)
            hooked, waiting = terms.of_questions(view, cut), attempts.waiting(view)
            undecided = [s for s in states.states(view, cut, hooked) if not s.decided]
            cases = dict(_cases(view, undecided, hooked))
            now, worded = view.now, wordings(view, cut, hooked)
        due = {at: c for at, c in cases.items() if at not in waiting and inquiry.is_due(*c)}
        made: list[Attempt] = []
        with models(options) as model:
            for at, conclusion in inquiry.conclusions(due, outside, model):
                made.append(self._log(at, due[at][0], conclusion, dry_run=dry_run))
                tell(f"Tried {len(made):,} of {len(due):,}")
        tell("Reading prices")
        quote = markets.quoting(outside, now)
        priced = [
            self._price(state.position, worded[state.position].slug, market, quote, dry_run)
            for state in undecided
            if (market := hooked[state.position].market) and state.status(now) == "open"
        ]
        return ResolverRun(
            dry_run=dry_run,
            attempts=made,
            prices=priced,
            not_due=len(cases.keys() - waiting) - len(due),
            waiting=len(cases.keys() & waiting),
            calls=model.budget.calls,
            tokens=model.budget.tokens,
        )

    def set(
        self,
        question: QuestionName,
        *,
        criterion: str | None = None,
        market: str | None = None,
        crisis: bool = False,
    ) -> Question:
        """Give a question a criterion before it opens, or at any time a market or a crisis mark."""
        if not (criterion or market or crisis):
            raise UsageError("Give a --criterion or a --market, or mark it as a --crisis.")
        with self._recording() as writer:
            state = self._find(writer, question)
            terms.change(writer, state, criterion, market, crisis)
            return self._question(writer, state.position)

    def auto(self, *, on: bool) -> StandingPolicy | None:
        """Switch automatic approval on, in one's own name, or off. Either is logged."""
        with self._recording() as writer:
            policies.switch(writer, on=on)
            return metrics.standing_policy(writer)

    def attempts(self, question: QuestionName | None = None, *, most: int = 50) -> list[Attempt]:
        """Return the latest attempts with their evidence, the newest first."""
        with self._store.reading() as view:
            gate = self._gate(view)
            at = None if question is None else self._find(view, question).position
            return attempts.read(gate, attempts.latest(gate, most=most, question=at))

    def status(self) -> ResolutionMetrics:
        """Tell how the ledger's questions came to be resolved."""
        with self._store.reading() as view:
            return metrics.metrics(self._gate(view))

    def _log(
        self, at: int, criterion: Criterion, conclusion: Conclusion, *, dry_run: bool
    ) -> Attempt:
        with recording(self._store, None, dry_run=dry_run) as writer:
            position = conclusions.log(writer, at, criterion.service, conclusion)
            [attempt] = attempts.read(gate_for(writer, SEES_ALL), [position])
        return replace(attempt, position=None, proposal=None) if dry_run else attempt

    def _price(
        self, at: int, slug: str, market: Market, quote: markets.Quoting, dry_run: bool
    ) -> Priced:
        told = Priced(question=slug, market=str(market), probability=None, note="")
        try:
            if (price := quote(market)).is_settled:
                return replace(told, note="The market has settled, so its price is no forecast.")
            with recording(self._store, None, dry_run=dry_run) as writer:
                is_new = prices.record(writer, at, market, price.chance, price.link)
        except BrierbookError as error:
            return replace(told, note=str(error), failed=True)
        return replace(told, probability=price.chance, note="" if is_new else "It is unchanged.")


def _cases(
    view: View, undecided: list[State], hooked: Mapping[int, terms.Terms]
) -> Iterator[tuple[int, tuple[Criterion, Case]]]:
    """This is all that the resolver learns of a question."""
    zone, worded = settings_of(view).zone, wordings(view, Cut.of(view), hooked)
    for state in undecided:
        wording, status = worded[state.position], state.status(view.now)
        if (criterion := hooked[state.position].criterion) and status != "upcoming":
            assert state.opens_at is not None
            assert state.closes_at is not None
            case = Case(
                title=wording.title,
                criteria=wording.texts.get("criteria", ""),
                opened_on=moment(state.opens_at, zone).date(),
                closes_on=moment(state.closes_at, zone).date(),
                is_closed=status == "overdue",
                is_reworded=wording.reworded or wording.lost_its_terms,
                now=moment(view.now),
            )
            yield state.position, (criterion, case)
