"""The calibration block: a forecaster's recent record, and only the advice that it supports."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from brierbook.model.feedback import Advice, Bias, CalibrationBlock
from brierbook.model.wording import count
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.brier import Judged
from brierbook.scoring.calibration import Events, calibration_bins, misfits
from brierbook.scoring.feedback.recent import recent
from brierbook.scoring.scorecards import events_of
from brierbook.scoring.scorer import Scorer

_RANGES = 5


def calibration_block(scorer: Scorer, forecaster: int) -> CalibrationBlock:
    if not len(history := recent(scorer).of(forecaster)):
        return CalibrationBlock()
    weighed, rulebook = scorer.weigher.weigh(history, Judged), scorer.rulebook
    brier = float(np.average(weighed.answers.score, weights=weighed.answers.weight))
    label = round(brier, 9)
    block = CalibrationBlock(
        n=len(weighed.clusters),
        brier=brier,
        label="excellent" if label < 0.1 else "good" if label < 0.2 else "needs improvement",
    )
    # On a choice, what one option gets too much another lacks, so only yes or no can lean.
    group, weight = np.zeros(len(history), np.int64), weighed.weight * weighed.judged.binary
    if len((events := events_of(weighed, group, weight, 1)).weight):
        lean = float(np.average(events.probability - events.happened, weights=events.weight))
        advice = tuple(_advice(events, rulebook))
        block = replace(block, lean=lean, bias=_bias(events, lean, rulebook), advice=advice)
    return replace(block, text=" ".join(_sentences(block)))


def _bias(events: Events, lean: float, rulebook: Rulebook) -> Bias | None:
    """Test the lean against the spread that a calibrated forecaster's would have."""
    n, said = events.weight.sum(), events.probability
    spread = np.sqrt((events.weight * said * (1 - said)).sum()) / n
    reach = -NormalDist().inv_cdf(rulebook.intervals.tail) * spread + 0.5 / n
    if round(n) < rulebook.samples.minimum or abs(lean) <= reach:
        return None
    return "overestimates" if lean > 0 else "underestimates"


def _advice(events: Events, rulebook: Rulebook) -> Iterator[Advice]:
    rulebook = replace(rulebook, calibration=replace(rulebook.calibration, bins=_RANGES))
    [ranges], places = calibration_bins(events, rulebook), events.bins(_RANGES)
    for off in misfits(events, ranges, rulebook):
        n = round(events.weight[places == round(off.from_ * _RANGES)].sum())
        if n >= rulebook.samples.minimum:
            yield Advice(
                from_=off.from_,
                to=off.to,
                n=n,
                forecast=off.forecast,
                observed=off.observed,
                least_shift=min(max(off.forecast, off.low), off.high) - off.forecast,
            )


def _sentences(block: CalibrationBlock) -> Iterator[str]:
    yield (
        f"On {count(block.n, 'question')} resolved in the last 30 days, your Brier score was "
        f"{block.brier:.3f} ({block.label}; 0 is perfect, and always saying 50% scores 0.250)."
    )
    if block.bias and block.lean:
        yield f"You tend to {block.bias[:-1]}, by {abs(100 * block.lean):.0f} points on average."
    elif block.lean is not None:
        yield "That shows no clear tendency to overestimate or to underestimate."
    for own in block.advice:
        least = max(1, round(100 * abs(own.least_shift)))
        most = max(least, round(100 * abs(own.observed - own.forecast)))
        yield (
            f"Where you said {100 * own.from_:.0f} to {own.to:.0%}, {own.observed:.0%} of {own.n} "
            f"happened: go {least} to {most} points {'higher' if own.least_shift > 0 else 'lower'}."
        )
