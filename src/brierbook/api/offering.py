"""The methods of a `Member` by which a program forecasts. They read little, and so are quick."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from brierbook.api.recording import Recording
from brierbook.api.session import QuestionName
from brierbook.arena import agents, backtests, forecasters, forecasts
from brierbook.arena.answers import Said
from brierbook.arena.states import State, wording_of
from brierbook.errors import BrierbookError, UsageError, about
from brierbook.ledger.view import View
from brierbook.model.instants import moment
from brierbook.model.messages import Accepted, Information
from brierbook.model.records import QuestionType
from brierbook.model.wording import listing

Form: TypeAlias = Literal["probability", "probabilities", "quantiles", "cdf"]

_FORMS: dict[QuestionType, tuple[Form, ...]] = {
    "binary": ("probability",),
    "choice": ("probabilities",),
}


@dataclass(frozen=True, slots=True)
class Offer:
    """A forecast, under the field that a book would have it in."""

    form: Form
    said: Said
    reasoning: str | None = None
    assisted: bool = False
    opt_out: bool = False


class Offering(Recording):
    def offer(self, question: QuestionName, offer: Offer, *, if_new: bool = False) -> Accepted:
        """Make or revise a forecast. `if_new` adds nothing where just the same one stands."""
        with self._recording() as writer:
            state, who = self._find(writer, question), self._whose(writer, None)
            forecasts.require_open(writer, state, self._zone(writer))
            value = self._offered(writer, state, offer)
            draft = forecasts.draft(writer, state, who, value, reasoning=offer.reasoning)
            same = forecasts.repeated(writer, draft) if if_new else None
            position, at = (same.position, same.recorded_at) if same else (writer.add(draft), None)
            return self._accepted(writer, state, position, draft.value["information"], at)

    def backtest(self, question: QuestionName, offer: Offer) -> Accepted:
        with self._recording() as writer:
            state = self._find(writer, question)
            value = self._offered(writer, state, offer)
            position = backtests.backtest(writer, state, value, offer.reasoning)
            return self._accepted(writer, state, position, None, None)

    def _offered(self, view: View, state: State, offer: Offer) -> dict[str, Any]:
        if offer.form not in (forms := _FORMS.get(state.type, ("quantiles", "cdf"))):
            with about(offer.form):
                raise UsageError(f"A {state.type} question takes {listing(forms, last='or')}.")
        try:
            signs = {"assisted": offer.assisted, "opted_out": offer.opt_out}
            return self._value(view, state, offer.said, **signs)
        except BrierbookError as error:
            error.field = offer.form
            raise

    def _accepted(
        self, view: View, state: State, position: int, seen: Information | None, earlier: int | None
    ) -> Accepted:
        person = forecasters.person(view, self._actor or 0)
        version = agents.present(view, person.position)
        return Accepted(
            position=position,
            question=wording_of(view, state.position).slug,
            forecaster=person.name,
            population=person.population,
            version=version.number if version else None,
            made_at=moment(earlier or view.now),
            information=seen,
            is_new=earlier is None,
        )
