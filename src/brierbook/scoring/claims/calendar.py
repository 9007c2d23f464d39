"""Months, over whole columns of dates."""

import polars as pl


def months_between(start: pl.Expr, end: pl.Expr) -> pl.Expr:
    """Count calendar months and ignore the days: from 31 January to 1 February is one."""
    return (end.dt.year() - start.dt.year()) * 12 + end.dt.month() - start.dt.month()


def due(undated_months: int) -> pl.Expr:
    """An item's own deadline, or else the end of the window for undated ones."""
    return pl.col("deadline").fill_null(pl.col("said_on").dt.offset_by(f"{undated_months}mo"))
