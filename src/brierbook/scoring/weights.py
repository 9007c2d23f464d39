"""Spread one unit of weight over each cluster that a forecaster answered."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np

from brierbook.model.book import Book, on_the_day
from brierbook.model.columns import Bools, Columnar, Floats, Ints
from brierbook.rules.rulebook import Rule, Rulebook
from brierbook.scoring.history import History
from brierbook.scoring.runs import Runs, ratio
from brierbook.scoring.selection import Selection


class Scored(Protocol):
    score: Floats


J = TypeVar("J", bound=Scored)


@dataclass(frozen=True, slots=True)
class Answers(Columnar):
    """One row for each forecaster and question, by forecaster and cluster."""

    forecaster: Ints
    question: Ints
    weight: Floats
    """The question's share of its cluster, among those that the forecaster answered."""
    score: Floats
    """The Brier score or, on a numeric question, WIS."""

    @classmethod
    def blank(cls, size: int) -> Answers:
        return cls(
            np.empty(size, np.int32), np.empty(size, np.int32), np.empty(size), np.empty(size)
        )


@dataclass(frozen=True, slots=True)
class Weighed(Generic[J]):
    """A history with the weight and the scores of each forecast."""

    history: History
    judged: J
    runs: Runs
    """Over `history`: one run for each answer."""
    share: Floats
    """Each forecast's share of its answer."""
    weight: Floats
    answers: Answers
    clusters: Runs
    """Over `answers`: one run for each forecaster and cluster."""
    coverage: Floats
    """Over `answers`: the share of the scheduled life with a forecast standing, or NaN."""

    def mean(self, values: Floats) -> Floats:
        """Turn a value for each forecast into one for each answer."""
        return self.runs.sum(self.share * values)


class Weigher:
    """Weighs forecasts under one rule."""

    def __init__(self, selection: Selection, rulebook: Rulebook) -> None:
        self.book = selection.book
        questions = self.book.questions
        self._rule = rulebook.forecasts.rule
        self._life = on_the_day(questions.closes_at) - selection.opens_at

        ends = ~np.isnan(questions.closes_at)
        if self._rule == "time":
            ends |= ~np.isnan(questions.known_at)
        self.by_time: Bools = (
            selection.dated & ends & selection.scored & (self._rule in ("auto", "time"))
        )
        """For each question: its forecasts are weighed by how long they stood."""

    @property
    def rule(self) -> Rule:
        """The rule to name in the output."""
        if self._rule in ("first", "mean"):
            return self._rule
        return "time" if self.by_time.any() else "last"

    def weigh(self, history: History, judge: Callable[[Book, Ints, Ints], J]) -> Weighed[J]:
        runs = Runs(history.forecaster, history.question)
        forecaster, question = history.forecaster[runs.starts], history.question[runs.starts]
        stood = runs.sum(history.stood)
        share = self._shares(history, runs, np.where(self.by_time.take(question), stood, 0))

        judged = judge(self.book, history.rows, history.question)
        clusters = Runs(forecaster, self.book.questions.cluster.take(question))
        weight = clusters.spread(1 / clusters.sizes)
        return Weighed(
            history=history,
            judged=judged,
            runs=runs,
            share=share,
            weight=share * runs.spread(weight),
            answers=Answers(forecaster, question, weight, runs.sum(share * judged.score)),
            clusters=clusters,
            coverage=ratio(stood, self._life.take(question)),
        )

    def _shares(self, history: History, runs: Runs, timed: Floats) -> Floats:
        """Return each forecast's share of its answer. `timed` is each answer's total time."""
        if self._rule == "mean" or runs.all_single:
            return runs.spread(1 / runs.sizes)
        share = np.zeros(len(history.rows))
        share[runs.starts if self._rule == "first" else runs.lasts] = 1
        if timed.any():
            total = runs.spread(timed)
            np.divide(history.stood, total, out=share, where=total > 0)
        return share
