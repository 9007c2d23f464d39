"""The frames that readers work on, and expressions that several of them need."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import polars as pl

from brierbook.formats.cells.answers import YES
from brierbook.formats.tables.table import Table, spelt

FILE, LINE = "_file", "_line"


def as_frame(tables: Sequence[Table], names: Sequence[str], blanks: Sequence[str]) -> pl.LazyFrame:
    """Stack tables as text, under the reader's spelling of the columns that it `names`.

    The frame is lazy, so that columns which no reader looks at cost nothing.
    """
    files = pl.Enum(list(dict.fromkeys(table.file for table in tables)))
    spellings = {spelt(name): name for name in names}
    pieces = []
    # A hub has thousands of files, and planning a query for each would take longer than reading.
    for (schema, about), group in groupby(
        tables, lambda t: (list(t.frame.schema.items()), t.about)
    ):
        alike, columns = list(group), dict[str, pl.Expr]()
        for place, (header, kind) in enumerate(schema):
            text = pl.nth(place).cast(pl.String)
            text = text.str.strip_suffix(".0") if kind.is_float() else text
            columns.setdefault(spellings.get(spelt(header), header), text)
        for header, value in about.items():
            if spelt(header) in spellings:
                columns.setdefault(spellings[spelt(header)], pl.lit(value))
        of_row = np.repeat(np.arange(len(alike)), [table.frame.height for table in alike])
        columns[FILE] = pl.lit(pl.Series([table.file for table in alike], dtype=files)[of_row])
        columns[LINE] = pl.lit(pl.Series(np.concatenate([table.lines for table in alike])))
        pieces.append(pl.concat([table.frame for table in alike]).lazy().select(**columns))
    frame = pl.concat(pieces, how="diagonal")
    present = frame.collect_schema().names()
    return frame.with_columns(
        pl.exclude(FILE, LINE).str.strip_chars().replace(["", *blanks], None),
        *(
            pl.lit(None, pl.String).alias(name)
            for name in spellings.values()
            if name not in present
        ),
    )


def is_yes(column: str) -> pl.Expr:
    """Tell whether a flag is set, however a spreadsheet has since spelt it."""
    return pl.col(column).str.to_lowercase().is_in(YES).fill_null(False)


def number(column: str) -> pl.Expr:
    """Read a number that a reader only compares. Those that are scored get the full checks."""
    return pl.col(column).str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)


def key(product: str, *columns: str | pl.Expr) -> pl.Expr:
    """Put the product's name before its own ids, so that two products' ids never meet."""
    return pl.concat_str(pl.lit(product), *columns, separator="/")
