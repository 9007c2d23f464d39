"""Read many rows of numbers into a frame."""

from collections.abc import Mapping
from functools import reduce

import polars as pl
from sqlalchemy import ColumnElement, Table, Text, cast, func, select, true

from brierbook.ledger.view import View

_POSITIONS_AT_ONCE = 1_000_000


def read_frame(
    view: View,
    table: Table,
    columns: Mapping[str, type[int | float]],
    where: ColumnElement[bool],
    *,
    few: bool = False,
) -> pl.DataFrame:
    """Return some columns of whole numbers or decimal strings, after `position` and in its order.

    The database writes them as CSV, which takes a third of the time of making an object of each.
    Unless `where` picks `few` rows by an index, they are read a stretch at a time.
    """
    schema = {"position": int, **columns}
    cells: list[ColumnElement[str]] = [
        func.coalesce(cast(table.c[name], Text), "") for name in schema
    ]
    lines = select(func.aggregate_strings(reduce(lambda a, b: a + "," + b, cells), "\n"))
    frames = [pl.DataFrame(schema=schema)]
    starts = range(0, view.size + 1, _POSITIONS_AT_ONCE)
    stretches = [table.c.position.between(at, at + _POSITIONS_AT_ONCE - 1) for at in starts]
    for some in [true()] if few else stretches:
        if text := view.connection.scalar(lines.where(where, some)):
            frames.append(pl.read_csv(text.encode(), has_header=False, schema=frames[0].schema))
    frame = pl.concat(frames, rechunk=True)
    return frame if frame["position"].is_sorted() else frame.sort("position")
