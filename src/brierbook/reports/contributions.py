"""The rows behind a Peer, Baseline or tournament standing, which add up to it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from brierbook.model.records import Person, Population
from brierbook.reports import sentences, standings
from brierbook.reports.ledger_jobs import LedgerJob
from brierbook.scoring.timed.boards import Summed, peer_divisor


@dataclass(frozen=True, slots=True, kw_only=True)
class Contribution:
    question: int
    title: str
    score: float
    coverage: float
    weight: float
    opted_out: bool
    counted: bool
    """False if it was opted out of a Peer average, or an entrant's from outside the pool."""
    points: float
    """What it adds to the sum: the weight times the score, if it is counted."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Reckoning:
    """A standing's `score` is `total` over `divisor`, and null if no question is counted."""

    forecaster: str
    population: Population
    board: Summed
    questions: int
    coverage: float
    """Of the counted questions, each times its weight."""
    total: float
    divisor: float
    score: float | None
    rules: str


class Contributions:
    """Everyone's rows on one board. It lets go of the book, so that it can be cached."""

    def __init__(self, job: LedgerJob, board: Summed) -> None:
        rulebook, found = job.scorer.rulebook, job.found
        self.board, self._rules = board, rulebook.boards
        self.title = standings.title(board, rulebook)
        self.meaning = standings.meaning(board, rulebook)
        self._footer = sentences.rules_line(rulebook, None, None, job.basis)
        self._timed, self._terms = (
            job.scorer.tournament.scores,
            job.scorer.tournament.sums.terms(board),
        )
        self._weight = found.book.questions.weight
        self._codes = {person.position: code for code, person in enumerate(found.people)}
        self._asked = [(s.position, found.wordings[s.position].title) for s in found.states]

    def of(self, person: Person) -> tuple[Reckoning, list[Contribution]]:
        """Return the sum and its rows, with the largest gain first."""
        rows = self._rows(person)
        counted = [row for row in rows if row.counted]
        total = _added([row.points for row in counted])
        coverage = _added([row.weight * row.coverage for row in counted])
        divisor = self._divisor(coverage, len(counted))
        reckoning = Reckoning(
            forecaster=person.name,
            population=person.population,
            board=self.board,
            questions=len(counted),
            coverage=coverage,
            total=total,
            divisor=divisor,
            score=(total / divisor if divisor else 0) if counted else None,
            rules=self._footer,
        )
        return reckoning, sorted(rows, key=lambda row: (not row.counted, -row.points, row.question))

    def _rows(self, person: Person) -> list[Contribution]:
        timed, terms, code = self._timed, self._terms, self._codes.get(person.position, -1)
        own = np.flatnonzero((timed.forecaster == code) & ~np.isnan(terms.score))
        rows = []
        for row, counted in zip(own.tolist(), terms.counted[own].tolist(), strict=True):
            position, title = self._asked[question := int(timed.question[row])]
            # Adding 0 turns -0.0 into 0.0.
            score, weight = float(terms.score[row]) + 0, float(self._weight[question])
            rows.append(
                Contribution(
                    question=position,
                    title=title,
                    score=score,
                    coverage=float(terms.coverage[row]),
                    weight=weight,
                    opted_out=bool(timed.opted_out[row]),
                    counted=counted,
                    points=weight * score if counted else 0.0,
                )
            )
        return rows

    def _divisor(self, coverage: float, questions: int) -> float:
        if self.board != "peer":
            return 1.0
        rules = self._rules
        return float(
            peer_divisor(coverage, questions, by_coverage=rules.coverage_weighting, rules=rules)
        )


def _added(numbers: Sequence[float]) -> float:
    """Add one by one, as a board does, so that even the rounding is the same."""
    return float(np.cumsum([0.0, *numbers])[-1])
