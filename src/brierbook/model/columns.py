"""The kinds of column that a book is made of."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Any, Self, TypeAlias, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from brierbook.model.parallel import in_parallel, stretches

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Bools: TypeAlias = NDArray[np.bool_]

_T = TypeVar("_T", bound=np.generic)


def constant(value: float, size: int) -> NDArray[Any]:
    """Return a column that repeats one value and takes no memory, as absent columns do."""
    return np.broadcast_to(value, size)


def _is_constant(column: NDArray[Any]) -> bool:
    return column.strides == (0,) and len(column) > 0


def is_absent(column: Floats) -> bool:
    """Tell, without reading it, whether a column is one that the input did not have."""
    return _is_constant(column) and bool(np.isnan(column[0]))


def take(column: NDArray[_T], rows: Ints) -> NDArray[_T]:
    """Return `column[rows]`, keeping a constant column free."""
    if _is_constant(column):
        return constant(column[0], len(rows))
    taken = np.empty(len(rows), column.dtype)
    in_parallel(lambda part: np.copyto(taken[part], column.take(rows[part])), stretches(len(rows)))
    return taken


def occurs(codes: Ints, size: int, *, where: Bools) -> Bools:
    """Tell, for each code below `size`, whether it is on any of the rows marked by `where`."""
    found = np.zeros(size + 1, np.bool_)
    for part in stretches(len(codes)):
        found[codes[part][where[part]]] = True
    return found[:size]


def first_rows(codes: Ints, size: int) -> Ints:
    """Return the first row that holds each code below `size`, or `len(codes)` if none does."""
    first = np.full(size + 1, len(codes), np.int32)  # The spare slot takes the code -1.
    for part in stretches(len(codes)):
        np.minimum.at(first, codes[part], np.arange(part.start, part.stop, dtype=np.int32))
    return first[:size]


@dataclass(frozen=True, slots=True)
class Columnar:
    """The base of a table whose fields are arrays of one length."""

    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def __getitem__(self, rows: slice | Ints) -> Self:
        columns = (getattr(self, field.name) for field in fields(self))
        return type(self)(*(c[rows] if isinstance(rows, slice) else take(c, rows) for c in columns))

    def __setitem__(self, rows: slice, other: Self) -> None:
        for field in fields(self):
            getattr(self, field.name)[rows] = getattr(other, field.name)


@dataclass(frozen=True, slots=True)
class Labels:
    """A column of text, as codes into its distinct names. The code -1 is an empty cell."""

    codes: Ints
    names: pl.Series

    @classmethod
    def repeat(cls, name: str | None, size: int) -> Labels:
        names = pl.Series([] if name is None else [name], dtype=pl.String)
        return cls(np.broadcast_to(np.int32(len(names) - 1), size), names)

    def __getitem__(self, row: int) -> str | None:
        code = int(self.codes[row])
        return None if code < 0 else str(self.names[code])

    def take(self, rows: Ints) -> Labels:
        return Labels(take(self.codes, rows), self.names)

    def spread(self, by_name: NDArray[_T], empty: float) -> NDArray[_T]:
        """Turn one value for each name into one for each row."""
        return take(np.append(by_name, np.array(empty, by_name.dtype)), self.codes)

    def to_series(self) -> pl.Series:
        return self.names.extend_constant(None, 1).gather(self.codes)


@dataclass(frozen=True, slots=True)
class Ragged:
    """A column of number lists: row i holds `values[starts[i] : starts[i] + lengths[i]]`."""

    values: Floats
    starts: Ints
    lengths: Ints

    @classmethod
    def empty(cls, size: int) -> Ragged:
        return cls(np.empty(0), constant(0, size), constant(0, size))

    @classmethod
    def packed(cls, values: Floats, lengths: Ints) -> Ragged:
        return cls(values, np.cumsum(lengths) - lengths, lengths)

    def __getitem__(self, row: int) -> Floats:
        return self.values[self.starts[row] : self.starts[row] + self.lengths[row]]

    def take(self, rows: Ints) -> Ragged:
        return Ragged(self.values, take(self.starts, rows), take(self.lengths, rows))

    def replacing(self, rows: Ints, other: Ragged) -> Ragged:
        """Return a copy in which `rows` hold the lists of `other`."""
        starts, lengths = self.starts.copy(), self.lengths.copy()
        starts[rows], lengths[rows] = other.starts + len(self.values), other.lengths
        return Ragged(np.concatenate([self.values, other.values]), starts, lengths)

    def followed_by(self, other: Ragged) -> Ragged:
        return Ragged(
            np.concatenate([self.values, other.values]),
            np.concatenate([self.starts, other.starts + len(self.values)]),
            np.concatenate([self.lengths, other.lengths]),
        )

    def matrix(self) -> Floats:
        """Return lists that are all of one length as the rows of a matrix."""
        return self.values[self.starts[:, None] + np.arange(self.lengths[0])]

    def flatten(self) -> tuple[Ints, Ints, Floats]:
        """Return the row, the place within its list and the value of every number."""
        rows = np.repeat(np.arange(len(self.lengths)), self.lengths)
        places = np.arange(len(rows)) - (np.cumsum(self.lengths) - self.lengths)[rows]
        return rows, places, self.values[self.starts[rows] + places]
