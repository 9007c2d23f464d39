"""Positions within leagues, and the range of positions that the data allow."""

from dataclasses import dataclass

import numpy as np
import scipy

from brierbook.model.columns import Floats, Ints
from brierbook.model.figures import Rank
from brierbook.model.parallel import in_parallel, stretches
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.runs import Runs
from brierbook.scoring.weights import Answers

# Scores closer than a solver's own error share a position.
_TIE = 1e-9
# Rounding margins up by at most 2% lets a rank range be counted without visiting every pair.
_MARGIN_STEP = np.log(1.02)


@dataclass(frozen=True, slots=True)
class Field:
    """Forecasters to rank, lowest `value` first."""

    league: Ints
    n: Floats
    value: Floats
    centre: Floats
    """An unbiased counterpart of `value`, on which gaps are tested."""
    error: Floats
    """The forecaster's part in the standard error of a gap."""
    freedom: Floats


def leagues(answers: Answers, questions: int) -> Ints:
    """Number, by forecaster code, the sets of them that chains of shared questions connect."""
    # Linking everyone on a question to one of them keeps the graph as small as the field.
    anchor = np.zeros(questions, np.int32)
    anchor[answers.question] = answers.forecaster
    league: Ints = np.arange(answers.forecaster[-1] + 1)

    def unjoined(part: slice) -> Ints:
        pairs = league.take([answers.forecaster[part], anchor.take(answers.question[part])])
        return pairs[:, pairs[0] != pairs[1]]

    # A sample of the links joins nearly everyone, which leaves few for the full pass.
    for parts in ([slice(None, None, 101)], stretches(len(answers))):
        ours, theirs = np.hstack(in_parallel(unjoined, parts))
        graph = scipy.sparse.csr_array(
            (np.ones(len(ours)), (ours, theirs)), shape=(len(league),) * 2
        )
        league = scipy.sparse.csgraph.connected_components(graph, directed=False)[1][league]
    return league


def ranks(field: Field, rulebook: Rulebook) -> dict[int, Rank]:
    """Rank those with enough clusters and a rival. The keys are places in `field`."""
    connected = np.bincount(field.league)[field.league] > 1
    ranked = np.flatnonzero(connected & (np.rint(field.n) >= rulebook.samples.minimum))
    ranked = ranked[np.argsort(field.league[ranked], kind="stable")]
    split = np.split(ranked, Runs(field.league[ranked]).starts[1:]) if len(ranked) else []

    found = {}
    for number, members in enumerate(sorted(split, key=len, reverse=True), start=1):
        # Each forecaster is tested against all the others, so the tests share the error rate.
        tail = rulebook.intervals.tail / max(len(members) - 1, 1)
        margin = scipy.special.stdtrit(field.freedom[members], 1 - tail) * field.error[members]
        places = positions(field.value[members], field.centre[members], margin)
        for member, position, best, worst in np.array([members, *places]).T.tolist():
            found[member] = Rank(position, best, worst, of=len(members), league=number)
    return found


def positions(value: Floats, effect: Floats, margin: Floats) -> tuple[Ints, Ints, Ints]:
    """Return positions by `value`, and their bounds from the gaps in `effect` that are clear.

    A gap is clear when it exceeds the root of the sum of the two squared margins.
    """
    position = 1 + np.searchsorted(np.sort(value), value - _TIE)
    best, worst = np.ones(len(value), np.int64), np.full(len(value), len(value))
    rounded = np.exp(np.ceil(np.log(np.maximum(margin, _TIE)) / _MARGIN_STEP) * _MARGIN_STEP)
    for level in np.unique(rounded):
        rivals, gap = np.sort(effect[rounded == level]), np.hypot(rounded, level)
        best += np.searchsorted(rivals, effect - gap)
        worst -= len(rivals) - np.searchsorted(rivals, effect + gap, side="right")
    return position, np.minimum(best, position), np.maximum(worst, position)
