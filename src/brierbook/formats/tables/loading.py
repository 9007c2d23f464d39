"""Recognise an input by its content, and hand it to its reader."""

from collections.abc import Collection, Mapping, Sequence
from io import BytesIO
from os import PathLike
from typing import Any, Protocol, TypeAlias

import polars as pl

from brierbook.errors import UnreadableError, UsageError
from brierbook.formats.tables import limits
from brierbook.formats.tables.delimited import read_delimited
from brierbook.formats.tables.documents import is_json, read_json
from brierbook.formats.tables.encoding import as_utf8
from brierbook.formats.tables.records import from_book, from_pandas, from_polars, from_records
from brierbook.formats.tables.source import Source, open_source
from brierbook.formats.tables.table import Table


class PandasFrame(Protocol):
    @property
    def iloc(self) -> Any: ...


Data: TypeAlias = (
    str
    | PathLike[str]
    | pl.DataFrame
    | pl.LazyFrame
    | PandasFrame
    | Mapping[str, Any]
    | Sequence[Mapping[str, Any]]
    | Sequence[str | PathLike[str]]
)
"""A path, several paths, a polars or pandas frame, a list of dicts, or a book as a dict."""


def load_tables(
    data: Data, *, name: str, known: Collection[str], sheets: Sequence[str] = ()
) -> list[Table]:
    """Read the tables in `data`. `known` column names help to find a header below a title."""
    if isinstance(data, str | PathLike):
        return _read_file(open_source(data), known, sheets)
    if isinstance(data, pl.DataFrame | pl.LazyFrame):
        return [from_polars(name, data.lazy().collect())]
    if isinstance(data, Mapping) and "forecasts" in data:
        return from_book(name, data)
    if isinstance(data, Sequence) and not isinstance(data, bytes):
        paths = [item for item in data if isinstance(item, str | PathLike)]
        if not paths or len(paths) < len(data):
            return [from_records(name, data)]
        return [table for path in paths for table in _read_file(open_source(path), known, sheets)]
    if hasattr(data, "iloc") and hasattr(data, "columns"):
        return [from_pandas(name, data)]
    raise UsageError(
        f"Cannot read {name} of type {type(data).__name__}. Give a path, a polars or pandas "
        "frame, a list of dicts, or a dict with “forecasts” and “questions”."
    )


def _read_file(source: Source, known: Collection[str], sheets: Sequence[str]) -> list[Table]:
    if source.starts_with(b"PK\x03\x04"):
        from brierbook.formats.tables.workbook import read_workbook

        return read_workbook(source, known, sheets)
    if source.starts_with(b"\xd0\xcf\x11\xe0"):
        raise UnreadableError(
            f"{source.name} is an old .xls workbook, or has a password. Save it as plain xlsx."
        )
    if source.starts_with(b"PAR1"):
        return [_read_parquet(source)]
    source, notes = as_utf8(source)
    tables = read_json(source) if is_json(source) else [read_delimited(source, known)]
    tables[0].notes[:0] = notes
    return tables


def _read_parquet(source: Source) -> Table:
    try:
        scan = pl.scan_parquet(BytesIO(source.data))
        if scan.select(pl.len()).collect().item() > limits.ROWS:
            raise limits.too_large(source.name, "its length", limits.ROWS, "rows")
        return from_polars(source.name, scan.collect())
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        cause = str(error).splitlines()[0]
        raise UnreadableError(f"{source.name} is a damaged Parquet file: {cause}.") from error
