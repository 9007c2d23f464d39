"""Numbers of any size, with one convention for decimals and thousands in each column."""

import numpy as np
import polars as pl

from brierbook.errors import AmbiguousError
from brierbook.formats.cells.text import fold
from brierbook.formats.options import Decimal
from brierbook.model.columns import Floats
from brierbook.model.wording import quote

# Scores square and sum these, which must stay finite.
LARGEST = 1e30
_MARKS: dict[Decimal, tuple[str, str]] = {"point": (".", ","), "comma": (",", ".")}


def read_quantities(cells: pl.Series, decimal: Decimal | None, *, semicolons: bool) -> Floats:
    """Return the numbers in some cells, and NaN where there is none.

    >>> read_quantities(pl.Series(["1.234,5", "2.000", "−3"]), None, semicolons=False).tolist()
    [1234.5, 2000.0, -3.0]
    """
    if cells.dtype.is_numeric():
        numbers = cells.cast(pl.Float64).to_numpy()
    else:
        text = fold(cells.cast(pl.String).fill_null("")).str.replace("−", "-", literal=True)
        text = text.str.replace_all(r"\b[ '’](\d\d\d)\b", "$1")
        text = text.str.replace(r"^\((.+)\)$|^(.+)-$", "-$1$2")  # As accountants write a minus.
        ways = {name: _read(text, *marks) for name, marks in _MARKS.items()}
        numbers = ways[decimal or _infer(cells.name, text, ways, semicolons)]
    return np.where(np.abs(numbers) <= LARGEST, numbers, np.nan)


def _read(text: pl.Series, decimal: str, thousands: str) -> Floats:
    whole = rf"([1-9]\d{{0,2}}(\{thousands}\d{{3}})+|\d*)"
    fits = text.str.contains(rf"^[+-]?{whole}(\{decimal}\d*)?(e[+-]?\d+)?$")
    plain = text.str.replace_all(thousands, "", literal=True).str.replace(
        decimal, ".", literal=True
    )
    return np.where(fits, plain.cast(pl.Float64, strict=False).to_numpy(), np.nan)


def _infer(name: str, text: pl.Series, ways: dict[Decimal, Floats], semicolons: bool) -> Decimal:
    point, comma = ways["point"], ways["comma"]
    doubtful = text.filter((point < comma) | (point > comma))
    only_point = text.filter(np.isnan(comma) & ~np.isnan(point))
    only_comma = text.filter(np.isnan(point) & ~np.isnan(comma))
    if len(only_point) and len(only_comma):
        cause = f"{quote(name)} has both {quote(only_point[0])} and {quote(only_comma[0])}."
    elif len(only_comma):
        return "comma"
    elif len(only_point) or not len(doubtful):
        return "point"
    elif not semicolons and not doubtful.str.contains(",", literal=True).any():
        return "point"  # 1.234 means thousands only where commas are decimals.
    else:
        cause = f"{quote(doubtful[0])} in {quote(name)} could have decimals or thousands."
    raise AmbiguousError(f"{cause} Name the decimal mark with --decimal point or --decimal comma.")
