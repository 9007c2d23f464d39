"""Compare WIS across questions of different scales, by pairs of forecasters."""

import numpy as np
import scipy

from brierbook.model.columns import Bools, Floats, Ints
from brierbook.model.figures import Estimate, Rank
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.intervals import bounded
from brierbook.scoring.ranks import Field, leagues, ranks
from brierbook.scoring.runs import ratio, sum_by
from brierbook.scoring.weights import Answers

# Forecasters are taken in batches, so that no table of pairs has more cells than this.
_CELLS = 1 << 22
# Against a perfect score, a ratio would be 0 or infinite.
_MOST_LOPSIDED = 1e6
# Everyone is lent a quarter of one cluster that is off by a factor of e, as a short record may be.
_LENT = 0.25


def relative_wis(
    answers: Answers, cluster: Ints, people: int, rulebook: Rulebook
) -> dict[int, tuple[Estimate, Rank | None]]:
    """Return the relative WIS and rank of each forecaster who shares a question, by their code.

    It is the geometric mean, over everyone they share a question with and themselves, of the
    ratio of their WIS on those questions. It is above 0, 1 is typical, and lower is better. Codes
    from `people` up are compared with the others but are nobody's rivals, and have no rank.
    """
    rivals = np.arange(max(answers.forecaster[-1] + 1, people)) < people
    mean, error, n = _log_ratios(answers, cluster, rivals)
    freedom = np.maximum(n - 1, 1)
    reach = scipy.special.stdtrit(freedom, 1 - rulebook.intervals.tail) * error
    figures = np.exp(np.clip([mean, mean - reach, mean + reach], -100, 100))

    ranked = {}
    if len(real := answers[: np.searchsorted(answers.forecaster, people)]):
        league = leagues(real, len(cluster))
        columns = (column[: len(league)] for column in (n, mean, mean, error, freedom))
        ranked = ranks(Field(league, *columns), rulebook)
    return {
        code: (
            bounded(*figures[:, code], enough=n[code] >= rulebook.samples.minimum),
            ranked.get(code),
        )
        for code in np.flatnonzero(~np.isnan(mean)).tolist()
    }


def _log_ratios(answers: Answers, cluster: Ints, rivals: Bools) -> Floats:
    """Return three rows: the mean log ratio, its standard error by the delta method, and n."""
    people, places = len(rivals), (answers.forecaster, answers.question)
    shape = (people, len(cluster))
    asked = np.bincount(answers.question, minlength=len(cluster)) > 0
    weight = ratio(1, sum_by(cluster, asked, len(cluster)))[cluster]
    scores = scipy.sparse.csr_array((answers.score * weight[answers.question], places), shape=shape)
    answered = scipy.sparse.csr_array((np.ones(len(answers)), places), shape=shape)
    in_cluster = scipy.sparse.csr_array((asked * 1.0, (np.arange(len(cluster)), cluster)))
    found = np.full((3, people), np.nan)

    size = max(1, _CELLS // max(shape))
    for start in range(0, people, size):
        batch = slice(start, start + size)
        own_scores, own_answers = scores[batch], answered[batch]
        met = ((own_answers @ answered.T).toarray() > 0) & rivals
        ours, theirs = (own_scores @ answered.T).toarray(), (own_answers @ scores.T).toarray()
        least = np.maximum(np.maximum(ours, theirs) / _MOST_LOPSIDED, 1e-300)
        ours, theirs = np.maximum(ours, least), np.maximum(theirs, least)
        count = met.sum(axis=1)
        mean = ratio((met * np.log(ours / theirs)).sum(axis=1), count)

        pulls = own_scores.toarray() * ((met / ours) @ answered)
        pulls -= own_answers.toarray() * ((met / theirs) @ scores)
        n = np.diff((own_answers @ in_cluster).indptr)
        variance = ratio(((pulls @ in_cluster) ** 2).sum(axis=1) * n, count**2 * (n - 1))
        variance += ratio(_LENT, n**2)
        found[:, batch] = np.where(count > rivals[batch], mean, np.nan), np.sqrt(variance), n
    return found
