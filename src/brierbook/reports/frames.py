"""Results as flat frames."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from brierbook.formats.tables.table import column_names
from brierbook.model.columns import Floats
from brierbook.model.figures import Board, Group, HeadToHead, Scorecard
from brierbook.model.time_columns import instants
from brierbook.scoring.stories import Steps

# Each column's name and type, and the path of attributes that leads to its value.
_Columns = Mapping[str, tuple[type, str]]


def _estimate(name: str) -> _Columns:
    return {
        name: (float, f"{name}.value"),
        f"{name}_low": (float, f"{name}.low"),
        f"{name}_high": (float, f"{name}.high"),
    }


def _named(kind: type, names: str, within: str = "", prefix: str = "") -> _Columns:
    return {prefix + name: (kind, within + name) for name in names.split()}


_SCORECARD: _Columns = {
    "forecaster": (str, "name"),
    **_named(int, "n questions"),
    **_named(str, "tier"),
    "rank": (int, "rank.position"),
    **_named(int, "best worst of league", "rank.", "rank_"),
    **_estimate("adjusted"),
    **_estimate("brier"),
    **_named(float, "log_loss skill even_odds"),
    **_named(int, "floored"),
    **_estimate("hit_rate"),
    **_named(float, "coverage"),
    **_named(float, "miscalibration discrimination uncertainty", "decomposition."),
    **_named(int, "numeric_n"),
    **_named(float, "wis crps"),
    **_estimate("relative_wis"),
    "wis_rank": (int, "wis_rank.position"),
    **_named(bool, "consensus"),
    **_named(int, "n", "reference.", "reference_"),
    **_named(float, "skill", "reference.", "reference_"),
    **_named(int, "overdue erased"),
    **_estimate("brier_index"),
    **_named(int, "imputed"),
}
_BIN: _Columns = {
    "from": (float, "from_"),
    **_named(float, "to"),
    **_named(int, "n"),
    **_named(float, "forecast observed low high"),
}
_STANDING: _Columns = {
    **_named(int, "rank"),
    **_named(str, "name medal"),
    **_estimate("score"),
    **_named(int, "questions"),
    **_named(bool, "consensus"),
    **_named(float, "coverage take prize_share prize"),
}
_HEAD_TO_HEAD: _Columns = {
    **_named(str, "a b verdict evidence_for"),
    **_named(int, "n questions"),
    **_named(float, "brier_a brier_b"),
    **_estimate("difference"),
    **_named(int, "wins ties losses due more_needed"),
    **_named(float, "evidence"),
}


def scorecards(groups: Sequence[Group]) -> pl.DataFrame:
    stated = {key for g in groups for card in g.forecasters for key in card.interval_coverage or ()}
    nominals = sorted(stated, key=float)
    return _by_group(
        groups,
        _schema(_SCORECARD) | {f"interval_coverage_{nominal}": float for nominal in nominals},
        lambda card: [
            [*_row(card, _SCORECARD), *map((card.interval_coverage or {}).get, nominals)]
        ],
    )


def calibration(groups: Sequence[Group]) -> pl.DataFrame:
    return _by_group(
        groups,
        {"forecaster": str, **_schema(_BIN)},
        lambda card: ([card.name, *_row(bin_, _BIN)] for bin_ in card.calibration),
    )


def boards(found: Sequence[Board]) -> pl.DataFrame:
    rows = [[board.name, *_row(s, _STANDING)] for board in found for s in board.standings]
    return pl.DataFrame(rows, {"board": str, **_schema(_STANDING)}, orient="row")


def consensus(steps: Steps | None, names: Sequence[str], *, of_dates: bool) -> pl.DataFrame:
    """Return a row for each stretch of time, with a column for each of `names`."""

    def moments(name: str, seconds: Floats) -> pl.Series:
        return instants(seconds).alias(name).cast(pl.Datetime("us", "UTC"))

    steps = steps or Steps(
        np.empty(0), np.empty(0), np.empty(0, np.int64), np.empty((0, len(names)))
    )
    titles = column_names(["from", "to", "forecasters", *names], "the consensus")
    values = [
        moments(title, column) if of_dates else pl.Series(title, column).fill_nan(None)
        for title, column in zip(titles[3:], steps.values.T, strict=True)
    ]
    times = [moments("from", steps.start), moments("to", steps.end)]
    return pl.DataFrame([*times, pl.Series("forecasters", steps.forecasters), *values])


def head_to_head(result: HeadToHead) -> pl.DataFrame:
    return pl.DataFrame([_row(result, _HEAD_TO_HEAD)], _schema(_HEAD_TO_HEAD), orient="row")


def _by_group(
    groups: Sequence[Group],
    schema: dict[str, type],
    rows_of: Callable[[Scorecard], Iterable[list[Any]]],
) -> pl.DataFrame:
    keys = {
        f"by_{name}" if name in (*schema, "rulebook", "rule") else name: str
        for name in groups[0].by
    }
    rows = [
        [*group.by.values(), *row]
        for group in groups
        for card in group.forecasters
        for row in rows_of(card)
    ]
    return pl.DataFrame(rows, {**keys, **schema}, orient="row")


def _schema(columns: _Columns) -> dict[str, type]:
    return {name: kind for name, (kind, _) in columns.items()}


def _row(figures: object, columns: _Columns) -> list[Any]:
    def follow(path: str) -> Any:
        value = figures
        for step in path.split("."):
            value = None if value is None else getattr(value, step)
        return value

    return [follow(path) for _, path in columns.values()]
