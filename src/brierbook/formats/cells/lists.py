"""Cells that hold a list, written as JSON or with a separator."""

import json
import math
import re
from typing import Any

import numpy as np
import polars as pl

from brierbook.formats.cells.quantities import LARGEST
from brierbook.model.columns import Bools, Labels, Ragged

INTERVAL_SIGN = r"(?i)^\s*[\d.,]+ ?%.*\d.*( and | to |-|–).*\d"
"""Tells an interval in words from a probability."""
_INTERVAL = re.compile(
    r"(\d+(?:[.,]\d+)?) ?% ?(?:(?:sure|ci|interval):? )?(?:between |from )?"
    r"(.+?) (?:and|to) (.+?)\.?",
    re.IGNORECASE,
)


def read_names(text: str) -> list[str]:
    """Read a list of names.

    >>> read_names('["tea", "a, b"]'), read_names("tea | a, b")
    (['tea', 'a, b'], ['tea', 'a, b'])
    """
    items = _decoded(text)
    if not isinstance(items, list):
        separator = next((sign for sign in "|;" if sign in text), ",")
        items = [item.strip(" '\"") for item in text.strip("[]").split(separator)]
    return [" ".join(str(item).split()) for item in items]


def read_quantile_pairs(text: str) -> list[tuple[str, str | float]]:
    """Return the levels and values in a cell, or nothing if it holds neither form.

    >>> read_quantile_pairs("80% between 10 and 40"), read_quantile_pairs('{"0.5": 7}')
    ([('10%', '10'), ('90%', '40')], [('0.5', 7.0)])
    """
    if match := _INTERVAL.fullmatch(" ".join(text[:300].split())):
        tail = (100 - float(match[1].replace(",", "."))) / 2
        if not 0 <= tail < 50:
            return []
        return [(f"{tail:.9g}%", match[2]), (f"{100 - tail:.9g}%", match[3])]
    if not isinstance(pairs := _decoded(text), dict):
        return []
    return [
        (
            level,
            float(value) if type(value) in (int, float) and abs(value) <= LARGEST else str(value),
        )
        for level, value in pairs.items()
        if value is not None
    ]


def read_number_lists(cells: Labels) -> tuple[Ragged, Bools]:
    """Return each cell's numbers, with NaN for `null`, and which cells hold something else."""
    lists = [_numbers(text) for text in cells.names]
    lengths = np.array([len(numbers or ()) for numbers in lists], np.int64)
    values = pl.Series([numbers or [] for numbers in lists], dtype=pl.List(pl.Float64))
    flat = values.filter(lengths > 0).explode().to_numpy(writable=True)
    by_name = Ragged.packed(flat, lengths)
    unreadable = np.array([numbers is None for numbers in lists], np.bool_)
    return (
        Ragged(flat, cells.spread(by_name.starts, 0), cells.spread(lengths, 0)),
        cells.spread(unreadable, False),
    )


def _numbers(text: str) -> list[float] | None:
    items = _decoded(text)
    if not isinstance(items, list):
        items = [item for item in re.split(r"[|;,\s]+", text.strip("[] ")) if item]
    try:
        return [math.nan if item in (None, "None") else float(item) for item in items]
    except (TypeError, ValueError, OverflowError):
        return None


def _decoded(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
