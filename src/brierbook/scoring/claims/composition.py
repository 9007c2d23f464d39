"""What a person's score is made of, and how late their late calls were (M9, M10)."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import polars as pl
from polars import col

from brierbook.model.claim_figures import Composition, Measure, Timing
from brierbook.rules.claims.rulebook import ClaimRulebook
from brierbook.scoring.claims.calendar import months_between
from brierbook.scoring.claims.means import shares

_SHARES = ("undated", "affiliated", "extreme", "concentration", "prospective", "median_lead_months")


def compositions(
    names: Iterable[str],
    *,
    items: pl.DataFrame,
    rejections: pl.DataFrame,
    claims: pl.DataFrame,
    clusters: pl.DataFrame,
    rulebook: ClaimRulebook,
) -> dict[str, Composition]:
    of_claims = claims.group_by("person").agg(
        col("affiliated", "extreme").mean(),
        claims=pl.len(),
        undated=(~col("dated")).mean(),
        median_lead_months=months_between(col("said_on"), col("due")).median(),
    )
    deadlines = claims.group_by("person", "event").agg(most_deadlines=col("due").n_unique())
    of_clusters = clusters.group_by("person").agg(
        col("prospective").mean(), concentration=col("claims").max() / col("claims").sum()
    )
    figures: dict[str, Any] = (
        of_claims.join(deadlines.group_by("person").agg(col("most_deadlines").max()), on="person")
        .join(of_clusters, on="person", how="left")
        .rows_by_key("person", named=True, unique=True)
    )
    nothing = {"claims": 0, "most_deadlines": 0, **dict.fromkeys(_SHARES)}
    scoreable, reasons = _scoreable(items, rejections, rulebook), tally(rejections, "reason")
    return {
        name: Composition(
            scoreable=scoreable.get(name, Measure()),
            not_admitted=dict(sorted(reasons[name].items())),
            **figures.get(name, nothing),
        )
        for name in names
    }


def tally(rows: pl.DataFrame, column: str) -> dict[str, Counter[str]]:
    """Count each person's rows by the values of a column."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for name, value, n in rows.group_by("person", column).len().iter_rows():
        found[name][value] = n
    return found


def timings(claims: pl.DataFrame) -> dict[str, Timing]:
    """The months from a false claim's deadline to its event, where that came in the end."""
    late = months_between(col("due"), col("happened_on"))
    quartiles = {str(q): late.quantile(q, "linear") for q in (0.25, 0.5, 0.75)}
    rows = claims.filter(col("state") == "false", col("happened_on").is_not_null())
    figures = rows.group_by("person").agg(pl.len(), **quartiles)
    return {name: Timing(*own) for name, *own in figures.iter_rows()}


def confirmations(rejections: pl.DataFrame, rulebook: ClaimRulebook) -> dict[str, Measure]:
    """The share of each person's checked reports that were confirmed."""
    reports = rejections.filter(col("reason") == "REPORT")
    return shares(reports, "confirmed", least=1, tail=rulebook.bootstrap.tail)


def _scoreable(
    items: pl.DataFrame, rejections: pl.DataFrame, rulebook: ClaimRulebook
) -> dict[str, Measure]:
    """Statements are counted on both sides, so that splitting or merging cannot move the share."""
    # Where only what was admitted was kept, a share of 100% would mislead.
    items = items.join(rejections, on="person", how="semi")
    sincere = [reason.name for reason in rulebook.reasons if reason.sincere]
    admitted = items.select(
        "person", "statement", alone=pl.when(col("statement").is_null()).then("item")
    ).unique()
    statements = pl.concat(
        [
            admitted.select("person", admitted=True),
            rejections.filter(col("reason").is_in(sincere)).select("person", admitted=False),
        ]
    )
    return shares(statements, "admitted", least=1, tail=rulebook.bootstrap.tail)
