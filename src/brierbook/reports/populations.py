"""Set each forecaster's population beside their name, so that no program passes for a person."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeAlias

import polars as pl

from brierbook.model.records import POPULATIONS, Population
from brierbook.reports.grids import Column, Grid

Populations: TypeAlias = Mapping[str, Population]
"""By name. A consensus has none."""
_GIVE_WAY = ("range", "Coverage")
"""A Brier board already fills 80 columns, so there these make room."""


def in_grid(grid: Grid, populations: Populations) -> Grid:
    """Add a column, unless everyone is of one population."""
    if len(set(populations.values())) < 2:
        return grid
    columns = []
    for column in grid.columns:
        columns.append(replace(column, spare=column.spare or column.heading in _GIVE_WAY))
        if column.of == "person":
            found = (populations.get(name) for name in column.cells)
            words = [POPULATIONS[own] if own else "" for own in found]
            columns.append(Column("Population", words, "aside"))
    return replace(grid, columns=columns)


def in_frame(frame: pl.DataFrame, key: str, populations: Populations) -> pl.DataFrame:
    """Add a last column, which leaves the others where a program expects them."""
    if "population" in frame.columns:  # An imported column of that name was grouped by.
        frame = frame.rename({"population": "by_population"})
    found = pl.col(key).replace_strict(populations, default=None, return_dtype=pl.String)
    return frame.with_columns(population=found)


def in_document(scores: dict[str, Any], populations: Populations) -> None:
    """Add a field to each scorecard, standing and detail."""
    lists = [
        scores["forecasters"],
        *(group["forecasters"] for group in scores["groups"]),
        *(board["standings"] for board in scores["boards"]),
    ]
    for row in (row for rows in lists for row in rows):
        row["population"] = populations.get(row["name"])
    for row in scores["details"] or ():
        row["population"] = populations.get(row["forecaster"])
