"""Means and shares with their intervals, for each record of a frame that is sorted by record."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl

from brierbook.model.claim_figures import Measure
from brierbook.model.columns import Floats
from brierbook.rules.claims.rulebook import Bootstrap
from brierbook.scoring.claims import bootstrap
from brierbook.scoring.intervals import wilson_interval
from brierbook.scoring.runs import Runs


class Records:
    """The stretches of a frame's rows that share a key. Several columns make a tuple."""

    def __init__(self, frame: pl.DataFrame, *key: str) -> None:
        self._frame = frame
        self.runs = Runs(frame.select(pl.struct(key).rle_id()).to_series().to_numpy())
        heads = frame.select(key)[self.runs.starts]
        self.keys: list[Any] = heads.rows() if len(key) > 1 else heads.to_series().to_list()

    def column(self, values: str | pl.Expr) -> Floats:
        return self._frame.select(values).to_series().cast(pl.Float64).to_numpy()

    def sum(self, values: str | pl.Expr) -> Floats:
        return self.runs.sum(self.column(values))

    def measures(
        self,
        *values: str | pl.Expr,
        least: int,
        rules: Bootstrap,
        statistic: Callable[..., Floats] = lambda mean: mean,
        n: Floats | None = None,
    ) -> dict[Any, Measure]:
        """Give a statistic of the columns' means, and its bootstrap interval, from `least` up."""
        sizes, columns = self.runs.sizes, np.array([self.column(each) for each in values])
        counted = sizes if n is None else n
        enough = counted >= least
        figures = np.full((3, len(sizes)), np.nan)
        figures[0, enough] = statistic(*(self.runs.sum(c) / sizes for c in columns))[enough]
        figures[1:, enough] = bootstrap.intervals(
            columns, self.runs.starts[enough], sizes[enough], statistic, rules
        )
        return dict(zip(self.keys, _measures(counted, figures), strict=True))


def shares(rows: pl.DataFrame, share: str, *, least: int, tail: float) -> dict[str, Measure]:
    """Give each person's mean of a column of shares, with Wilson's interval, from `least` up."""
    records = Records(rows.drop_nulls(share).sort("person", maintain_order=True), "person")
    n = records.runs.sizes.astype(np.float64)
    mean = records.sum(share) / n
    figures = np.where(n >= least, [mean, *wilson_interval(mean, n, tail)], np.nan)
    return dict(zip(records.keys, _measures(n, figures), strict=True))


def _measures(n: Any, figures: Floats) -> list[Measure]:
    return [
        Measure(int(size), *(None if math.isnan(figure) else figure for figure in own))
        for size, own in zip(n.tolist(), figures.T.tolist(), strict=True)
    ]
