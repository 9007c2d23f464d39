"""What was believed about one question, and when."""

from dataclasses import dataclass

import numpy as np

from brierbook.model.book import Kind
from brierbook.model.columns import Floats, Ints
from brierbook.rules.rulebook import Method
from brierbook.scoring.crowds import FAN_LEVELS, readable
from brierbook.scoring.scorer import Scorer
from brierbook.scoring.timed.aggregates import all_consensuses
from brierbook.scoring.timed.timeline import Timeline, Timelines


@dataclass(frozen=True, slots=True)
class Steps:
    """Values that each held for a stretch of time. The times are NaN on an undated question."""

    start: Floats
    end: Floats
    forecasters: Ints
    values: Floats
    """A column for yes, for each option, or for each of `FAN_LEVELS`."""


class Story:
    """One question, resolved or not, without any consensus that is being scored."""

    def __init__(self, scorer: Scorer, question: int) -> None:
        selection, forecasts = scorer.stated, scorer.stated.book.forecasts
        self._scorer, self.question = scorer, question
        self.kind = Kind(scorer.book.questions.kind[question])
        mine = (forecasts.question == question) & (forecasts.forecaster.codes < scorer.people)
        counted = mine & selection.existing & ~selection.late
        self._timelines = Timelines(selection, counted, scorer.rulebook.timed)
        lives = self._timelines.lives
        self.timed = bool(lives.timed[question])
        self.stops_at = float(lives.stops[question])
        self.outcome = float(
            scorer.book.questions.outcome[question] if selection.resolved[question] else np.nan
        )
        self._seen_until = (
            min(self.stops_at, selection.now) if np.isnan(self.outcome) else self.stops_at
        )
        self._timeline: Timeline | None = next(iter(self._timelines.each(lambda t, _: t)), None)

    def consensus(self, method: Method = "recency", *, most: int | None = None) -> Steps | None:
        """Return the consensus over time, thinned to `most` steps, or `None` without a pool."""
        questions = self._scorer.book.questions
        if not questions.has_log_score[self.question]:
            return None
        for found in all_consensuses(self._timelines, method, self._scorer.rulebook, most=most):
            values = readable(questions, self.question, found.values)
            steps = self._steps(found.start, found.until, found.forecasters, values)
            return steps if len(steps.start) else None
        return None

    def probabilities(self, most: int) -> Steps | None:
        """Return every forecast of yes, unless there are more than `most`."""
        timeline = self._timeline
        if timeline is None or self.kind != Kind.BINARY or len(timeline) > most:
            return None
        said = self._scorer.book.forecasts.probability[timeline.rows]
        return self._steps(
            timeline.start, timeline.end, np.ones(len(said), np.int64), said[:, None]
        )

    def last_quantiles(self, most: int) -> dict[str, Floats]:
        """Return each one's last forecast at `FAN_LEVELS`, with NaN beyond what they stated."""
        if self._timeline is None or self.kind < Kind.NUMERIC:
            return {}
        book, last = self._scorer.book, self._timeline[self._timeline.answers().lasts[:most]]
        measured = self._scorer.measure(book, last.rows, last.question)
        return {
            name: np.interp(FAN_LEVELS, measured.levels[i], measured.quantiles[i], np.nan, np.nan)
            for i, name in enumerate(book.forecasts.forecaster.names.gather(last.forecaster))
        }

    def _steps(self, start: Floats, until: Floats, forecasters: Ints, values: Floats) -> Steps:
        if not self.timed:
            never = np.full(len(start), np.nan)
            return Steps(never, never, forecasters, values)
        end = np.maximum(np.minimum(until, self._seen_until), start)
        seen = start <= self._seen_until
        return Steps(start[seen], end[seen], forecasters[seen], values[seen])


def most_forecast(scorer: Scorer, each: int) -> list[int]:
    """Pick the most forecast of the scored questions that can be charted, numeric and not."""
    selection, questions = scorer.selection, scorer.book.questions
    forecasts = np.bincount(scorer.stated.book.forecasts.question, minlength=len(questions))
    ends = ~np.isnan(questions.life_ends_at)
    picked: list[int] = []
    for family in (
        ~questions.numeric & selection.dated & ends & (forecasts > 1),
        questions.numeric,
    ):
        among = np.flatnonzero(family & selection.scored & (forecasts > 0))
        picked += among[np.argsort(-forecasts[among], kind="stable")[:each]].tolist()
    return picked
