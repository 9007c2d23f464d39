"""Tables that are already in memory: lists of dicts, and polars and pandas frames."""

import json
import math
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

import numpy as np
import polars as pl

from brierbook.errors import UnreadableError
from brierbook.formats.tables import limits
from brierbook.formats.tables.table import Table, assemble, column_names
from brierbook.model.columns import Ints
from brierbook.model.wording import quote


def from_records(name: str, records: Sequence[Any], lines: Sequence[int] | None = None) -> Table:
    """Make a table with a column for every key. Lines default to places in the list."""
    numbered = list(zip(lines or range(1, len(records) + 1), records, strict=True))
    kept = [(line, record) for line, record in numbered if isinstance(record, Mapping)]
    keys = list({key: None for _, record in kept for key in record})
    columns = [
        _column(name, title, [record.get(key) for _, record in kept])
        for key, title in zip(keys, column_names(keys, name), strict=True)
    ]
    table = _table(name, pl.DataFrame(columns), np.array([line for line, _ in kept], np.int32))
    table.broken = [
        (line, f"{quote(_text(name, record))} is not a record of names and values")
        for line, record in numbered
        if not isinstance(record, Mapping)
    ]
    return table


def from_book(name: str, book: Mapping[str, Any]) -> list[Table]:
    """Split a book, `{"questions": […], "forecasts": […]}`, into its tables."""
    tables = []
    for part in ("forecasts", "questions"):
        records = book.get(part, [])
        if not isinstance(records, list | tuple):
            raise UnreadableError(f"{name}: {quote(part)} must be a list of records.")
        if records or part == "forecasts":
            table = from_records(f"{name} [{part}]", records)
            table.lists_questions, table.in_book = part == "questions", True
            tables.append(table)
    return tables


def with_fields(tables: list[Table], name: str, document: Mapping[str, Any]) -> list[Table]:
    """Give tables the plain fields of the document that they came in."""
    about = {str(key): str(v) for key, v in document.items() if isinstance(v, str | int | float)}
    for table in tables:
        table.about, table.document = about, name
    return tables


def from_polars(name: str, frame: pl.DataFrame) -> Table:
    titles = column_names(frame.columns, name)
    columns = [_simplified(name, column.alias(t)) for column, t in zip(frame, titles, strict=True)]
    return _table(name, pl.DataFrame(columns), np.arange(1, frame.height + 1))


def from_pandas(name: str, frame: Any) -> Table:
    """Convert by way of numpy, since polars' own conversion needs pyarrow."""
    if any(level is not None and level not in frame.columns for level in frame.index.names):
        frame = frame.reset_index()
    columns = []
    for place, title in enumerate(column_names(list(frame.columns), name)):
        column = frame.iloc[:, place]
        if getattr(column.dtype, "tz", None) is not None:
            moments = column.dt.tz_convert(None).to_numpy("datetime64[us]")
            columns.append(pl.Series(title, moments).dt.replace_time_zone("UTC"))
        elif column.dtype.kind == "M":
            columns.append(pl.Series(title, column.to_numpy("datetime64[us]")))
        elif isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
            columns.append(pl.Series(title, column.to_numpy()))
        else:
            cells = column.astype(object).where(column.notna(), None).tolist()
            columns.append(_column(name, title, cells))
    return from_polars(name, pl.DataFrame(columns))


def _table(name: str, frame: pl.DataFrame, lines: Ints) -> Table:
    return assemble(name, [(frame, lines[: frame.height])])


def _simplified(name: str, column: pl.Series) -> pl.Series:
    """Leave only text, doubles, whole numbers, dates and times."""
    kind = column.dtype
    if kind.is_float():
        # By way of text, so that a single-precision 0.7 does not become 0.699999988.
        exact = column if kind == pl.Float64 else column.cast(pl.String).cast(pl.Float64)
        return exact.fill_nan(None)
    if kind.is_integer() or isinstance(kind, pl.String | pl.Date | pl.Datetime):
        return column
    if isinstance(kind, pl.Categorical | pl.Enum | pl.Boolean | pl.Null | pl.Decimal):
        return column.cast(pl.String)
    return _column(name, column.name, column.to_list())


def _column(name: str, title: str, cells: list[Any]) -> pl.Series:
    kinds = set(map(type, cells)) - {type(None)}
    if kinds == {float}:
        return pl.Series(title, cells, pl.Float64).fill_nan(None)
    try:
        texts = cells if kinds == {str} else [_text(name, cell) for cell in cells]
        return pl.Series(title, texts, pl.String)
    except UnicodeEncodeError as error:
        raise UnreadableError(f"{name}: {quote(title)} holds half of a character.") from error


def _text(name: str, cell: Any) -> str | None:
    if isinstance(cell, np.ndarray | np.generic):
        cell = cell.tolist()
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return None
    if isinstance(cell, date):
        return cell.isoformat()
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    if isinstance(cell, list | tuple | dict):
        _check_nesting(name, cell)
        return json.dumps(cell, default=str, ensure_ascii=False, skipkeys=True)
    return str(cell)


def _check_nesting(name: str, cell: Any) -> None:
    level = [cell]
    for _ in range(limits.NESTING):
        inner = (item for c in level for item in (c.values() if isinstance(c, dict) else c))
        if not (level := [item for item in inner if isinstance(item, list | tuple | dict)]):
            return
    raise limits.too_large(name, "the nesting of a value", limits.NESTING, "levels")
