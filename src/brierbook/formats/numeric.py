"""Forecasts of a number or a date: CDFs, quantiles, and "80% between 10 and 40"."""

from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl

from brierbook.formats.cells.lists import read_number_lists, read_quantile_pairs
from brierbook.formats.cells.probabilities import read_numbers
from brierbook.formats.cells.text import distinct
from brierbook.formats.drafts import Drafts
from brierbook.formats.measures import convert, read_measures, written
from brierbook.formats.ranges import past_bound
from brierbook.formats.rows import Rows
from brierbook.model.book import Kind, Questions, Ranges
from brierbook.model.columns import Bools, Floats, Ints, Ragged
from brierbook.model.wording import count, quote
from brierbook.scoring.distributions import cdfs_from_quantiles
from brierbook.scoring.runs import Runs

# Levels are rounded to this many places, so that 7 × 0.05 is 0.35.
_PLACES = 9
# What rounding may do to a CDF's values.
_SLACK = 1e-9
_NOT_QUANTILES = 'is neither like “80% between 10 and 40” nor like {"0.1": 10, "0.9": 40}'
_BAD_LEVEL = "has a level that is not from 0 to 1"
_BAD_VALUE = "has a value that is not a number, or on a date question a whole date"

_Points = tuple[Ints, Floats, Floats]
"""Quantiles: the row that leads each one's forecast, its level and its value."""


def read_numeric(drafts: Drafts, questions: Questions, on: Bools) -> None:
    """Read the forecasts on the rows marked `on`. Those on a question with a range get a CDF."""
    rows, question = drafts.rows, drafts.facts.question.codes
    is_date = on & (questions.kind[question] == Kind.DATE)
    by_level = on & (rows.filled("quantile") | rows.filled("value"))
    by_cdf = on & ~by_level & rows.filled("cdf")
    found = [
        _from_rows(drafts, by_level, is_date),
        *_from_cells(rows, on & ~by_level & ~by_cdf, is_date),
    ]
    leader, level, value = map(np.concatenate, zip(*found, strict=True))
    order = np.lexsort((level, leader))
    order = order[rows.usable[leader[order]]]
    points = leader[order], level[order], value[order]

    ranges = questions.ranges[question]
    _check_quantiles(rows, points, ranges, is_date)
    forecasts = Runs(points[0])
    leaders = points[0][forecasts.starts]
    drafts.levels = drafts.levels.replacing(leaders, Ragged.packed(points[1], forecasts.sizes))
    drafts.quantiles = drafts.quantiles.replacing(
        leaders, Ragged.packed(points[2], forecasts.sizes)
    )

    ranged = drafts.leaders(on & ~by_cdf & ~np.isnan(ranges.low))
    cdfs = cdfs_from_quantiles(
        ranges[ranged],
        drafts.levels.take(ranged),
        drafts.quantiles.take(ranged),
        rows.options.density_floor,
    )
    drafts.distribution = drafts.distribution.replacing(ranged, cdfs)
    _read_cdfs(drafts, by_cdf, ranges)


def _from_rows(drafts: Drafts, among: Bools, is_date: Bools) -> _Points:
    rows, members = drafts.rows, np.flatnonzero(among)
    level, why = rows.probabilities("quantile", among)
    rows.skip(among & np.isnan(level), why)
    value = read_measures(rows, "value", among=among, is_date=is_date, starts=level < 0.5)
    rows.skip(among & ~rows.filled("value"), "there is no value")
    rows.skip(
        among & np.isnan(value), partial(rows.complaint, "value", "is not a number or a date")
    )
    level = np.round(level[members], _PLACES)
    drafts.join(members, np.unique(level, return_inverse=True)[1])
    return drafts.leader[members], level, value[members]


