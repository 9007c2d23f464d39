"""Recognise an input by its content, and hand it to its reader."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import polars as pl

from brierbook.errors import UnreadableError, UsageError
from brierbook.formats.tables import bundles, limits
from brierbook.formats.tables.delimited import read_delimited
from brierbook.formats.tables.documents import SeveralListsError, is_json, read_json
from brierbook.formats.tables.encoding import as_utf8
from brierbook.formats.tables.records import (
    from_book,
    from_pandas,
    from_polars,
    from_records,
    with_fields,
)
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
"""Paths of files, folders or zips, a polars or pandas frame, a list of dicts, or a book."""


@dataclass(frozen=True, slots=True)
class Loader:
    known: Collection[str]
    """Column names that help to find a header below a title."""
    sheets: Sequence[str] = ()
    marks: Collection[str] = ()
    """Column names that only exports have."""
    clutter: Collection[str] = ()
    """Names of files and folders to leave unopened within a folder or a zip."""
    passed_over: list[str] = field(default_factory=list)
    """Files in a folder or a zip that are sound, but hold no one table."""

    def load(self, data: Data, name: str) -> list[Table]:
        """Read the tables in `data`, calling it `name` if it is no file."""
        if isinstance(data, str | PathLike):
            return self._read_path(data)
        if isinstance(data, pl.DataFrame | pl.LazyFrame):
            return [from_polars(name, data.lazy().collect())]
        if isinstance(data, Mapping) and "forecasts" in data:
            return with_fields(from_book(name, data), name, data)
        if isinstance(data, Sequence) and not isinstance(data, bytes):
            paths = [item for item in data if isinstance(item, str | PathLike)]
            if not paths or len(paths) < len(data):
                return [from_records(name, data)]
            return [table for path in paths for table in self._read_path(path)]
        if hasattr(data, "iloc") and hasattr(data, "columns"):
            return [from_pandas(name, data)]
        raise UsageError(
            f"Cannot read {name} of type {type(data).__name__}. Give a path, a polars or pandas "
            "frame, a list of dicts, or a dict with “forecasts” and “questions”."
        )

    def _read_path(self, path: str | PathLike[str]) -> list[Table]:
        if path not in ("-", "") and os.path.isdir(path):  # noqa: PTH112 (it never raises)
            return self._read_bundle(bundles.in_folder(Path(path), self.clutter))
        if bundles.is_zip(source := open_source(path)):
            return self._read_bundle(bundles.in_zip(source, self.clutter))
        return self.read_file(source)

    def _read_bundle(self, sources: Iterable[Source]) -> list[Table]:
        tables, doubts = [], []
        for source in sources:
            try:
                tables += self.read_file(source)
            except SeveralListsError as error:
                self.passed_over.append(source.name)
                doubts.append(error)
        if not tables:
            raise doubts[0] if doubts else UsageError("No workbook has the sheets named.")
        for table in tables:
            table.in_bundle = True
        return tables

    def read_file(self, source: Source) -> list[Table]:
        known = {*self.known, *self.marks}
        if source.starts_with(b"PK\x03\x04"):
            from brierbook.formats.tables.workbook import read_workbook

            return read_workbook(source, known, self.sheets)
        if source.starts_with(b"\xd0\xcf\x11\xe0"):
            raise UnreadableError(
                f"{source.name} is an old .xls workbook, or has a password. Save it as plain xlsx."
            )
        if source.starts_with(b"PAR1"):
            return [_read_parquet(source)]
        source, notes = as_utf8(source)
        tables = (
            read_json(source) if is_json(source) else [read_delimited(source, known, self.marks)]
        )
        tables[0].notes[:0] = notes
        return tables


def _read_parquet(source: Source) -> Table:
    try:
        scan = pl.scan_parquet(BytesIO(source.data))
        rows = scan.select(pl.len()).collect().item()
        limits.take_room(cells=rows * scan.collect_schema().len())
        if rows > limits.ROWS:
            raise limits.too_large(source.name, "its length", limits.ROWS, "rows")
        return from_polars(source.name, scan.collect())
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        cause = str(error).splitlines()[0]
        raise UnreadableError(f"{source.name} is a damaged Parquet file: {cause}.") from error
