"""The scores of claims as flat tables."""

from collections.abc import Iterator, Mapping, Sequence

import polars as pl
from polars import col

from brierbook.model.claim_figures import ClaimCard, Measure
from brierbook.scoring.claims.clusters import brier
from brierbook.scoring.claims.scorer import ClaimScorer


def people(cards: Sequence[ClaimCard]) -> pl.DataFrame:
    rows = [dict(_cells(card)) for card in cards]
    return pl.DataFrame(rows, infer_schema_length=None) if rows else pl.DataFrame({"name": []})


def claims(scorer: ClaimScorer, person: str | None = None) -> pl.DataFrame:
    """Return a row for each claim, with the items that it merges and its cluster's score."""
    items = scorer.items.group_by("claim").agg(items=col("item").str.join("|"))
    clusters = scorer.clusters.select("person", "event", cluster_brier="brier")
    return (
        scorer.claims.filter(True if person is None else col("person") == person)
        .join(items, on="claim", maintain_order="left")
        .join(clusters, on=["person", "event"], how="left", maintain_order="left")
        .select(
            *("person", "event", "area", "items", "said_on", col("due").alias("deadline"), "dated"),
            *("probability", "base_rate", "market_price", "condition", "affiliated", "prospective"),
            *("state", "void", brier().alias("brier"), "cluster_brier"),
        )
    )


def _cells(card: ClaimCard) -> Iterator[tuple[str, object]]:
    yield from {"name": card.name, "coverage": card.coverage, "tier": card.tier}.items()
    yield "n", card.n
    yield "brier", card.brier and card.brier.value
    for name, estimate in (("brier", card.brier), ("default", card.default_interval)):
        yield f"{name}_low", estimate and estimate.low
        yield f"{name}_high", estimate and estimate.high
    yield "leave_one_out", card.leave_one_out
    yield "rank_best", card.rank and card.rank.best
    yield "rank_worst", card.rank and card.rank.worst
    yield from card.states.items()
    measures: Mapping[str, Measure] = {
        "hit_rate": card.hit_rate,
        "base_rate_skill": card.base_rate,
        "market_skill": card.market,
        "scoreable": card.composition.scoreable,
        **card.variants,
        "undated_only": card.undated_only,
    }
    for name, measure in measures.items():
        yield name, measure.value
        yield from ((f"{name}_{part}", getattr(measure, part)) for part in ("low", "high", "n"))
