"""Read many rows of numbers into a frame."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import TypeAlias

import polars as pl
from sqlalchemy import ColumnElement, Select, Table, Text, cast, func, select

from brierbook.ledger import tree
from brierbook.ledger.view import View

Columns: TypeAlias = Mapping[str, type[int | float]]
"""Of whole numbers, or of decimal strings."""

STRETCH = 1 << 16
"""A size of which the tree stores the hashes."""
_NULL = "-"


def read_frame(
    view: View, table: Table, columns: Columns, where: ColumnElement[bool]
) -> pl.DataFrame:
    """Return some columns of the rows that an index finds, after `position` and in its order.

    The database writes each as one text, which takes a sixth of the time of making an object of
    every cell.
    """
    schema = {"position": int, **columns}
    texts = view.connection.execute(_as_texts(table, tuple(schema)).where(where)).one()
    if texts[0] is None:
        return pl.DataFrame(schema=schema)
    frame = pl.DataFrame(list(map(_column, texts, schema, schema.values())))
    return frame if frame["position"].is_sorted() else frame.sort("position")


def read_whole(
    view: View, table: Table, columns: Columns, where: ColumnElement[bool], *, upto: int
) -> pl.DataFrame:
    """Do the same in a pass over a table whose rows never change, up to a position."""
    return pl.concat(_stretches(view, table, columns, where, upto), rechunk=True)


def _stretches(
    view: View, table: Table, columns: Columns, where: ColumnElement[bool], upto: int
) -> Iterator[pl.DataFrame]:
    """A whole stretch is kept under the hash of its entries, so it is never stale."""

    def read(after: int, last: int) -> pl.DataFrame:
        return read_frame(view, table, columns, where & table.c.position.between(after + 1, last))

    spans = [range(end - STRETCH, end) for end in range(STRETCH, upto + 1, STRETCH)]
    kept = {} if view.stretches is None else view.stretches
    asked = tuple(columns), str(where.compile(compile_kwargs={"literal_binds": True}))
    for span, entries in zip(spans, tree.hashes(view.connection, spans), strict=True):
        key, frame = kept.get((table, span), (None, None))
        if frame is None or key != (entries, asked):
            kept[table, span] = (entries, asked), (frame := read(span.start, span.stop))
        yield frame
    yield read(len(spans) * STRETCH, upto)


@lru_cache(maxsize=16)
def _as_texts(table: Table, names: tuple[str, ...]) -> Select[*tuple[str, ...]]:
    def cell(name: str) -> ColumnElement[str]:
        text = cast(table.c[name], Text)
        return func.coalesce(text, _NULL) if table.c[name].nullable else text

    return select(*(func.aggregate_strings(cell(name), "\n") for name in names))


def _column(text: str, name: str, kind: type[int | float]) -> pl.Series:
    schema = pl.Schema({name: kind})
    return pl.read_csv(text.encode(), has_header=False, schema=schema, null_values=_NULL)[name]
