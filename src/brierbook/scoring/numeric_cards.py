"""The part of a scorecard that comes from numeric, discrete and date questions."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from brierbook.model.book import Book
from brierbook.model.figures import Scorecard
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.numeric import Measured
from brierbook.scoring.runs import Runs, ratio, sum_by
from brierbook.scoring.scorecards import bare_cards
from brierbook.scoring.weights import Weighed


def numeric_cards(
    book: Book, weighed: Weighed[Measured], rulebook: Rulebook
) -> dict[int, Scorecard]:
    """Return each forecaster's mean WIS, CRPS and interval coverage, by their code."""
    measured, weight = weighed.judged, weighed.weight
    people = Runs(weighed.history.forecaster)
    wis = people.sum(weight * measured.wis) / people.sum(weight)
    has_cdf = weight * ~np.isnan(measured.crps)
    crps = ratio(people.sum(has_cdf * np.nan_to_num(measured.crps)), people.sum(has_cdf))

    intervals = measured.intervals
    nominals, which = np.unique(intervals.nominal, return_inverse=True)
    cells, which = np.unique(
        people.ids()[intervals.forecast] * len(nominals) + which, return_inverse=True
    )
    stated = weight[intervals.forecast]
    shares = ratio(sum_by(which, stated * intervals.held, 0), sum_by(which, stated, 0))
    coverage: dict[int, dict[str, float]] = defaultdict(dict)
    for cell, share in zip(cells.tolist(), shares.tolist(), strict=True):
        if not np.isnan(share):
            coverage[cell // len(nominals)][f"{nominals[cell % len(nominals)]:.9g}"] = min(
                share, 1.0
            )

    return {
        code: replace(
            card,
            numeric_n=card.n,
            wis=float(wis[i]),
            crps=None if np.isnan(crps[i]) else float(crps[i]),
            interval_coverage=coverage.get(i),
        )
        for i, (code, card) in enumerate(bare_cards(book, weighed, rulebook).items())
    }
