"""Do the weights help? Learn them on half of the clusters of real forecasts, and score the rest.

Give it ForecastBench's superforecasters, in Brierbook's columns.
"""

import sys

import numpy as np
import polars as pl

import brierbook
from brierbook.scoring.feedback.reliability import shares

SPLITS = 200


def scored(learnt: pl.DataFrame, held: pl.DataFrame) -> pl.DataFrame:
    """Return each held cluster's Brier score, for the weighted mean, the mean and the median."""
    known, rows = brierbook.weigh(learnt).weights, []
    for (cluster, _), own in held.group_by("cluster", "question"):
        said, happened = own["probability"].to_numpy(), own["outcome"][0] == "yes"
        weighted = said @ shares(own["forecaster"].to_list(), own["domain"][0], known)
        rows.append(
            [cluster, *((p - happened) ** 2 for p in (weighted, said.mean(), np.median(said)))]
        )
    names = ["cluster", "weighted", "mean", "median"]
    return pl.DataFrame(rows, names, orient="row").group_by("cluster").mean()


def main(path: str) -> None:
    frame = pl.read_csv(path).filter(pl.col("outcome").is_in(["yes", "no"]))
    clusters, random, halves = frame["cluster"].unique().sort(), np.random.default_rng(1), []
    for _ in range(SPLITS):
        chosen = clusters.gather(random.permutation(len(clusters))[: len(clusters) // 2])
        is_learnt = pl.col("cluster").is_in(chosen.implode())
        halves.append(scored(frame.filter(is_learnt), frame.filter(~is_learnt)))
    # The splits share their clusters, so the interval is over clusters and not over splits.
    each = pl.concat(halves).group_by("cluster").mean()
    print(f"{frame.height:,} forecasts in {len(clusters)} clusters, split {SPLITS} times")
    print(f"  weighted: Brier {each['weighted'].mean():.4f}")
    for name in ("mean", "median"):
        gap = (each["weighted"] - each[name]).to_numpy()
        reach = 1.96 * gap.std(ddof=1) / len(gap) ** 0.5
        wins = np.mean([half["weighted"].mean() < half[name].mean() for half in halves])
        print(
            f"  {name}: Brier {each[name].mean():.4f}. Weighted less that is {gap.mean():+.4f} "
            f"± {reach:.4f}, and weighted is better in {wins:.0%} of splits"
        )


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else "../shared/data/forecastbench/superforecasters.csv")
