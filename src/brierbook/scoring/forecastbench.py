"""ForecastBench's difficulty-adjusted Brier score, and its Brier Index."""

import numpy as np

from brierbook.errors import TooLargeError
from brierbook.model.book import Book
from brierbook.model.columns import Floats, Ints
from brierbook.model.figures import Estimate, Rank
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.grouping import of_questions
from brierbook.scoring.intervals import bounded, mulberry32
from brierbook.scoring.ranks import Field, leagues, ranks
from brierbook.scoring.runs import ratio
from brierbook.scoring.weights import Answers

# Each resample takes a dense solve.
_MOST_FORECASTERS, _MOST_CELLS = 1_000, 50_000_000
# Settles the constant that the fit leaves free, which the shift then removes.
_RIDGE = 1e-8


def forecastbench_scores(
    answers: Answers, book: Book, rulebook: Rulebook
) -> dict[int, tuple[Estimate, Rank | None]]:
    """Return each forecaster's adjusted Brier score and rank, by their code.

    For each kind of question, fit Brier = a[forecaster] + d[question] by unweighted least squares.
    The score is mean(Brier − d) + mean(d), so that always saying 0.5 gets 0.25, and the kinds are
    averaged whatever their sizes. It is on the Brier scale, and lower is better. The interval is a
    percentile bootstrap that redraws the questions within each round and domain, and fits again.
    """
    codes, who = np.unique(answers.forecaster, return_inverse=True)
    if len(codes) > _MOST_FORECASTERS or len(codes) * len(book.questions) > _MOST_CELLS:
        raise TooLargeError(
            f"ForecastBench's ranking takes up to {_MOST_FORECASTERS:,} forecasters, and "
            f"{_MOST_CELLS:,} pairs of forecaster and question. Use the default rulebook."
        )
    kind = of_questions(book, rulebook.ranking.kinds)[answers.question]
    fits = [
        _Fit(answers[rows], who[rows], len(codes), len(book.questions))
        for rows in (np.flatnonzero(kind == each) for each in np.unique(kind))
    ]
    kinds_answered = sum(fit.present for fit in fits)

    def overall(times: Floats) -> Floats:
        return np.asarray(sum(fit.scores(times) for fit in fits) / kinds_answered)

    rules, size = rulebook.intervals, len(book.questions)
    strata = _Strata(book, np.unique(answers.question), rulebook)
    value = overall(np.ones(size))
    again = np.array([overall(strata.draw(n, rules.seed)) for n in range(rules.resamples)])
    low, high = np.quantile(again, [rules.tail, 1 - rules.tail], axis=0)

    n, league = np.bincount(who).astype(np.float64), leagues(answers, size)[codes]
    # What all of a league's scores share, such as a draw of hard questions, moves no rank.
    together = (league[:, None] == league) / np.bincount(league)[league]
    error = ratio((again - again @ together).std(axis=0), np.sqrt(1 - together.diagonal()), 0)
    ranked = ranks(Field(league, n, value, value, error, np.fmax(n - 1, 1)), rulebook)
    low, high, enough = np.fmin(low, value), np.fmax(high, value), n >= rulebook.samples.minimum
    return {
        int(code): (bounded(value[i], low[i], high[i], enough=enough[i]), ranked.get(i))
        for i, code in enumerate(codes)
    }


def brier_index(adjusted: Estimate) -> Estimate:
    """Return 100 × (1 − √adjusted): 100 is perfect, 50 is even odds, and higher is better.

    An adjusted score can fall below 0, which counts as 0.

    >>> brier_index(Estimate(0.25, -0.01, 1.0))
    Estimate(value=50.0, low=0.0, high=100.0)
    """

    def index(score: float) -> float:
        return float(100 * (1 - np.sqrt(max(score, 0))))

    if adjusted.low is None or adjusted.high is None:
        return Estimate(index(adjusted.value), None, None)
    return Estimate(index(adjusted.value), index(adjusted.high), index(adjusted.low))


class _Fit:
    """One kind of question, ready to be fitted with each question counted any number of times."""

    def __init__(self, answers: Answers, who: Ints, people: int, questions: int) -> None:
        self._asked, column = np.unique(answers.question, return_inverse=True)
        answered, brier = np.zeros((2, people, len(self._asked)))
        answered[who, column], brier[who, column] = 1, answers.score
        self.present = answered.any(axis=1)
        self._mean = brier.sum(axis=0) / answered.sum(axis=0)
        self._surplus = brier - answered * self._mean
        # Questions with the same forecasters, as in one round, enter the equations together.
        self._panels, self._panel = np.unique(answered, axis=1, return_inverse=True)
        self._shares = self._panels / self._panels.sum(axis=0)
        league = np.full(people, -1)
        league[who] = leagues(answers, questions)[answers.forecaster]
        self._in_league = league[:, None] == league[self._panels.argmax(axis=0)]

    def scores(self, times: Floats) -> Floats:
        """Return each forecaster's score, or 0 for one who answered nothing of this kind."""
        times = times[self._asked]
        weight = np.bincount(self._panel, times)
        system = np.diag(self._panels @ weight + _RIDGE) - (self._panels * weight) @ self._shares.T
        effect = np.linalg.solve(system, self._surplus @ times)
        difficulty = np.bincount(self._panel, times * self._mean) - weight * (effect @ self._shares)
        shift = ratio(self._in_league @ difficulty, self._in_league @ weight, 0)
        return np.asarray((effect + shift) * self.present)


class _Strata:
    """The questions of each round, kind and domain, which a resample keeps at their number."""

    def __init__(self, book: Book, asked: Ints, rulebook: Rulebook) -> None:
        names = (rulebook.missing.within, rulebook.ranking.kinds, "domain")
        labels = np.array([of_questions(book, name)[asked] for name in names])
        _, stratum, sizes = np.unique(labels, axis=1, return_inverse=True, return_counts=True)
        self._members = asked[np.argsort(stratum, kind="stable")]
        self._start = np.repeat(np.cumsum(sizes) - sizes, sizes)
        self._size = np.repeat(sizes, sizes)
        self._questions = len(book.questions)

    def draw(self, resample: int, seed: int) -> Floats:
        """Return how often each question was drawn."""
        count = len(self._members)
        random = mulberry32(seed, resample * count, (resample + 1) * count).astype(np.int64)
        drawn = self._members[self._start + (random * self._size >> 32)]
        return np.bincount(drawn, minlength=self._questions).astype(np.float64)
