"""The closer look that a report takes at one forecaster, or at everyone together."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from brierbook.model.book import Kind
from brierbook.model.columns import Floats, Labels, take
from brierbook.model.figures import CalibrationBin, Cell
from brierbook.scoring.brier import Judged
from brierbook.scoring.calibration import calibration_bins, misfits
from brierbook.scoring.grouping import labels_for, split
from brierbook.scoring.history import History
from brierbook.scoring.intervals import bounded, mean_scores
from brierbook.scoring.runs import Runs, ratio, sum_by
from brierbook.scoring.scorecards import events_of
from brierbook.scoring.scorer import Scorer
from brierbook.scoring.weights import Weighed

_SURPRISES = 10
MOST_CELLS = 120


@dataclass(frozen=True, slots=True)
class Trend:
    """Cluster scores in the order in which they were decided."""

    when: Floats | None
    """`None` if some cluster has no date, and the order is then that of the input."""
    score: Floats
    even_odds: float

    @property
    def running_mean(self) -> Floats:
        return np.cumsum(self.score) / np.arange(1, len(self.score) + 1)


@dataclass(frozen=True, slots=True)
class Surprise:
    forecaster: str
    question: str
    outcome: str
    given: float
    brier: float


@dataclass(frozen=True, slots=True)
class Portrait:
    calibration: tuple[CalibrationBin, ...]
    misfits: tuple[CalibrationBin, ...]
    """The bins that are further off than chance explains, given how many are looked at."""
    trend: Trend
    surprises: tuple[Surprise, ...]
    cells: tuple[Cell, ...]
    """By domain and horizon, in the order to show them."""


class Portraits:
    """Where several forecasters are taken together, each cluster still counts once."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer, self._book = scorer, scorer.book
        forecasts = self._book.forecasts
        self._domain = Labels.repeat(None, len(forecasts))
        if "domain" in forecasts.attributes:
            self._domain = labels_for(scorer.selection, "domain", scorer.rulebook)
        self.horizon = labels_for(scorer.selection, "horizon", scorer.rulebook)

    def of(self, forecaster: int | None) -> Portrait:
        history = self._scorer.history
        everyone = slice(np.searchsorted(history.forecaster, self._scorer.people))
        history = history[everyone] if forecaster is None else history.of(forecaster)
        weighed = self._scorer.weigher.weigh(history, Judged)
        cluster = self._book.questions.cluster.take(history.question)
        weight = weighed.weight / sum_by(cluster, weighed.weight, 0).take(cluster)
        events = events_of(weighed, np.zeros(len(weight), np.int64), weight, 1)
        [bins] = calibration_bins(events, self._scorer.rulebook)
        return Portrait(
            calibration=bins,
            misfits=misfits(events, bins, self._scorer.rulebook),
            trend=self._trend(weighed, weight),
            surprises=self._surprises(weighed),
            cells=tuple(
                self._cell(history[places], *labels)
                for labels, places in islice(
                    split([self._domain, self.horizon], history.rows), MOST_CELLS
                )
            ),
        )

    def _cluster_scores(self, weighed: Weighed[Judged]) -> Floats:
        """Return each cluster's mean over forecasters, or NaN where nobody answered."""
        answers = weighed.answers
        cluster = self._book.questions.cluster.take(answers.question)
        total = sum_by(cluster, answers.weight * answers.score, 0)
        return ratio(total, sum_by(cluster, answers.weight, 0))

    def _trend(self, weighed: Weighed[Judged], weight: Floats) -> Trend:
        questions, history = self._book.questions, weighed.history
        scores = self._cluster_scores(weighed)
        dates = take(questions.stops_at, history.question)
        dates = np.where(np.isnan(dates), take(self._book.forecasts.made_at, history.rows), dates)
        when = np.full(len(scores), np.nan)
        np.fmax.at(when, questions.cluster.take(history.question), dates)
        when, scores = when[~np.isnan(scores)], scores[~np.isnan(scores)]
        even_odds = float(np.average((1 - 1 / weighed.judged.offered) / 2, weights=weight))
        if np.isnan(when).any() or when.min() == when.max():
            return Trend(None, scores, even_odds)
        order = np.argsort(when, kind="stable")
        return Trend(when[order], scores[order], even_odds)

    def _surprises(self, weighed: Weighed[Judged]) -> tuple[Surprise, ...]:
        """Find the worst counted forecast in each cluster, among those worse than even odds."""
        questions, history, judged = self._book.questions, weighed.history, weighed.judged
        wrong = np.flatnonzero((weighed.weight > 0) & (judged.given * judged.offered < 1))
        wrong = wrong[np.argsort(judged.given[wrong], kind="stable")]
        _, first = np.unique(questions.cluster[history.question[wrong]], return_index=True)
        return tuple(
            Surprise(
                forecaster=self._book.forecasts.forecaster.names[int(history.forecaster[row])],
                question=questions.name(int(history.question[row])),
                outcome=self._outcome(int(history.question[row])),
                given=float(judged.given[row]),
                brier=float(judged.score[row]),
            )
            for row in wrong[np.sort(first)[:_SURPRISES]]
        )

    def _outcome(self, question: int) -> str:
        questions = self._book.questions
        names = questions.options[question] if questions.kind[question] == Kind.CHOICE else None
        return (names or ("no", "yes"))[int(questions.outcome[question])]

    def _cell(self, history: History, domain: str | None, horizon: str | None) -> Cell:
        rulebook = self._scorer.rulebook
        scores = self._cluster_scores(self._scorer.weigher.weigh(history, Judged))
        scores = scores[~np.isnan(scores)]
        mean, low, high = mean_scores(scores, Runs(np.zeros(len(scores))), rulebook.intervals)[:, 0]
        enough = len(scores) >= rulebook.samples.minimum
        return Cell(domain, horizon, len(scores), bounded(mean, low, high, enough=enough))
