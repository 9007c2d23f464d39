"""Boards: question scores added up for each forecaster, with an interval on every sum."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np
import scipy

from brierbook.model.book import Book
from brierbook.model.columns import Bools, Floats, Ints, occurs
from brierbook.model.figures import Standing
from brierbook.rules.rulebook import BoardRules, Rulebook
from brierbook.scoring.intervals import bounded
from brierbook.scoring.runs import ratio, sum_by
from brierbook.scoring.timed.aggregates import RelativeScores
from brierbook.scoring.timed.awards import prize_shares, tied_ranks
from brierbook.scoring.timed.sweep import TimedScores

Summed: TypeAlias = Literal["peer", "baseline", "tournament"]

# e to any greater power would not fit in a float.
_LARGEST_EXPONENT = 700
# A total below this is rounding error, and earns no prize.
_ROUNDING = 1e-8
# Stands for the logarithm of 0.
_NO_TAKE = -1e300
# The least that counts as a large miss. Peers share a surprise, so only Baseline feels it in full.
_LARGE_MISS = {"baseline": 400.0, "peer": 100.0, "relative": 1.0}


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
    log_take: Floats | None = None
    """Sets the order and the prizes in place of `value`, where takes may not fit in a float."""


@dataclass(frozen=True, slots=True)
class Terms:
    """What a board adds up. The first three have a value for each row of the timed scores."""

    score: Floats
    coverage: Floats
    counted: Bools
    entered: Bools
    """For each forecaster."""
    large_miss: float


def peer_divisor(
    coverage: Floats | float, n: Ints | int, *, by_coverage: bool, rules: BoardRules
) -> Floats:
    floor, size = (rules.coverage_floor, coverage) if by_coverage else (rules.question_floor, n)
    return np.maximum(float(floor), size)


class Sums:
    """Adds up one kind of score. A question's weight scales its score and its coverage."""

    def __init__(self, book: Book, timed: TimedScores, rulebook: Rulebook) -> None:
        self._book, self._timed, self._rulebook = book, timed, rulebook
        self._people = len(book.forecasts.forecaster.names)

    def baseline(self) -> Entries:
        """Σ Baseline. Unbounded, with 0 for a flat prior; higher is better."""
        return self._summed(self.terms("baseline"))

    def peer(self, *, by_coverage: bool) -> Entries:
        """Σ Peer / max(30, Σ coverage), or the legacy Σ Peer / max(40, questions).

        0 is level with the others, and higher is better. The floor keeps a lucky few from the top.
        """
        sums, rules = self._summed(self.terms("peer")), self._rulebook.boards
        assert sums.coverage is not None
        below = peer_divisor(sums.coverage, sums.n, by_coverage=by_coverage, rules=rules)
        low, high = ratio(sums.low, below), ratio(sums.high, below)
        return replace(sums, value=ratio(sums.value, below, 0), low=low, high=high)

    def tournament(self) -> Entries:
        """Σ of the tournament's score, unbounded and higher is better. The take is max(Σ, 0)²."""
        sums = self._summed(self.terms("tournament"))
        return replace(sums, take=np.where(sums.value > _ROUNDING, sums.value, 0) ** 2)

    def relative(self, scores: RelativeScores, all_weight: float) -> Entries:
        """T = Σ Relative. The take, e^T × the share of all coverage, is from 0 up and ranks."""
        sums = self._summed(self._terms("relative", scores.relative, scores.relative_coverage))
        assert sums.coverage is not None
        share = ratio(sums.coverage, np.array(all_weight), 0)
        log_take = sums.value + np.log(share, out=np.full(len(share), _NO_TAKE), where=share > 0)
        return replace(
            sums, take=np.exp(np.minimum(log_take, _LARGEST_EXPONENT)), log_take=log_take
        )

    def terms(self, board: Summed) -> Terms:
        rules = self._rulebook.boards
        name = f"spot_{board}" if rules.spot else str(board)
        name = self._rulebook.tournament.score if board == "tournament" else name
        score: Floats = getattr(self._timed, name)
        coverage = np.ones(len(score)) if name.startswith("spot") else self._timed.coverage
        may_opt_out = board == "peer" and rules.opt_out
        return self._terms(name.removeprefix("spot_"), score, coverage, may_opt_out=may_opt_out)

    def _terms(
        self, kind: str, score: Floats, coverage: Floats, *, may_opt_out: bool = False
    ) -> Terms:
        timed = self._timed
        stands = ~np.isnan(score) & ~(timed.opted_out & may_opt_out)
        entered = occurs(timed.forecaster, self._people, where=timed.in_pool & stands)
        # What an entrant forecast from outside the pool earns them nothing.
        counted = stands & (timed.in_pool | ~entered[timed.forecaster])
        return Terms(score, coverage, counted, entered, _LARGE_MISS[kind])

    def _summed(self, terms: Terms) -> Entries:
        people, entered, scored = self._people, terms.entered, np.flatnonzero(terms.counted)
        who, question = self._timed.forecaster[scored], self._timed.question[scored]
        weight = self._book.questions.weight[question]
        score, coverage = weight * terms.score[scored], weight * terms.coverage[scored]
        total, covered = sum_by(who, score, people), sum_by(who, coverage, people)
        surplus = score - ratio(total, covered, 0)[who] * coverage
        counts = weight > 0
        miss = terms.large_miss * (
            float(np.median(weight[counts & entered[who]])) if (counts & entered[who]).any() else 1
        )
        reach = self._reach(who[counts], question[counts], surplus[counts], entered, miss)
        return Entries(
            value=total,
            low=total - reach,
            high=total + reach,
            n=np.bincount(who, minlength=people),
            entered=entered,
            coverage=covered,
        )

    def _reach(
        self, who: Ints, question: Ints, surplus: Floats, entered: Bools, miss: float
    ) -> Floats:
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
        squares += np.max(surplus[entered[who]] ** 2, initial=miss**2) / 4
        t = scipy.special.stdtrit(np.maximum(n - 1, 1), 1 - self._rulebook.intervals.tail)
        return np.where(n >= self._rulebook.samples.minimum, t * np.sqrt(squares), np.nan)


def standings(
    entries: Entries, names: list[str], people: int, rulebook: Rulebook
) -> list[Standing]:
    """Put a board in order, with ranks and prizes for those who entered.

    Codes from `people` up are those of a consensus.
    """
    key = entries.value if entries.log_take is None else entries.log_take
    order = sorted(np.flatnonzero(entries.n).tolist(), key=lambda c: (-key[c], names[c]))
    entrants = [code for code in order if entries.entered[code]]
    rank = tied_ranks(key[entrants])
    places = dict(zip(entrants, rank.tolist(), strict=True))
    shares = {}
    if entries.take is not None:
        takes = entries.take[entrants]
        if entries.log_take is not None and takes.size:
            takes = np.exp(key[entrants] - key[entrants[0]]) * (key[entrants] > _NO_TAKE)
        paid = prize_shares(takes, rank, rulebook.tournament)
        shares = dict(zip(entrants, paid.tolist(), strict=True))
    pool = rulebook.tournament.prize_pool
    return [
        Standing(
            name=names[code],
            consensus=code >= people,
            rank=places.get(code),
            score=bounded(entries.value[code], entries.low[code], entries.high[code]),
            questions=int(entries.n[code]),
            coverage=None if entries.coverage is None else float(entries.coverage[code]),
            take=None if entries.take is None else float(entries.take[code]),
            prize_share=shares.get(code),
            prize=shares[code] * pool if pool and code in shares else None,
        )
        for code in order
    ]
