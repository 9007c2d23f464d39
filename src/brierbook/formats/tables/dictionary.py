"""Store a repetitive column as codes, which saves memory and lets each value be read once."""

from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

_BITS = 20
_LOW = np.uint64((1 << _BITS) - 1)
# Below this many cells, setting up the table of recent values costs more than it saves.
_WORTHWHILE = 50_000


class Dictionary:
    """Encodes the pieces of one column.

    Polars' own look-up waits on memory for each cell once there are many distinct values, so a
    table of recent ones answers most cells in bulk. A slot is chosen by the low bits of a 64-bit
    hash, and holds the high bits with the code. Among a million values, the chance that any two
    share a hash is about 1 in 30 million.
    """

    def __init__(self) -> None:
        self._kind = pl.Categorical(pl.Categories.random())
        # Polars forgets a column's codes as soon as no series of its type is alive.
        self._keepsake = pl.Series([""], dtype=self._kind)

    @cached_property
    def _slots(self) -> NDArray[np.uint64]:
        return np.zeros(1 << _BITS, np.uint64)

    def encode(self, cells: pl.Series) -> pl.Series:
        if len(cells) < _WORTHWHILE:
            return cells.cast(self._kind)
        cells = cells.fill_null("")
        hashes = cells.hash().to_numpy()
        slot = (hashes & _LOW).view(np.int64)
        codes = self._slots.take(slot) ^ (hashes & ~_LOW)

        missed = np.flatnonzero(codes > _LOW)
        looked_up = cells.gather(missed).cast(self._kind).to_physical()
        codes[missed] = looked_up.to_numpy()
        fit = missed[codes[missed] <= _LOW]
        self._slots[slot[fit]] = (hashes[fit] & ~_LOW) | codes[fit]
        return pl.Series(cells.name, codes.astype(np.uint32)).cat.to(self._kind)