def _from_cells(rows: Rows, among: Bools, is_date: Bools) -> list[_Points]:
    """Read the `quantiles` column, or else an interval in words under `probability`."""
    found, waiting = [], among.copy()
    for role in ("quantiles", "probability"):
        for part in rows.having(role):
            chosen = np.flatnonzero((waiting & rows.filled(role))[part.span])
            cells = distinct(part.column(role).gather(chosen).cast(pl.String))
            pairs = [read_quantile_pairs(text) for text in cells.names]
            sizes = np.array([len(pair) for pair in pairs], np.int64)
            lists = Ragged.packed(np.arange(sizes.sum(), dtype=np.float64), sizes).take(cells.codes)
            owner, _, index = lists.flatten()
            flat = [pair for each in pairs for pair in each]
            levels, words, numbers = (
                pl.Series(part.roles[role][0], side, kind).gather(index.astype(np.int64))
                for side, kind in (
                    ([level for level, _ in flat], pl.String),
                    ([v if isinstance(v, str) else None for _, v in flat], pl.String),
                    ([None if isinstance(v, str) else v for _, v in flat], pl.Float64),
                )
            )
            leader = part.start + chosen[owner]
            level, signed = read_numbers(levels)
            level[signed] /= 100
            level = level.round(_PLACES)
            dates = is_date[leader]
            words = numbers.cast(pl.String).zip_with(pl.Series(dates) & words.is_null(), words)
            value = convert(rows, part, words, dates, starts=level < 0.5)
            value = np.where(words.is_null(), numbers, value)

            fault = partial(rows.complaint, role)
            rows.skip(part.start + chosen[lists.lengths == 0], partial(fault, _NOT_QUANTILES))
            rows.skip(np.unique(leader[~((level >= 0) & (level <= 1))]), partial(fault, _BAD_LEVEL))
            rows.skip(np.unique(leader[np.isnan(value)]), partial(fault, _BAD_VALUE))
            waiting[part.start + chosen] = False
            found.append((leader, level, value))
    rows.skip(waiting, "it has no quantiles or cdf, on a numeric question")
    return found


def _check_quantiles(rows: Rows, points: _Points, ranges: Ranges, is_date: Bools) -> None:
    leader, level, value = points

    def named(point: int) -> str:
        return f"{level[point]:g} ({written(value[point], is_date=is_date[leader[point]])})"

    follows = np.append(False, leader[1:] == leader[:-1])
    rows.skip_by_item(
        leader,
        follows & (np.diff(level, prepend=0) == 0),
        lambda point: f"it gives the quantile {level[point]:g} twice",
    )
    rows.skip_by_item(
        leader,
        follows & (np.diff(value, prepend=0) < 0),
        lambda point: f"the quantiles {named(point - 1)} and {named(point)} are out of order",
    )
    own = ranges[leader]
    rows.skip_by_item(
        leader,
        own.excludes(value),
        lambda point: (
            f"the quantile {named(point)} "
            + past_bound(own, point, value[point], is_date[leader[point]])
        ),
    )


def _read_cdfs(drafts: Drafts, among: Bools, ranges: Ranges) -> None:
    rows = drafts.rows
    lists, unreadable = read_number_lists(rows.text("cdf"))
    rows.skip(among & np.isnan(ranges.low), "a cdf needs the question's range_min and range_max")
    rows.skip(among & unreadable, lambda row: f"cdf {quote(rows.cell('cdf', row))} is not numbers")
    rows.skip(
        among & (lists.lengths != ranges.buckets + 1),
        lambda row: (
            f"the cdf has {count(lists.lengths[row], 'value')}, and "
            f"{count(ranges.buckets[row], 'bucket')} need {ranges.buckets[row] + 1:,}"
        ),
    )
    leaders = drafts.leaders(among)
    lists = lists.take(leaders)
    owner, place, cdf = lists.flatten()
    leader, own = leaders[owner], ranges[leaders]

    def at(point: int) -> str:
        return f"cdf[{place[point]}] = {cdf[point]:.9g}"

    inside = (cdf >= -_SLACK) & (cdf <= 1 + _SLACK)
    rows.skip_by_item(leader, ~inside, lambda point: f"{at(point)} is not from 0 to 1")
    cdf = np.where(inside, cdf, 0)
    falls = (place > 0) & (np.diff(cdf, prepend=0) < -_SLACK)
    rows.skip_by_item(
        leader, falls, lambda point: f"the cdf falls from {at(point - 1)} to {at(point)}"
    )
    for end, is_open, edge, bound in (
        (place == 0, own.open_lower, 0, "lower"),
        (place == own.buckets[owner], own.open_upper, 1, "upper"),
    ):
        closed = end & ~is_open[owner]
        why = f"must be {edge}, since the {bound} bound is closed"
        rows.skip_by_item(leader, closed & (np.abs(cdf - edge) > _SLACK), partial(_told, at, why))
        cdf = np.where(closed, edge, cdf)
    valid = Ragged.packed(np.clip(cdf, 0, 1), lists.lengths)
    drafts.distribution = drafts.distribution.replacing(leaders, valid)


def _told(at: Callable[[int], str], why: str, point: int) -> str:
    return f"{at(point)} {why}"
