"""Whether "will" happens nine times in ten: the lexicon's bins, and Murphy's parts (M6, M7)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from brierbook.model.claim_figures import Murphy, WordBin
from brierbook.model.columns import Floats, Ints
from brierbook.rules.claims.rulebook import ClaimRulebook
from brierbook.scoring.claims.clusters import OUTCOME, SCORED, brier
from brierbook.scoring.claims.means import Records
from brierbook.scoring.intervals import wilson_interval


@dataclass(frozen=True, slots=True)
class Calibration:
    bins: tuple[WordBin, ...] = ()
    decomposition: Murphy | None = None


def calibrations(claims: pl.DataFrame, rulebook: ClaimRulebook) -> dict[str, Calibration]:
    """Bin the scored claims of everyone who has enough clusters. A cluster weighs 1 in all."""
    scored = claims.filter(SCORED)
    people, clusters = Records(scored, "person"), Records(scored, "person", "event").runs
    values = np.array([step.probability for step in rulebook.bins])
    place = _nearest(people.column("probability"), values)
    weight, cluster = clusters.spread(1 / clusters.sizes), clusters.ids()
    outcome, score = people.column(OUTCOME), people.column(brier())
    found, least = {}, rulebook.minimums
    for name, start, last in zip(people.keys, people.runs.starts, people.runs.lasts, strict=True):
        own, n = slice(start, last + 1), cluster[last] - cluster[start] + 1
        if n < min(least.calibration, least.decomposition):
            continue
        groups = list(_joined(place[own], cluster[own], values, least.bin))
        parts = (weight[own], weight[own] * values[place[own]], weight[own] * outcome[own])
        sums = [np.bincount(place[own], part, len(values)) for part in parts]
        mass, said, seen = np.array([[s[group].sum() for group, _ in groups] for s in sums])
        forecast, observed = said / mass, np.minimum(seen / mass, 1)
        bounds = wilson_interval(observed, mass, rulebook.bootstrap.tail)
        bins = tuple(
            WordBin(tuple(rulebook.bins[at].name for at in sorted(group)), touching, *figures)
            for (group, touching), figures in zip(
                groups, np.transpose([forecast, observed, *bounds]).tolist(), strict=True
            )
        )
        murphy = _murphy(mass / n, forecast, observed, float(weight[own] @ score[own] / n))
        found[name] = Calibration(
            tuple(sorted(bins, key=lambda b: -b.forecast)) if n >= least.calibration else (),
            murphy if n >= least.decomposition else None,
        )
    return found


def _nearest(probabilities: Floats, values: Floats) -> Ints:
    """Find each probability's bin. Of two that are as near, the one nearer even odds wins."""
    inner_first = np.argsort(np.abs(values - 0.5), kind="stable")
    gaps = np.abs(probabilities[:, None] - values[inner_first]).round(12)
    places: Ints = inner_first[gaps.argmin(axis=1)]
    return places


def _joined(
    place: Ints, cluster: Ints, values: Floats, least: int
) -> Iterator[tuple[list[int], int]]:
    """Yield groups of bins with the clusters that touch each. Thin ones join the next inward."""
    touching: list[set[int]] = [set(cluster[place == at].tolist()) for at in range(len(values))]
    members = [[at] if touching[at] else [] for at in range(len(values))]
    middle = int(np.abs(values - 0.5).argmin())
    for at in [*range(middle), *range(len(values) - 1, middle, -1), middle]:
        if at != middle and len(touching[at]) < least:
            inward = at + (1 if at < middle else -1)
            touching[inward] |= touching[at]
            members[inward] += members[at]
        elif members[at]:
            yield members[at], len(touching[at])


def _murphy(weight: Floats, forecast: Floats, observed: Floats, score: float) -> Murphy:
    """Reliability = Σ w (f − o)², lower is better; resolution = Σ w (o − ō)², higher is better;
    uncertainty = ō (1 − ō), which is the events' doing and not the person's.
    """
    overall = float(weight @ observed)
    reliability = float(weight @ (forecast - observed) ** 2)
    resolution = float(weight @ (observed - overall) ** 2)
    uncertainty = overall * (1 - overall)
    return Murphy(
        reliability, resolution, uncertainty, score - (reliability - resolution + uncertainty)
    )
