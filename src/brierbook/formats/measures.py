"""Cells that hold a number on some questions and a date on others, such as an outcome."""

import numpy as np
import polars as pl

from brierbook.formats.cells.quantities import read_quantities
from brierbook.formats.cells.text import as_text, distinct, is_coded
from brierbook.formats.cells.times import TimeColumn, settle_order
from brierbook.formats.rows import Part, Rows, blaming
from brierbook.model.columns import Bools, Floats, constant


def read_measures(
    rows: Rows, role: str, *, among: Bools, is_date: Bools, starts: Bools | bool = False
) -> Floats:
    """Read a role's cells on the rows in `among`. Empty and unreadable cells are NaN."""
    if not rows.has(role):
        return constant(np.nan, rows.size)
    values = np.full(rows.size, np.nan)
    for part in rows.having(role):
        chosen = np.flatnonzero(among[part.span])
        cells, dates = part.column(role).gather(chosen), is_date[part.span][chosen]
        begin = np.broadcast_to(starts, rows.size)[part.start + chosen]
        values[part.start + chosen] = convert(rows, part, cells, dates, begin)
    return values


def convert(rows: Rows, part: Part, cells: pl.Series, is_date: Bools, starts: Bools) -> Floats:
    """Read cells of one column. A bare date is the end of its day, unless it `starts` a span."""
    options, values = rows.options, np.full(len(cells), np.nan)
    with blaming(part):
        if is_date.any():
            dates = TimeColumn(cells.filter(is_date), options.date_order)
            order, notes = settle_order(dates, rows.time_columns, options.date_order)
            rows.note(part, notes)
            first, last = (
                dates.read(order, part.zone(options), deadline=end)[0] for end in (False, True)
            )
            values[is_date] = np.where(starts[is_date], first, last)
        numbers, semicolons = cells.filter(~is_date), part.table.delimiter == ";"
        if numbers.dtype.is_numeric():
            values[~is_date] = read_quantities(numbers, options.decimal, semicolons=semicolons)
        else:
            # Coding them afresh leaves out the values on other rows, which prove nothing here.
            words = distinct(as_text(numbers) if is_coded(numbers) else numbers)
            # Outside delimited text, numbers reach here written with a point whatever the locale.
            typed = part.table.delimiter or words.names.str.contains(",", literal=True).any()
            decimal = options.decimal if typed else "point"
            read = read_quantities(words.names.alias(cells.name), decimal, semicolons=semicolons)
            values[~is_date] = words.spread(read, np.nan)
    return values


def written(value: float, *, is_date: bool) -> str:
    """Write a value back for a message."""
    return str(np.datetime64(int(value), "s")) if is_date else f"{value:.12g}"
