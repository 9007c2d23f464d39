"""Probabilities, as fractions or percentages, with a decimal point or comma."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from brierbook.errors import AmbiguousError
from brierbook.formats.cells.text import as_text, distinct, fold, is_coded
from brierbook.formats.options import Scale
from brierbook.model.columns import Bools, Floats
from brierbook.model.intake import Note
from brierbook.model.wording import count, quote

_PERCENT_HEADER = re.compile(r"%|per ?cent|pct|\b0\s*(-|–|to)\s*100\b", re.IGNORECASE)
# A scale is inferred when its evidence outnumbers the other's at least this much.
_MAJORITY = 2


@dataclass(frozen=True, slots=True)
class Probabilities:
    values: Floats
    """From 0 to 1, and NaN where the cell is unusable."""
    why: Callable[[int], str]
    """The reason that a row's value is NaN."""
    notes: list[Note]
    scale: Scale


def is_titled_percent(header: str) -> bool:
    return bool(_PERCENT_HEADER.search(header))


def read_numbers(column: pl.Series) -> tuple[Floats, Bools]:
    """Return numbers too small to have thousands separators, and which had a percent sign."""
    if is_coded(column):
        cells = distinct(column)
        numbers, signed = read_numbers(cells.names)
        return cells.spread(numbers, np.nan), cells.spread(signed, False)
    numbers = column.cast(pl.Float64, strict=False).to_numpy(writable=True)
    signed = np.zeros(len(column), np.bool_)
    if column.dtype == pl.String and len(odd := np.flatnonzero(np.isnan(numbers))):
        text = fold(column.gather(odd).fill_null(""))
        bare = text.str.replace(r" ?(%|per ?cent)$", "").str.replace(r"^% ?", "")
        signed[odd] = (bare != text).to_numpy()
        bare = bare.str.replace(",", ".", literal=True).str.replace("−", "-", literal=True)
        numbers[odd] = bare.cast(pl.Float64, strict=False).to_numpy()
    return numbers, signed


def read_probabilities(
    column: pl.Series, role: str, scale: Scale | None, counted: Bools
) -> Probabilities:
    """Read a column on one scale, inferred from its `counted` rows unless it is given."""
    numbers, signed = read_numbers(column)
    notes: list[Note] = []
    if scale is None:
        scale, notes = _infer_scale(column.name, numbers, counted & ~signed, bool(signed.any()))
    elif scale == "percent" and signed.any():
        small = int(np.count_nonzero(counted & ~signed & (numbers > 0) & (numbers < 1)))
        notes = [Note("scale", f"Percentages make {_tiny(small)}")] if small else []
    if scale == "percent":
        numbers /= 100
    elif signed.any():
        numbers[signed] /= 100
    outside = (numbers < 0) | (numbers > 1)
    numbers[outside] = np.nan

    def why(row: int) -> str:
        cell = as_text(column.slice(row, 1))[0]
        if cell is None or not cell.strip():
            return f"there is no {role}"
        if outside[row]:
            top = "100%" if scale == "percent" or signed[row] else "1"
            return f"{role} {cell.strip()} is outside 0 to {top}"
        return f"{role} {quote(cell)} is not a number"

    return Probabilities(numbers, why, notes, scale)


def _tiny(number: int) -> str:
    made = f"{count(number, 'number')} below 1 less than 1%"
    return f"{made}; if 0.7 was meant as 70%, correct the file."


def _infer_scale(
    name: str, numbers: Floats, bare: Bools, any_signed: bool
) -> tuple[Scale, list[Note]]:
    below = int(np.count_nonzero(bare & (numbers > 0) & (numbers < 1)))
    above = int(np.count_nonzero(bare & (numbers > 1) & (numbers <= 100)))
    titled = is_titled_percent(name)

    if above >= max(1, _MAJORITY * below) or (titled and above >= below):
        text = f"Read {quote(name)} as percentages."
        if below:
            text += f" That makes {_tiny(below)}"
        elif not titled and not (bare & (numbers > 10)).any():
            text += " None is above 10%; marks out of ten and odds must be converted first."
        return "percent", [Note("scale", text)]
    # Among cells such as 70%, a bare 1 could as well be 1% as certainty.
    lone_ones = any_signed and not below and (bare & (numbers == 1)).any()
    if below >= _MAJORITY * above and not titled and not lone_ones:
        if any_signed and (bare & (numbers > 0)).any():
            text = f"Read numbers without a % sign in {quote(name)} as fractions: 0.7 is 70%."
            return "fraction", [Note("scale", text)]
        return "fraction", []
    above += int(np.count_nonzero(bare & (numbers == 1)))
    raise AmbiguousError(
        f"{quote(name)} could hold fractions or percentages: without a % sign it has "
        f"{count(below, 'number')} below 1, and {above:,} from 1 to 100. "
        "Say which with --scale fraction or --scale percent."
    )
