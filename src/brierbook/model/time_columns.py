"""Columns of a book's times, as a ledger keeps them."""

import numpy as np
import polars as pl

from brierbook.model.columns import Floats
from brierbook.model.instants import SECOND


def instants(seconds: Floats) -> pl.Series:
    """Return whole microseconds, and null for a time that is unknown."""
    return pl.Series(np.rint(seconds * SECOND)).fill_nan(None).cast(pl.Int64)


def write_instants(seconds: Floats) -> pl.Series:
    """Do what `write_instant` does, to a column."""
    written = instants(seconds).cast(pl.Datetime("us")).dt.strftime("%Y-%m-%dT%H:%M:%S%.6fZ")
    return written.str.replace(".000000", "", literal=True)
