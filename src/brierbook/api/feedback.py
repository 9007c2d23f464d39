"""The methods of a `Ledger` by which a record improves the next forecast."""

from dataclasses import replace
from typing import Unpack

from brierbook.api.arguments import CountingOptions
from brierbook.api.reading import Reading, scope_of
from brierbook.api.session import QuestionName
from brierbook.arena import cohorts, forecasters
from brierbook.arena.panel import updates
from brierbook.model.attempts import Confidence
from brierbook.model.feedback import Weights
from brierbook.model.panel import ForecastHistory, Update


class Feedback(Reading):
    def weights(
        self,
        *,
        cohort: str | None = None,
        question: QuestionName | None = None,
        forecaster: str | None = None,
        position: int | None = None,
        witnessed: bool = False,
        **options: Unpack[CountingOptions],
    ) -> Weights:
        """Weigh each forecaster in each domain, by the questions resolved in the last 30 days.

        `cohort` keeps to one, such as "human". `question` adds its weighted consensus, and
        `forecaster` their calibration block.
        """
        from brierbook.reports import feedback

        with self._store.reading() as view:
            scope = cohorts.find(view, cohort).scope(forecasters.persons(view))
            scope = scope_of(scope, witnessed=witnessed)
            found = feedback.weights_of(self._job(view, options, position, scope), forecaster)
            if question is None:
                return found
            cut = self._cut(view, position, options.get("as_of"))
            asked = scope, self._find(view, question).position, found.weights
            consensus = feedback.consensus_in_ledger(self._gate(view), cut, *asked)
            return replace(found, consensus=consensus)

    def update(
        self,
        question: QuestionName,
        likelihood_ratio: float,
        *,
        trigger: str,
        confidence: Confidence = "high",
    ) -> Update:
        """Move one's standing forecast by Bayes' rule, within the day's cap.

        The ratio is how many times likelier the news is under yes than under no.
        """
        from brierbook.reports.panel import histories

        with self._recording() as writer:
            state = self._find(writer, question)
            at = updates.by_evidence(writer, state, likelihood_ratio, confidence, trigger)
            return histories.told(writer, writer.entry(at))

    def updates(self, question: QuestionName, *, forecaster: str | None = None) -> ForecastHistory:
        """Return the history of one's own forecast, or of another's, with why it moved."""
        from brierbook.reports.panel import histories

        with self._store.reading() as view:
            who = forecasters.find(view, forecaster) if forecaster else self._actor or 0
            return histories.of(self._gate(view), self._find(view, question).position, who)
