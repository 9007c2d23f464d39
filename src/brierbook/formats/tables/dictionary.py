"""Store a repetitive column as codes, which saves memory and lets each value be read once."""

from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from brierbook.model.columns import Ints
from brierbook.model.parallel import stretches

_Hashes = NDArray[np.uint64]
_BITS = 20
_LOW = np.uint64((1 << _BITS) - 1)
# Below this many cells, setting up the table of recent values costs more than it saves.
_WORTHWHILE = 50_000


class Dictionary:
    """Encodes the pieces of one column.

    Polars' own look-up waits on memory for each cell once there are many distinct values, so a
    table of recent ones answers most cells in bulk. The low bits of a 64-bit hash choose a pair
    of slots, and a slot holds the high bits with the code. Among a million values, the chance
    that any two are confused is about 1 in 20 million.
    """

    def __init__(self) -> None:
        self._kind = pl.Categorical(pl.Categories.random())
        # Polars forgets a column's codes as soon as no series of its type is alive.
        self._keepsake = pl.Series([""], dtype=self._kind)

    @cached_property
    def _slots(self) -> _Hashes:
        return np.zeros(1 << _BITS, np.uint64)

    def encode(self, cells: pl.Series) -> pl.Series:
        if len(cells) < _WORTHWHILE:
            return cells.cast(self._kind)
        cells = cells.fill_null("")
        hashes = cells.hash().to_numpy()
        codes = np.empty(len(cells), np.uint32)
        missed = np.concatenate(
            [self._recall(hashes, codes, part) for part in stretches(len(codes))]
        )
        codes[missed] = cells.gather(missed).cast(self._kind).to_physical().to_numpy()
        self._remember(hashes[missed], codes[missed])
        return pl.Series(cells.name, codes).cat.to(self._kind)

    def _recall(self, hashes: _Hashes, codes: NDArray[np.uint32], part: slice) -> Ints:
        """Fill in the codes that the table holds, and return the rows of the others."""
        slot, high = (hashes[part] & _LOW).view(np.int64), hashes[part] & ~_LOW
        found = self._slots.take(slot) ^ high
        again = np.flatnonzero(found > _LOW)
        found[again] = self._slots.take(slot[again] ^ 1) ^ high[again]
        codes[part] = found
        return np.asarray(part.start + again[found[again] > _LOW])

    def _remember(self, hashes: _Hashes, codes: NDArray[np.uint32]) -> None:
        hashes, codes = hashes[codes <= _LOW], codes[codes <= _LOW]
        slot = hashes & _LOW
        self._slots[slot ^ (self._slots[slot] != 0)] = (hashes & ~_LOW) | codes
