"""Distinct pairs, the earliest record of each, and where that leaves it."""

import polars as pl

from brierbook.foresight.names import KEY
from brierbook.formats.foresight import Rows, refuse_unread
from brierbook.model.foresight import WINDOW, PredictedPair
from brierbook.model.instants import moment

FOUND = ["record", "registered_at", "earliest"]


def pairs_in(predictions: pl.DataFrame, until: int) -> pl.DataFrame:
    """Return the first prediction of each pair in the 365 days that end at `until`."""
    inside = (pl.col("recorded_at") > until - WINDOW) & (pl.col("begins_at") <= until)
    firsts = predictions.filter(inside).sort("recorded_at", maintain_order=True)
    return firsts.unique(KEY, keep="first", maintain_order=True)


def registered(pairs: pl.DataFrame, records: Rows, until: int) -> pl.DataFrame:
    """Return the earliest record, by `until`, of each of some pairs that has one."""
    matching = records.frame.join(pairs.select(KEY), on=KEY, how="semi")
    refuse_unread(records.name, matching)
    written = pl.col("record", "registered_at").cast(pl.String)
    return earliest(matching.filter(existing(until))).select(*KEY, written, "earliest")


def existing(until: int) -> pl.Expr:
    """A record without a date may be from any time."""
    return (pl.col("earliest") <= until).fill_null(True)


def earliest(records: pl.DataFrame) -> pl.DataFrame:
    return records.sort("earliest", maintain_order=True).unique(KEY, keep="first")


def judged(pairs: pl.DataFrame, found: pl.DataFrame) -> pl.DataFrame:
    """Give each pair its `standing`, from its earliest record.

    A hit is strictly later than the prediction. A date alone stands for the start of its day, so
    the same day is not later, and a record that has no date is not either.
    """
    is_hit = pl.col("earliest") > pl.col("recorded_at")
    standing = pl.when(is_hit).then(pl.lit("hit")).when("has_record").then(pl.lit("saturated"))
    records = found.select(*KEY, *FOUND, has_record=True)
    joined = pairs.join(records, on=KEY, how="left", maintain_order="left")
    return joined.with_columns(standing=standing.otherwise(pl.lit("open")))


def listed(pairs: pl.DataFrame) -> list[PredictedPair]:
    return [
        PredictedPair(
            subject=str(row["subject"]),
            object=str(row["object"]),
            standing=row["standing"],
            recorded_at=moment(row["recorded_at"]),
            position=row.get("position"),
            record=row["record"],
            registered_at=row["registered_at"],
        )
        for row in pairs.iter_rows(named=True)
    ]
