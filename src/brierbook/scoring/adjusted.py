"""Brier scores adjusted for which questions were answered, with their uncertainty."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from brierbook.model.columns import Floats, Ints
from brierbook.model.figures import Estimate, Rank
from brierbook.model.parallel import in_parallel
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.difficulty import Fit
from brierbook.scoring.intervals import bounded
from brierbook.scoring.ranks import Field, ranks
from brierbook.scoring.runs import Runs, map_blocks, ratio, sum_by
from brierbook.scoring.weights import Answers

_NEGLIGIBLE = 1e-9
# The residual when one of two forecasters is sure and wrong, and the other is right.
_LARGE_MISS = 0.5


@dataclass(frozen=True, slots=True)
class _Noise:
    """The sampling noise of each forecaster's unpenalised effect."""

    of_score: Floats
    """The standard error of the mean score plus the effect."""
    of_gap: Floats
    """The forecaster's part in the standard error of a gap between two effects."""
    freedom: Floats


def adjusted_scores(
    answers: Answers, cluster: Ints, rulebook: Rulebook
) -> dict[int, tuple[Estimate, Rank | None]]:
    """Return each forecaster's adjusted Brier score and rank, by their code.

    adjusted = the weighted mean of all scores + the forecaster's penalised effect. It is on the
    Brier scale, and lower is better. The penalty biases it toward the mean, so its interval and
    the rank range are built around the unpenalised effect and widened to hold the value.
    """
    if len(answers) < len(cluster):
        # A small group should not pay for every question in the book.
        asked, question = np.unique(answers.question, return_inverse=True)
        answers = replace(answers, question=question)
        cluster = np.unique(cluster[asked], return_inverse=True)[1]
    fit = Fit(answers, len(cluster))
    penalised, free = in_parallel(fit.effects, [rulebook.ranking.penalty, 0])
    value, effect = fit.mean + penalised, fit.centred(free, fit.clusters)
    noise = _noise(fit, effect, answers, cluster)

    reach = scipy.special.stdtrit(noise.freedom, 1 - rulebook.intervals.tail) * noise.of_score
    low = np.minimum(fit.mean + effect - reach, value)
    high = np.maximum(fit.mean + effect + reach, value)
    # The additive fit can stray outside the Brier scale, and then the scale bounds nothing.
    low, high = np.where((value >= 0) & (value <= 1), np.clip([low, high], 0, 1), [low, high])

    ranked = ranks(
        Field(fit.league, fit.clusters, value, effect, noise.of_gap, noise.freedom), rulebook
    )
    return {
        int(code): (bounded(value[i], low[i], high[i], enough=i in ranked), ranked.get(i))
        for i, code in enumerate(answers.forecaster[fit.people.starts])
    }


def _noise(fit: Fit, effect: Floats, answers: Answers, cluster: Ints) -> _Noise:
    """Estimate variances from the residuals, summed by cluster (a sandwich estimator)."""
    difficulty = fit.difficulties(effect)
    cluster_weight = sum_by(cluster, fit.question_weight, 0)
    # Each cluster's pull on the overall mean, which every adjusted score shares.
    pull = (sum_by(cluster, fit.question_total, 0) - fit.mean * cluster_weight) / fit.clusters.sum()
    by_code = np.zeros(answers.forecaster[-1] + 1)
    by_code[answers.forecaster[fit.people.starts]] = effect
    # Someone who alone answered a question holds all of its weight.
    alone = fit.question_weight * (1 - _NEGLIGIBLE)

    def moments(block: slice) -> Floats:
        part = answers[block]
        residual = part.score - difficulty.take(part.question) - by_code.take(part.forecaster)
        shared, in_cluster = part.weight < alone.take(part.question), cluster.take(part.question)
        runs = Runs(part.forecaster, in_cluster)
        errors, people = runs.sum(part.weight * residual), Runs(part.forecaster[runs.starts])
        return np.array(
            [
                people.sum(errors**2),
                people.sum(errors * pull.take(in_cluster[runs.starts])),
                people.sum(runs.sum(shared) > 0),
                np.maximum.reduceat(errors**2, people.starts),
            ]
        )

    squares, with_mean, shared, largest = np.hstack(map_blocks(answers.forecaster, moments))
    # A short record often lacks the rare large miss, so everyone is lent a quarter of one.
    squares = squares * ratio(shared, shared - 1, 1) + max(largest.max(), _LARGE_MISS**2) / 4
    per_information = ratio(1, fit.information * (shared > 0))
    # The effects are centred, so a forecaster with much of the weight moves the centre with them.
    others = 1 - fit.clusters / fit.league_sums(fit.clusters)
    variance = squares * (others * per_information) ** 2
    typical = squares[shared > 0].sum() / max(fit.information.sum(), _NEGLIGIBLE)
    variance += typical * np.maximum(fit.bottlenecks() - others**2 * per_information, 0)

    seen = np.count_nonzero(cluster_weight)
    rare_miss = (fit.mean**2 + (1 - fit.mean) ** 2) / 2 / (seen + 1) ** 2
    of_mean = (pull**2).sum() * seen / max(seen - 1, 1) + rare_miss
    total = variance + of_mean + 2 * with_mean * others * per_information
    return _Noise(
        np.sqrt(np.maximum(total, 0)), np.sqrt(ratio(variance, others)), np.fmax(shared, 1)
    )
