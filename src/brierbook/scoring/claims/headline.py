"""The mean Brier score over a person's clusters, and what is given beside it (M1 to M3, M8)."""

from collections import defaultdict

import numpy as np
import polars as pl
from polars import col

from brierbook.model.claim_figures import Block, Measure, Quarter
from brierbook.model.figures import Estimate
from brierbook.rules.claims.rulebook import ClaimRulebook
from brierbook.rules.rulebook import IntervalRules
from brierbook.scoring.claims.means import Records, shares
from brierbook.scoring.intervals import mean_scores
from brierbook.scoring.runs import ratio


def briers(clusters: pl.DataFrame, rulebook: ClaimRulebook) -> dict[str, Measure]:
    """The mean of each person's cluster scores, from 0 (best) to 1."""
    return Records(clusters, "person").measures(
        "brier", least=rulebook.least_clusters, rules=rulebook.bootstrap
    )


def blocks(clusters: pl.DataFrame, rulebook: ClaimRulebook) -> dict[str, Block]:
    """The score, its stability and the hit rate of everyone who has a cluster."""
    means, changes = briers(clusters, rulebook), _leave_one_out(clusters)
    hits = shares(clusters, "hit", least=rulebook.least_clusters, tail=rulebook.bootstrap.tail)
    return {
        name: Block(mean, changes[name], hits.get(name, Measure())) for name, mean in means.items()
    }


def non_affiliated(clusters: pl.DataFrame, rulebook: ClaimRulebook) -> dict[str, Block]:
    """The same without affiliated clusters, for those who have enough of both kinds."""
    tied = col("affiliated")
    fewer = pl.min_horizontal(tied.sum().over("person"), (~tied).sum().over("person"))
    return blocks(clusters.filter(~tied, fewer >= rulebook.least_clusters), rulebook)


def other_intervals(clusters: pl.DataFrame, rules: IntervalRules) -> dict[str, Estimate]:
    """The same means, with the interval that a rulebook for forecasts would give them."""
    records = Records(clusters, "person")
    figures = mean_scores(records.column("brier"), records.runs, rules).T.tolist()
    return {name: Estimate(*own) for name, own in zip(records.keys, figures, strict=True)}


def by_area(clusters: pl.DataFrame, rulebook: ClaimRulebook) -> dict[str, dict[str, Measure]]:
    ordered = clusters.drop_nulls("area").sort("person", "area", "event")
    means = Records(ordered, "person", "area").measures(
        "brier", least=rulebook.least_clusters, rules=rulebook.bootstrap
    )
    found: dict[str, dict[str, Measure]] = defaultdict(dict)
    for (name, area), mean in means.items():
        found[name][area] = mean
    return found


def by_quarter(clusters: pl.DataFrame, rulebook: ClaimRulebook) -> dict[str, list[Quarter]]:
    """The running mean. A cluster enters with the deadline of its last scored claim."""
    day = col("resolved_on").dt
    running = (
        clusters.sort("person", "resolved_on", "event")
        .select(
            "person",
            quarter=pl.format("{}-Q{}", day.year(), day.quarter()),
            n=col("brier").cum_count().over("person"),
            total=col("brier").cum_sum().over("person"),
        )
        .unique(["person", "quarter"], keep="last", maintain_order=True)
    )
    found, least = defaultdict(list), rulebook.least_clusters
    for name, quarter, n, total in running.iter_rows():
        found[name].append(Quarter(quarter, n, total / n if n >= least else None))
    return found


def _leave_one_out(clusters: pl.DataFrame) -> dict[str, float]:
    """The most that dropping one cluster moves the mean: max |B_c − B| / (n − 1)."""
    records = Records(clusters, "person")
    runs = records.runs
    gaps = np.abs(records.column("brier") - runs.spread(records.sum("brier") / runs.sizes))
    changes = ratio(np.maximum.reduceat(gaps, runs.starts), runs.sizes - 1, 0)
    return dict(zip(records.keys, changes.tolist(), strict=True))
