"""The scores of single forecasts."""

import numpy as np

from brierbook.model.book import Book, Kind
from brierbook.model.columns import Floats, Ints
from brierbook.scoring.runs import Runs, sum_by


def brier(*, probability: Floats, happened: Floats) -> Floats:
    """Return (p − o)², from 0 (best) to 1. Always saying 50% earns 0.25.

    >>> brier(probability=np.array([0.75, 0.5]), happened=np.array([1.0, 0.0])).tolist()
    [0.0625, 0.25]
    """
    return (probability - happened) ** 2


def log_loss(given: Floats, *, floor: float) -> Floats:
    """Return −ln max(p, floor), where p was given to what happened: from 0 (best) to −ln floor.

    >>> log_loss(np.array([0.5, 0.0]), floor=0.001).round(3).tolist()
    [0.693, 6.908]
    """
    return -np.log(np.maximum(given, floor))


class Judged:
    """Forecasts set against their outcomes. Each array has one value for each of `rows`.

    A choice forecast's Brier score is half its sum of squares over the options, so that it runs
    from 0 (best) to 1 and agrees with the yes/no score when there are two.
    """

    def __init__(self, book: Book, rows: Ints, question: Ints) -> None:
        probability = book.forecasts.probability.take(rows)
        outcome = book.questions.outcome.take(question)
        self.probability, self.outcome = probability, outcome
        self.binary = book.questions.kind.take(question) == Kind.BINARY
        self.score = brier(probability=probability, happened=outcome)
        """The Brier score."""
        self.given: Floats = (1 - outcome) + (2 * outcome - 1) * probability
        """The probability given to what happened."""
        self.lead: Floats = 2 * self.given - 1
        """By how much that exceeds the probability of the likeliest other outcome."""
        self.offered = np.full(len(rows), 2.0)
        """How many outcomes there were to choose from."""
        self.options = (np.empty(0, np.int64), np.empty(0), np.empty(0))
        """For every option of a choice forecast: the forecast, its probability and its outcome."""
        if not self.binary.all():
            self._judge_choices(book, rows, np.flatnonzero(~self.binary))

    def _judge_choices(self, book: Book, rows: Ints, choices: Ints) -> None:
        lists = book.forecasts.distribution.take(rows[choices])
        winner = self.outcome[choices].astype(np.int64)
        # A winner that was added after the forecast is read from the catch-all, which is last.
        winner = np.where(np.isnan(lists.values[lists.starts + winner]), lists.lengths - 1, winner)
        owner, place, probability = lists.flatten()
        offered = ~np.isnan(probability)
        owner, probability = owner[offered], probability[offered]
        happened = (place[offered] == winner[owner]).astype(np.float64)

        forecasts = Runs(owner)
        given = sum_by(owner, probability * happened, len(choices))
        rival = np.maximum.reduceat(probability * (1 - happened), forecasts.starts)
        self.score[choices] = forecasts.sum(brier(probability=probability, happened=happened)) / 2
        self.given[choices], self.lead[choices] = given, given - rival
        self.offered[choices] = forecasts.sizes
        self.options = (choices[owner], probability, happened)
