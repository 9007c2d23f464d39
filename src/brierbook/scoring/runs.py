"""Group-by on sorted columns: sorting, runs of equal keys, and blocks worked on in parallel."""

from collections.abc import Callable
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from brierbook.model.columns import Bools, Floats, Ints, take
from brierbook.model.parallel import in_parallel, stretches

_R = TypeVar("_R")

# Small enough that a block's temporary arrays stay in the processor's cache.
BLOCK_ROWS = 1 << 16


def stable_order(keys: Ints) -> Ints:
    """Return the stable argsort of non-negative integers.

    >>> stable_order(np.array([7, 0, 7, 3])).tolist()
    [1, 3, 0, 2]
    """
    return sort_into_order(keys.astype(np.int64))


def sort_into_order(keys: Ints) -> Ints:
    """Do as `stable_order` to 64-bit keys that are no longer needed, reusing their memory."""
    index_bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + index_bits > 63:
        return np.argsort(keys, kind="stable")
    # Sorting keys that carry their own index is several times faster than any argsort.
    keys <<= index_bits
    for part in stretches(len(keys)):
        keys[part] |= np.arange(part.start, part.stop)
    keys.sort()
    keys &= (1 << index_bits) - 1
    return keys


def order_within(groups: Ints, values: Floats) -> Ints:
    """Return the stable order by group, and then by value. Groups are numbered from 0.

    >>> order_within(np.array([1, 0, 1, 0]), np.array([0.5, 2.0, 0.25, -1.0])).tolist()
    [3, 1, 2, 0]
    """
    # The values are sorted by as many of their leading bits as fit beside the group and the index.
    bits = min(62 - len(values).bit_length() - int(groups.max()).bit_length(), 52)
    lowest, spread = values.min(), np.ptp(values) or 1
    keys = np.empty(len(values), np.int64)

    def fill(part: slice) -> None:
        steps = ((values[part] - lowest) / spread * (2**bits - 1)).astype(np.int64)
        keys[part] = np.left_shift(groups[part], bits, dtype=np.int64) | steps

    in_parallel(fill, stretches(len(keys)))
    order = sort_into_order(keys)
    ordered, group = take(values, order), take(groups, order)
    if ((ordered[1:] < ordered[:-1]) & (group[1:] == group[:-1])).any():
        return order[np.lexsort((ordered, group))]
    return order


def run_heads(*keys: NDArray[Any]) -> Bools:
    """Mark the rows at which any of the sorted keys changes, and the first."""
    heads = np.zeros(len(keys[0]), np.bool_)
    heads[:1] = True
    for key in keys:
        heads[1:] |= key[1:] != key[:-1]
    return heads


class Runs:
    """The stretches of consecutive rows whose keys are all equal."""

    def __init__(self, *keys: NDArray[Any]) -> None:
        self.heads = run_heads(*keys)
        self.starts: Ints = np.flatnonzero(self.heads)
        self.sizes: Ints = np.diff(self.starts, append=len(self.heads))

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def lasts(self) -> Ints:
        return self.starts + self.sizes - 1

    @property
    def all_single(self) -> bool:
        return len(self) == len(self.heads)

    def ids(self) -> Ints:
        """Return the run that each row is in."""
        return np.cumsum(self.heads) - 1

    def sum(self, values: Floats | Bools) -> Floats:
        if self.all_single:
            return values.astype(np.float64, copy=False)
        if len(self) < len(values) / 2:
            return np.add.reduceat(values, self.starts, dtype=np.float64)
        # Where most runs are one row long, it is quicker to add just the other rows to their runs.
        sums = values.take(self.starts).astype(np.float64, copy=False)
        np.add.at(sums, self._later - np.arange(1, len(self._later) + 1), values.take(self._later))
        return sums

    @cached_property
    def _later(self) -> Ints:
        return np.flatnonzero(~self.heads)

    def spread(self, by_run: NDArray[Any]) -> NDArray[Any]:
        """Turn one value for each run into one for each row."""
        return by_run if self.all_single else np.repeat(by_run, self.sizes)


def sum_by(codes: Ints, values: Floats | Bools, size: int) -> Floats:
    return np.bincount(codes, values, size).astype(np.float64, copy=False)


def ratio(above: Floats | float, below: Floats | Ints, otherwise: float = np.nan) -> Floats:
    """Divide where `below` is positive."""
    quotient = np.full(np.broadcast(above, below).shape, otherwise, np.float64)
    np.divide(above, below, out=quotient, where=below > 0)
    return quotient


def map_blocks(sorted_keys: Ints, work: Callable[[slice], _R]) -> list[_R]:
    """Call `work` on slices that never split a key, on every core, and keep their order."""
    cuts = np.searchsorted(sorted_keys, sorted_keys[BLOCK_ROWS::BLOCK_ROWS])
    edges = sorted({0, *cuts.tolist()})
    blocks = [slice(*pair) for pair in pairwise([*edges, len(sorted_keys)])]
    return in_parallel(work, blocks)
