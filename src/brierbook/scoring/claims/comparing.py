"""People against one another: the ranking rule, and pairs on the same events (M11)."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping

import polars as pl
from polars import col

from brierbook.model.claim_figures import Measure, Pair, Places
from brierbook.rules.claims.rulebook import ClaimRulebook
from brierbook.scoring.claims.means import Records


def places(briers: Mapping[str, Measure], coverage: Mapping[str, str | None]) -> dict[str, Places]:
    """One person is ahead of another only if both have a score, they share a coverage tier, and
    their intervals do not meet. Someone who is neither ahead of nor behind anyone has no rank.
    """
    tiers: dict[str, dict[str, tuple[float, float]]] = defaultdict(dict)
    for name, brier in briers.items():
        if (tier := coverage.get(name)) and brier.low is not None and brier.high is not None:
            # Rounding keeps two equal scores from being parted by the order of a sum.
            tiers[tier][name] = round(brier.low, 12), round(brier.high, 12)
    found = {}
    for spans in tiers.values():
        lows, highs = map(sorted, zip(*spans.values(), strict=True))
        for name, (low, high) in spans.items():
            best, worst = bisect_left(highs, low) + 1, bisect_right(lows, high)
            if (best, worst) != (1, len(spans)):
                found[name] = Places(best, worst, len(spans))
    return found


def pairs(clusters: pl.DataFrame, rulebook: ClaimRulebook, of: str | None = None) -> list[Pair]:
    """The mean of a's cluster score less b's, over the events that both resolved: −1 to 1.

    It gives each pair that shares enough events once or, with `of`, that person's pairs.
    """
    first = clusters.select("event", a="person", own="brier")
    second = clusters.select("event", b="person", other="brier")
    shared = (
        (first if of is None else first.filter(col("a") == of))
        .join(second, on="event")
        .filter(col("a") < col("b") if of is None else col("a") != col("b"))
        .filter(pl.len().over("a", "b") >= rulebook.minimums.shared)
        .sort("a", "b", "event")
    )
    records, gap = Records(shared, "a", "b"), col("own") - col("other")
    means = records.measures(gap, least=rulebook.minimums.shared, rules=rulebook.bootstrap)
    counts = (records.sum(gap.round(12).sign() == sign).tolist() for sign in (-1, 0, 1))
    return [
        Pair(a=a, b=b, difference=mean, wins=int(wins), ties=int(ties), losses=int(losses))
        for ((a, b), mean), wins, ties, losses in zip(means.items(), *counts, strict=True)
    ]
