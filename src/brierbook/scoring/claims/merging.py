"""From items to claims: one probability for each person, event and deadline."""

from collections.abc import Sequence

import polars as pl
from polars import col

from brierbook.rules.claims.rulebook import ClaimRulebook
from brierbook.scoring.claims.calendar import due

_CLAIM = ("person", "event", "due", "void")


def probability(rulebook: ClaimRulebook, other: Sequence[float] | None = None) -> pl.Expr:
    """An item's probability that its event happens.

    It is the stated one, or else the mean of the coders' bins. With `other` values for the bins,
    the first coder's counts alone. A denial takes 1 less that.
    """
    values = other or [step.probability for step in rulebook.bins]
    by_bin = {step.name: value for step, value in zip(rulebook.bins, values, strict=True)}
    coders = col("bin") if other else col("bin", "second_bin")
    worded = pl.mean_horizontal(
        coders.replace_strict(by_bin, default=None, return_dtype=pl.Float64)
    )
    said = col("stated_probability").fill_null(worded)
    return pl.when("asserts").then(said).otherwise(1 - said)


def weighed(items: pl.DataFrame, undated_months: int) -> pl.DataFrame:
    """Number each item's claim, and weigh it by the days for which it was the person's last word.

    The items come back in order of person, event and deadline, and then of date and id.
    """
    ordered = (
        items.with_columns(due=due(undated_months))
        .sort(*_CLAIM, "said_on", "item")
        .with_columns(claim=pl.struct(_CLAIM).rle_id())
    )
    followed = col("claim") == col("claim").shift(-1)
    until = pl.when(followed).then(col("said_on").shift(-1)).otherwise("due")
    return ordered.with_columns(weight=(until - col("said_on")).dt.total_days().clip(1))


def merged(items: pl.DataFrame, chance: pl.Expr, rulebook: ClaimRulebook) -> pl.DataFrame:
    """Return a row for each claim of some `weighed` items, with the weighted mean of `chance`."""
    floor, extreme = rulebook.thresholds.floor, rulebook.thresholds.extreme
    stated = col("stated_probability")
    is_extreme = (pl.max_horizontal(stated, 1 - stated) >= extreme - 1e-12).fill_null(
        col("bin").is_in([rulebook.bins[0].name, rulebook.bins[-1].name])
    )
    return (
        items.with_columns(
            weighted=chance * col("weight"),
            dated=col("deadline").is_not_null(),
            extreme=is_extreme,
            affiliated=col("tags").list.contains("affiliated"),
            prospective=col("tags").list.contains("prospective"),
        )
        .group_by("claim", maintain_order=True)
        .agg(
            col(*_CLAIM, "said_on", "dated", "extreme", "condition").first(),
            col("base_rate", "market_price").first(),
            col("affiliated", "prospective").any(),
            probability=(col("weighted").sum() / col("weight").sum()).clip(floor, 1 - floor),
        )
    )
