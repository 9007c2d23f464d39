"""Forecasts that hold a list, and may be spread over several rows, while they are being read."""

import numpy as np
import polars as pl

from brierbook.formats.facts import Facts
from brierbook.model.columns import Bools, Ints, Labels, Ragged


class Drafts:
    """Each list is kept at the first row of its forecast, which is that forecast's *leader*."""

    def __init__(self, facts: Facts, forecaster: Labels) -> None:
        self.facts, self.rows, self._forecaster = facts, facts.rows, forecaster
        self.leader = np.arange(self.rows.size)
        self.distribution = self.levels = self.quantiles = Ragged.empty(self.rows.size)

    def join(self, members: Ints, part: Ints) -> None:
        """Join the rows with one forecaster, question and time. A repeated `part` begins anew."""
        frame = pl.DataFrame(
            {
                "forecaster": self._forecaster.codes[members],
                "question": self.facts.question.codes[members],
                "made_at": self.rows.times["made_at"][members],
            }
        )
        keys = frame.columns
        frame = frame.with_columns(row=members, part=part)
        frame = frame.with_columns(turn=pl.int_range(pl.len()).over([*keys, "part"]))
        self.leader[members] = frame.select(pl.col("row").min().over([*keys, "turn"])).to_series()
        spoiled = np.zeros(self.rows.size, np.bool_)
        spoiled[self.leader[members[~self.rows.usable[members]]]] = True
        self.rows.skip(spoiled[self.leader], "another row of the same forecast is unusable")

    def leaders(self, among: Bools) -> Ints:
        """Return the leaders of the forecasts that are still usable."""
        return np.flatnonzero(among & self.rows.usable & (self.leader == np.arange(self.rows.size)))
