"""How far people move toward the crowd once they have seen it, and whether that helps."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from brierbook.model.columns import Floats
from brierbook.model.figures import Estimate, Herding
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.intervals import mean_with_t_interval
from brierbook.scoring.runs import sum_by


@dataclass(frozen=True, slots=True)
class Pair:
    """One person on one question. Each array has a probability for every outcome."""

    question: int
    blind: Floats
    crowd: Floats
    after: Floats
    """Their last forecast, which is the blind one if they did not revise."""
    outcome: int | None


def herding(pairs: Sequence[Pair], rulebook: Rulebook) -> Herding:
    """Return the shift and the gain, with t intervals over questions.

    With the gap g = crowd − blind and the move m = after − blind, shift = Σ m·g / Σ g·g. It is 0
    for staying put and 1 for copying, and neither is better. The gain is the mean over questions
    of Brier(blind) − Brier(after), from −1 to 1, and higher means that moving helped.
    """
    question = np.unique([pair.question for pair in pairs], return_inverse=True)[1]
    along = np.array([(p.after - p.blind) @ (p.crowd - p.blind) for p in pairs])
    gap = np.array([(p.crowd - p.blind) @ (p.crowd - p.blind) for p in pairs])
    gains: dict[int, list[float]] = {}
    for pair in pairs:
        if pair.outcome is not None:
            truth = np.arange(len(pair.blind)) == pair.outcome
            gained = ((pair.blind - truth) ** 2 - (pair.after - truth) ** 2).sum() / 2
            gains.setdefault(pair.question, []).append(float(gained))
    means = np.array([np.mean(own) for own in gains.values()])
    return Herding(
        pairs=len(pairs),
        revised=sum(bool((pair.after != pair.blind).any()) for pair in pairs),
        toward=int((along > 0).sum()),
        shift=_ratio(sum_by(question, along, 0), sum_by(question, gap, 0), rulebook)
        if pairs
        else None,
        n=len(means),
        gain=mean_with_t_interval(means, rulebook) if gains else None,
    )


def _ratio(above: Floats, below: Floats, rulebook: Rulebook) -> Estimate | None:
    if not (total := float(below.sum())):
        return None
    value, n = float(above.sum()) / total, len(above)
    if n < rulebook.samples.minimum:
        return Estimate(value, None, None)
    error = np.sqrt(((above - value * below) ** 2).sum() * n / (n - 1)) / total
    reach = float(scipy.special.stdtrit(n - 1, 1 - rulebook.intervals.tail) * error)
    return Estimate(value, value - reach, value + reach)
