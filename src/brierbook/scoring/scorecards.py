"""Each forecaster's own record, before any comparison with the others."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np

from brierbook.model.book import Book
from brierbook.model.columns import Floats, Ints
from brierbook.model.figures import Scorecard
from brierbook.rules.rulebook import Rulebook, SampleRules
from brierbook.scoring.brier import Judged, log_loss
from brierbook.scoring.calibration import Events, calibration_bins, decompositions
from brierbook.scoring.intervals import bounded, mean_scores, wilson_interval
from brierbook.scoring.runs import Runs, ratio
from brierbook.scoring.weights import Weighed

# Favourites closer than this are a tie, and so neither a hit nor a miss.
_TIE = 1e-12


def bare_cards(book: Book, weighed: Weighed[Any], rulebook: Rulebook) -> dict[int, Scorecard]:
    """Return, by forecaster code, what a scorecard has on every kind of question."""
    answers = weighed.answers
    people, n = Runs(answers.forecaster), Runs(answers.forecaster[weighed.clusters.starts]).sizes
    timed = answers.weight * ~np.isnan(weighed.coverage)
    coverage = ratio(people.sum(timed * np.fmax(weighed.coverage, 0)), people.sum(timed))
    codes = answers.forecaster[people.starts]
    return {
        int(codes[i]): Scorecard(
            name=name,
            n=int(n[i]),
            questions=int(people.sizes[i]),
            tier=_tier(int(n[i]), rulebook.samples),
            coverage=None if np.isnan(coverage[i]) else float(coverage[i]),
        )
        for i, name in enumerate(book.forecasts.forecaster.names.gather(codes))
    }


def scorecards(book: Book, weighed: Weighed[Judged], rulebook: Rulebook) -> dict[int, Scorecard]:
    """Return each forecaster's scorecard on yes/no and choice questions, by their code."""
    judged, weight, forecasts = weighed.judged, weighed.weight, Runs(weighed.history.forecaster)
    clusters = Runs(weighed.answers.forecaster[weighed.clusters.starts])
    n = clusters.sizes
    enough = n >= rulebook.samples.minimum

    briers = _mean_briers(book, weighed, clusters, rulebook)
    floor = rulebook.forecasts.log_floor
    losses = forecasts.sum(weight * log_loss(judged.given, floor=floor)) / n
    floored = forecasts.sum((judged.given < floor - _TIE) & (weight > 0))
    even_odds = forecasts.sum(weight * (1 - 1 / judged.offered)) / 2 / n

    called = forecasts.sum(weight * (np.abs(judged.lead) > _TIE))
    hit_rate = np.minimum(ratio(forecasts.sum(weight * (judged.lead > _TIE)), called), 1)
    hit_low, hit_high = wilson_interval(hit_rate, called, rulebook.intervals.tail)

    person = np.repeat(np.arange(len(n)), forecasts.sizes)
    events = events_of(weighed, person, weight, len(n))
    bins = calibration_bins(events, rulebook)
    if not judged.binary.all():
        events = events_of(weighed, person, weight * judged.binary, len(n))
    parts = decompositions(events)

    cards = bare_cards(book, weighed, rulebook)
    return {
        code: replace(
            card,
            brier=bounded(*briers[:, i], enough=enough[i]),
            log_loss=float(losses[i]),
            floored=int(floored[i]),
            # Equal to 1 − Brier / uncertainty on the yes/no questions.
            skill=(
                (part.discrimination - part.miscalibration) / part.uncertainty
                if part and part.uncertainty > _TIE
                else None
            ),
            even_odds=float(even_odds[i]),
            hit_rate=(
                bounded(hit_rate[i], hit_low[i], hit_high[i], enough=enough[i])
                if called[i]
                else None
            ),
            calibration=bins[i],
            decomposition=part,
        )
        for i, ((code, card), part) in enumerate(zip(cards.items(), parts, strict=True))
    }


def events_of(weighed: Weighed[Judged], group: Ints, weight: Floats, groups: int) -> Events:
    """Gather yes/no events, given each forecast's group and weight. Options share its weight."""
    judged = weighed.judged
    columns: list[Any] = [group, weight, judged.probability, judged.outcome]
    if not judged.binary.all():
        owner, probability, happened = judged.options
        options = [group[owner], weight[owner] / judged.offered[owner], probability, happened]
        columns = [np.append(a[judged.binary], b) for a, b in zip(columns, options, strict=True)]
    if not (kept := columns[1] > 0).all():
        columns = [column[kept] for column in columns]
    return Events(groups, *columns)


def _tier(n: int, samples: SampleRules) -> Literal["few", "provisional", "full"]:
    return "full" if n >= samples.full else "provisional" if n >= samples.provisional else "few"


def _mean_briers(book: Book, weighed: Weighed[Judged], people: Runs, rulebook: Rulebook) -> Floats:
    answers = weighed.answers
    scores = weighed.clusters.sum(answers.weight * answers.score)
    if rulebook.intervals.method == "bootstrap":
        # Taking clusters in the order of their keys frees the draws from the order of the rows.
        keys = book.questions.key.gather(answers.question).rank("dense").to_numpy()
        scores = scores[
            np.lexsort((np.minimum.reduceat(keys, weighed.clusters.starts), people.ids()))
        ]
    return mean_scores(scores, people, rulebook.intervals)
