"""Separate forecasters' skill from questions' difficulty, by a two-way least-squares fit."""

import numpy as np
import scipy

from brierbook.model.columns import Floats
from brierbook.model.parallel import stretches
from brierbook.scoring.ranks import leagues
from brierbook.scoring.runs import Runs, map_blocks, ratio, sum_by
from brierbook.scoring.weights import Answers

# Stands in for a penalty of 0, under which only differences between forecasters are determined.
_ALMOST_NONE = 1e-9
# The most forecasters, and pairs of answers to one question, for which `bottlenecks` is computed.
_MOST_FORECASTERS, _MOST_PAIRS = 1_000, 20_000_000


class Fit:
    """Minimises Σ w (b − difficulty[question] − effect[forecaster])² + penalty × Σ effect².

    Forecasters are numbered by their runs in `answers`. Eliminating the difficulties leaves one
    sparse equation for each forecaster, which conjugate gradients solve in a few dozen steps.
    """

    def __init__(self, answers: Answers, questions: int) -> None:
        self.people = Runs(answers.forecaster)
        edges = np.append(self.people.starts, len(answers)).astype(np.int32)
        shape = (len(self.people), questions)
        self._weights = scipy.sparse.csr_array(
            (answers.weight, answers.question, edges), shape=shape
        )

        self.question_weight: Floats = np.asarray(np.ones(len(self.people)) @ self._weights)
        self.question_total = np.zeros(questions)
        for part in map(answers.__getitem__, stretches(len(answers))):
            np.add.at(self.question_total, part.question, part.weight * part.score)
        self.mean = float(self.question_total.sum() / self.question_weight.sum())
        self._per_weight = ratio(1, self.question_weight, 0)
        question_mean = self.question_total * self._per_weight

        def sums(block: slice) -> list[Floats]:
            part = answers[block]
            people = Runs(part.forecaster)
            return [
                people.sum(part.weight),
                people.sum(part.weight * (part.score - question_mean.take(part.question))),
                people.sum(part.weight**2 * self._per_weight.take(part.question)),
            ]

        self.clusters, self._surplus, own = np.hstack(map_blocks(answers.forecaster, sums))
        self.information: Floats = np.maximum(self.clusters - own, 0)
        """Each forecaster's weight, less the part spent on learning the difficulties."""
        self.league = leagues(answers, questions)[answers.forecaster[self.people.starts]]

    def effects(self, penalty: float) -> Floats:
        """Return each forecaster's effect. They sum to 0 in each league; lower is better."""
        penalty = max(penalty, _ALMOST_NONE)
        size = len(self.people)

        def apply(effect: Floats) -> Floats:
            shared = self._weights @ ((effect @ self._weights) * self._per_weight)
            return np.asarray((self.clusters + penalty) * effect - shared)

        system = scipy.sparse.linalg.LinearOperator((size, size), apply, dtype=np.float64)
        # A floor under the diagonal keeps rounding noise in a lone forecaster from being blown up.
        jacobi = scipy.sparse.diags_array(1 / np.maximum(self.information + penalty, 0.01))
        effect, _ = scipy.sparse.linalg.cg(system, self._surplus, M=jacobi, rtol=1e-10, atol=1e-13)
        return self.centred(np.asarray(effect), np.ones(size))

    def difficulties(self, effect: Floats) -> Floats:
        return np.asarray((self.question_total - effect @ self._weights) * self._per_weight)

    def centred(self, effect: Floats, weight: Floats) -> Floats:
        """Shift the effects so that their weighted mean is 0 in each league."""
        return effect - self.league_sums(effect * weight) / self.league_sums(weight)

    def league_sums(self, values: Floats) -> Floats:
        """Return, for each forecaster, the sum of `values` over their league."""
        return sum_by(self.league, values, 0)[self.league]

    def bottlenecks(self) -> Floats:
        """Return each effect's variance, for unit noise, where few questions join a league.

        This is the diagonal of the fit's inverse, which takes a dense solve. A field that is too
        large for one is taken to be well joined, and gets zeros.
        """
        size = len(self.people)
        if size > _MOST_FORECASTERS or (self.question_weight**2).sum() > _MOST_PAIRS:
            return np.zeros(size)
        overlap = self._weights @ scipy.sparse.diags_array(self._per_weight) @ self._weights.T
        together = self.league[:, None] == self.league
        inverse = np.linalg.inv(np.diag(self.clusters) - overlap.toarray() + together)
        centring = np.eye(size) - together * (self.clusters / self.league_sums(self.clusters))
        return np.asarray(((centring @ inverse) * centring).sum(axis=1))
