"""Forecasts that hold a list, and may be spread over several rows, while they are being read."""

import numpy as np
import polars as pl

from brierbook.formats.facts import Facts
from brierbook.model.columns import Bools, Floats, Ints, Labels, Ragged
from brierbook.scoring.runs import Runs


class Drafts:
    """Each list is kept at the first row of its forecast, which is that forecast's *leader*."""

    def __init__(self, facts: Facts, forecaster: Labels) -> None:
        self.facts, self.rows, self._forecaster = facts, facts.rows, forecaster
        self.leader = np.arange(self.rows.size)
        self.distribution = self.levels = self.quantiles = Ragged.empty(self.rows.size)

    def join(self, members: Ints, part: Ints) -> None:
        """Join the rows with one forecaster, question and time. A repeated `part` begins anew."""
        if len(members) == 0:
            return
        pair = self._forecaster.codes[members].astype(np.int64) * (self.facts.size + 1)
        pair += self.facts.question.codes[members]
        moment = np.nan_to_num(self.rows.times["made_at"][members], nan=np.inf)
        # A forecast's rows are usually together, so only the first of each run is looked up.
        runs = Runs(pair, moment)
        leader = runs.spread(_first(members[runs.starts], pair[runs.starts], moment[runs.starts]))

        slots = np.sort(leader * (width := int(part.max()) + 2) + part + 1)
        if len(repeated := slots[1:][slots[1:] == slots[:-1]] // width):
            again = np.flatnonzero(np.isin(leader, repeated))
            frame = pl.DataFrame({"leader": leader[again], "part": part[again]})
            turn = frame.select(pl.int_range(pl.len()).over("leader", "part")).to_series()
            leader[again] = _first(members[again], leader[again], turn.to_numpy())
        self.leader[members] = leader
        spoiled = np.zeros(self.rows.size, np.bool_)
        spoiled[self.leader[members[~self.rows.usable[members]]]] = True
        self.rows.skip(spoiled[self.leader], "another row of the same forecast is unusable")

    def leaders(self, among: Bools) -> Ints:
        """Return the leaders of the forecasts that are still usable."""
        return np.flatnonzero(among & self.rows.usable & (self.leader == np.arange(self.rows.size)))


def _first(rows: Ints, *keys: Ints | Floats) -> Ints:
    """Return, for each row, the first that has the same keys."""
    names = {str(place): key for place, key in enumerate(keys)}
    frame = pl.DataFrame({"row": rows, **names})
    return frame.select(pl.col("row").min().over(*names)).to_series().to_numpy(writable=True)
