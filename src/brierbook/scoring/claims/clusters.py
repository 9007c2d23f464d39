"""From claims to clusters: all that one person said of one event is one observation."""

import polars as pl
from polars import col

SCORED = col("state").is_in(["true", "false"])
OUTCOME = pl.when(SCORED).then((col("state") == "true").cast(pl.Float64))
# Probabilities are compared to 12 places, so that the mean of 0.3 and 0.7 is even odds.
LEANING = (col("probability") - 0.5).round(12)


def brier(probability: str = "probability") -> pl.Expr:
    """(p − o)² for a scored claim, from 0 (best) to 1. Even odds always earn 0.25."""
    return (col(probability) - OUTCOME) ** 2


def resolved(claims: pl.DataFrame) -> pl.DataFrame:
    """Return a row for each cluster that has a scored claim, by person and then by event.

    `hit` is the share of its claims on the right side of even odds, of those that took a side.
    A reference has a score only if every scored claim has that reference.
    """
    references = col("base_rate", "market_price")
    return (
        claims.filter(SCORED)
        .with_columns(
            brier=brier(),
            hit=pl.when(LEANING != 0).then((LEANING > 0) == (OUTCOME == 1)),
            base_rate=brier("base_rate"),
            market_price=brier("market_price"),
        )
        .group_by("person", "event", maintain_order=True)
        .agg(
            col("area").first(),
            col("brier", "hit").mean(),
            pl.when(references.null_count() == 0).then(references.mean()),
            col("affiliated").any(),
            col("prospective").all(),
            resolved_on=col("due").max(),
            claims=pl.len(),
        )
    )
