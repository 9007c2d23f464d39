"""Boards: question scores added up for each forecaster, with an interval on every sum."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from brierbook.model.book import Book
from brierbook.model.columns import Bools, Floats, Ints, occurs
from brierbook.model.figures import Standing
from brierbook.rules.rulebook import Rulebook, TimedScore
from brierbook.scoring.intervals import bounded
from brierbook.scoring.runs import ratio, sum_by
from brierbook.scoring.timed.aggregates import RelativeScores
from brierbook.scoring.timed.awards import prize_shares, tied_ranks
from brierbook.scoring.timed.sweep import TimedScores

# e to any greater power would not fit in a float.
_LARGEST_EXPONENT = 700


@dataclass(frozen=True, slots=True)
class Entries:
    """What a board knows of each forecaster, by code, before they are put in order."""

    value: Floats
    low: Floats
    high: Floats
    n: Ints
    entered: Bools
    """False for those outside the pool, who are shown without a rank."""
    coverage: Floats | None = None
    take: Floats | None = None
    ranked_by: Floats | None = None
    """What sets the order, where `value` does not."""


class Sums:
    """Adds up one kind of score. A question's weight scales its score and its coverage."""

    def __init__(self, book: Book, timed: TimedScores, rulebook: Rulebook) -> None:
        self._book, self._timed, self._rulebook = book, timed, rulebook
        self._people = len(book.forecasts.forecaster.names)

    def baseline(self) -> Entries:
        """Σ Baseline. It grows with every question on which one beats a flat prior."""
        return self._summed(
            *self._column("spot_baseline" if self._rulebook.boards.spot else "baseline")
        )

    def peer(self, *, by_coverage: bool) -> Entries:
        """Σ Peer / max(30, Σ coverage), or the legacy Σ Peer / max(40, questions).

        0 is level with the others, and higher is better. The floor keeps a lucky few from the top.
        """
        rules = self._rulebook.boards
        score, coverage = self._column("spot_peer" if rules.spot else "peer")
        if rules.opt_out:
            score = np.where(self._timed.opted_out, np.nan, score)
        sums = self._summed(score, coverage)
        assert sums.coverage is not None
        floor, size = (
            (rules.coverage_floor, sums.coverage) if by_coverage else (rules.question_floor, sums.n)
        )
        below = np.maximum(floor, size)
        value, low, high = (ratio(figure, below) for figure in (sums.value, sums.low, sums.high))
        return replace(sums, value=value, low=low, high=high)

    def tournament(self) -> Entries:
        """Σ of the tournament's score. The take is its square, or 0 if it is negative."""
        sums = self._summed(*self._column(self._rulebook.tournament.score))
        return replace(sums, take=np.maximum(sums.value, 0) ** 2)

    def relative(self, scores: RelativeScores, all_weight: float) -> Entries:
        """T = Σ Relative. The take, which ranks, is e^T × the share of all coverage."""
        sums = self._summed(scores.relative, scores.weighted_coverage, miss=1)
        assert sums.coverage is not None
        growth = np.exp(np.minimum(sums.value, _LARGEST_EXPONENT))
        take = growth * ratio(sums.coverage, np.array(all_weight), 0)
        return replace(sums, take=take, ranked_by=take)

    def _column(self, name: TimedScore) -> tuple[Floats, Floats]:
        score: Floats = getattr(self._timed, name)
        return score, np.ones(len(score)) if name.startswith("spot") else self._timed.coverage

    def _summed(self, score: Floats, coverage: Floats, *, miss: float = 100) -> Entries:
        scored, people = np.flatnonzero(~np.isnan(score)), self._people
        who, question = self._timed.forecaster[scored], self._timed.question[scored]
        weight = self._book.questions.weight[question]
        score, coverage = weight * score[scored], weight * coverage[scored]
        total, covered = sum_by(who, score, people), sum_by(who, coverage, people)
        surplus = score - ratio(total, covered, 0)[who] * coverage
        reach = self._reach(who[weight > 0], question[weight > 0], surplus[weight > 0], miss)
        return Entries(
            value=total,
            low=total - reach,
            high=total + reach,
            n=np.bincount(who, minlength=people),
            entered=occurs(who, people, where=self._timed.in_pool[scored]),
            coverage=covered,
        )

    def _reach(self, who: Ints, question: Ints, surplus: Floats, miss: float) -> Floats:
        """Return how far each total might lie from its expectation on as many such questions."""
        cluster = self._book.questions.cluster
        if (cluster != np.arange(len(cluster))).any():
            pairs, which = np.unique(
                who * np.int64(len(cluster)) + cluster[question], return_inverse=True
            )
            who, surplus = pairs // len(cluster), sum_by(which, surplus, len(pairs))
        n = np.bincount(who, minlength=self._people)
        # Log scores have a long tail, so everyone is lent a quarter of a large miss.
        squares = sum_by(who, surplus**2, self._people) * ratio(n.astype(np.float64), n - 1)
        squares += np.max(surplus**2, initial=miss**2) / 4
        t = scipy.special.stdtrit(np.maximum(n - 1, 1), 1 - self._rulebook.intervals.tail)
        return np.where(n >= self._rulebook.samples.minimum, t * np.sqrt(squares), np.nan)


def standings(entries: Entries, names: list[str], rulebook: Rulebook) -> list[Standing]:
    """Put a board in order, with ranks and prizes for those who entered."""
    key = entries.value if entries.ranked_by is None else entries.ranked_by
    order = sorted(np.flatnonzero(entries.n).tolist(), key=lambda c: (-key[c], names[c]))
    entrants = [code for code in order if entries.entered[code]]
    rank = tied_ranks(key[entrants])
    places = dict(zip(entrants, rank.tolist(), strict=True))
    shares = {}
    if entries.take is not None:
        paid = prize_shares(entries.take[entrants], rank, rulebook.tournament)
        shares = dict(zip(entrants, paid.tolist(), strict=True))
    pool = rulebook.tournament.prize_pool
    return [
        Standing(
            name=names[code],
            rank=places.get(code),
            score=bounded(entries.value[code], entries.low[code], entries.high[code]),
            n=int(entries.n[code]),
            coverage=None if entries.coverage is None else float(entries.coverage[code]),
            take=None if entries.take is None else float(entries.take[code]),
            prize_share=shares.get(code),
            prize=shares[code] * pool if pool and code in shares else None,
        )
        for code in order
    ]
