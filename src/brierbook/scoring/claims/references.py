"""What an item is measured against: an outside base rate, and a market's price."""

import polars as pl
from polars import col

from brierbook.rules.claims.rulebook import ClaimRulebook
from brierbook.scoring.claims.calendar import due, months_between


def with_references(
    items: pl.DataFrame, prices: pl.DataFrame, rulebook: ClaimRulebook
) -> pl.DataFrame:
    """Fill in the base rates and market prices that the items do not give themselves."""
    return items.join(
        _market_prices(items, prices, rulebook), on="item", how="left", maintain_order="left"
    ).select(
        pl.exclude("base_rate", "market_price", "price"),
        col("base_rate").fill_null(_base_rate(rulebook)),
        col("market_price").fill_null(col("price")),
    )


def _base_rate(rulebook: ClaimRulebook) -> pl.Expr:
    """The rate of the item's class, halved if the item allows less than the class's median time.

    Under half of the events that do happen come that early, so the halved rate is an upper bound.
    """

    def of_class(field: str) -> pl.Expr:
        values = {row.name: getattr(row, field) for row in rulebook.base_rates}
        return col("base_class").replace_strict(values, default=None, return_dtype=pl.Float64)

    window = months_between(col("said_on"), due(rulebook.windows.undated_months))
    early = window < of_class("median_months")
    return of_class("probability") * pl.when(early).then(rulebook.thresholds.halving).otherwise(1)


def _market_prices(
    items: pl.DataFrame, prices: pl.DataFrame, rulebook: ClaimRulebook
) -> pl.DataFrame:
    """Find each item's last price that is recent enough, on a question with a deadline near its."""
    windows = rulebook.windows
    age = pl.int_ranges(0, windows.market_days + 1)
    # Listing the days on which a price counts keeps the join from pairing all with all.
    standing = (
        prices.with_row_index("order")
        .with_columns(age=age)
        .explode("age")
        .select("event", "price", "age", "order", closes="deadline", quoted_on="quoted_on")
        .with_columns(said_on=col("quoted_on") + pl.duration(days="age"))
    )
    earliest, latest = (
        due(windows.undated_months).dt.offset_by(f"{sign}{windows.market_months}mo")
        for sign in ("-", "")
    )
    return (
        items.select("item", "event", "said_on", "deadline")
        .join(standing, on=["event", "said_on"])
        .filter(col("closes").is_between(earliest, latest))
        .group_by("item")
        .agg(col("price").sort_by("quoted_on", "order").last())
    )
