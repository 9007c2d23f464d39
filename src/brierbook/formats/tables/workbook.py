"""Excel workbooks."""

import re
import zipfile
import zlib
from collections.abc import Collection, Sequence
from io import BytesIO
from typing import IO

import fastexcel
import numpy as np
import polars as pl

from brierbook.errors import AmbiguousError, UnreadableError
from brierbook.formats.tables import limits
from brierbook.formats.tables.source import Source
from brierbook.formats.tables.table import (
    HEADER_SEARCH_ROWS,
    Table,
    assemble,
    column_names,
    find_header,
)
from brierbook.model.intake import Note
from brierbook.model.wording import listing, quote

_MOMENT = r"^(\d{4}-\d\d-\d\d) \d\d:\d\d:\d\d$"
_CELL = re.compile(rb"<(?:\w+:)?c\s[^>]*?\br=[\"']([A-Za-z]+)(\d+)")


def read_workbook(source: Source, known: Collection[str], wanted: Sequence[str]) -> list[Table]:
    """Read those of the sheets named that it has, or else the only one with a table on it."""
    data = source.data[:]
    try:
        _check_size(source.name, data)
        book = fastexcel.read_excel(data)
        wanted = [name for name in wanted if name in book.sheet_names]
        sheets = {name: _cells(book, name) for name in wanted or book.sheet_names}
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        cause = str(error).splitlines()[0]
        raise UnreadableError(f"{source.name} is not a readable xlsx workbook: {cause}.") from error

    sheets = {name: cells for name, cells in sheets.items() if cells.height}
    if not sheets:
        raise UnreadableError(f"{source.name} is empty.")
    headers = {
        name: find_header(cells.head(HEADER_SEARCH_ROWS).rows(), known)
        for name, cells in sheets.items()
    }
    chosen = list(sheets)
    if not wanted:
        chosen = [name for name in sheets if headers[name][1] > 1]
        if len(chosen) > 1:
            raise AmbiguousError(
                f"{source.name} has tables on the sheets {listing(map(quote, chosen))}. "
                "Name each one to read with --sheet NAME."
            )
        chosen = chosen or [max(sheets, key=lambda name: headers[name][1])]

    tables = []
    for name in chosen:
        cells, header = sheets[name], headers[name][0]
        body = cells.slice(header + 1)
        body.columns = column_names(cells.row(header), source.name)
        label = source.name if len(chosen) == 1 else f"{source.name} [{name}]"
        tables.append(assemble(label, [(body, np.arange(body.height) + header + 2)]))
        tables[-1].sheet = name
        if len(sheets) > 1 and not wanted:
            tables[-1].notes.append(Note("sheet", f"Read the sheet {quote(name)}."))
    return tables


def _cells(book: fastexcel.ExcelReader, sheet: str) -> pl.DataFrame:
    """Return a sheet as the text that a CSV of it would hold."""
    texts, numbers = (
        book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes=kind).to_polars()
        for kind in ("string", "float")
    )
    columns = []
    for text, number in zip(texts, numbers, strict=True):
        # As text, a number comes rounded to nine places, and a date with a time of midnight.
        rounded = (text.cast(pl.Float64, strict=False) != number).fill_null(False)
        exact = number.cast(pl.String).zip_with(rounded, text)
        if exact.filter(exact.str.contains(_MOMENT)).str.ends_with(" 00:00:00").all():
            exact = exact.str.replace(_MOMENT, "$1")
        columns.append(exact.alias(text.name))
    return pl.DataFrame(columns)


def _check_size(name: str, data: bytes) -> None:
    with zipfile.ZipFile(BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise zipfile.BadZipFile("it is a zip file of something else")
        limits.take_room(size=(size := sum(member.file_size for member in archive.infolist())))
        if size > limits.DOCUMENT_BYTES:
            raise limits.too_large(name, "its unpacked size", limits.DOCUMENT_BYTES, "bytes")
        for member in archive.infolist():
            with archive.open(member) as part:
                limits.take_room(cells=(area := _area(part)))
                if area > limits.SHEET_CELLS:
                    raise limits.too_large(name, "a sheet's area", limits.SHEET_CELLS, "cells")


def _area(part: IO[bytes]) -> int:
    """Measure a sheet to its furthest cell. The reader allocates all of that, however empty."""
    width = height = 0
    tail = b""
    while piece := part.read(1 << 22):
        if cells := _CELL.findall(tail + piece):
            letters, digits = zip(*cells, strict=True)
            width = max(width, *map(_column_number, set(letters)))
            height = max(height, *(int(number[:12]) for number in set(digits)))
        tail = piece[-256:]
    return width * height


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[:8].upper()[::-1]))
