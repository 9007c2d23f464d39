"""The log score of a forecast of any kind, at one moment."""

import numpy as np

from brierbook.model.book import Book
from brierbook.model.columns import Floats, Ints
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.brier import Judged
from brierbook.scoring.distributions import Axes


class LogScores:
    """Each array has one value for each of `rows`. Higher is better."""

    def __init__(self, book: Book, rows: Ints, question: Ints, rulebook: Rulebook) -> None:
        numeric = book.questions.numeric.take(question)
        given, flat = np.empty(len(rows)), np.empty(len(rows))
        floor = np.full(len(rows), rulebook.forecasts.log_floor)

        listed = np.flatnonzero(~numeric) if numeric.any() else slice(None)
        judged = Judged(book, rows[listed], question[listed])
        given[listed], flat[listed] = judged.given, 1 / judged.offered
        if numeric.any():
            axes = Axes.of(book.questions.ranges[question[numeric]])
            bucket = axes.bucket(book.questions.outcome[question[numeric]])
            given[numeric] = axes.mass(book.forecasts.distribution.take(rows[numeric]), bucket)
            flat[numeric] = axes.flat_mass(bucket, rulebook.numeric.tail_mass)
            floor[numeric] = rulebook.numeric.density_floor / axes.buckets

        self.floored = given < floor * (1 - 1e-9)
        self.log: Floats = np.log(np.maximum(given, floor))
        """The log of the probability given to what happened, after the floor."""
        self.points: Floats = np.where(numeric, 50.0, 100.0)
        """What a difference of 1 in `log` is worth in a Peer score."""
        log_flat = np.log(flat)
        self.baseline: Floats = (
            self.points * (self.log - log_flat) / np.where(numeric, 1, -log_flat)
        )
        """100 ln(pK) / ln K among K options, at most 100. On a range, 50 ln(p / the flat prior's
        p). Either way the flat prior scores 0."""
