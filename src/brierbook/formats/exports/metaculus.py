"""Metaculus's data download: question_data.csv and forecast_data.csv."""

import ast
import json
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

import polars as pl

from brierbook.formats.exports.frames import FILE, is_yes, key
from brierbook.formats.exports.interface import ExportFiles, FileKind, Reader
from brierbook.model.book import DAY_SECONDS

_ID, _CDF, _RANGE = "Question ID", "Continuous CDF", "Continuous Range"
_NAME, _ALIAS = "Forecaster Username", "Forecaster (Anonymized)"
_START, _END, _BOTS = "Start Time", "End Time", "Include Bots in Aggregates"
_OPTIONS = ("MC Options (All)", "MC Options", "MC Options (Current)")
_METHODS = (
    "recency_weighted",
    "unweighted",
    "single_aggregation",
    "metaculus_prediction",
    "geometric_mean",
)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# A range whose middle is off centre by less than this share of its width is linear.
_STRAIGHT = 1e-6

_KEY = key("metaculus", _ID)
_FORECASTER = pl.coalesce(_NAME, _ALIAS)
_IS_AGGREGATE = (
    pl.col("Forecaster Count").is_not_null()
    | (pl.col("Forecaster ID").is_null() & _FORECASTER.is_in(_METHODS))
    | (pl.col("Forecaster ID").is_null() & pl.col("Forecaster ID").is_not_null().any().over(FILE))
)


def _read(export: ExportFiles) -> None:
    questions, rows = export.rows("questions"), export.rows("forecasts")
    # The number of buckets is not exported, but a CDF has a comma for each.
    buckets = (
        rows.drop_nulls(_CDF)
        .sort(_IS_AGGREGATE, maintain_order=True)
        .group_by(_ID)
        .agg(pl.col(_CDF).first().str.count_matches(","))
    )
    _read_questions(export, questions.join(buckets, _ID, "left", maintain_order="left"))

    with_bots = questions.filter(is_yes(_BOTS)).select(_ID).collect().to_series()
    # Every forecast that was replaced has an end too, which is no withdrawal.
    replaced = pl.struct(_ID, who=_FORECASTER, at=_END).is_in(
        pl.struct(_ID, who=_FORECASTER, at=_START).implode()
    )
    export.forecasts(
        rows,
        {
            "question": _KEY,
            "forecaster": _FORECASTER,
            "made_at": _START,
            "ends_at": pl.when(~replaced).then(_END),
            "probability": "Probability Yes",
            "probabilities": pl.col("Probability Yes Per Category").str.replace_all("None", "null"),
            "cdf": _CDF,
            "in_pool": (~is_yes("Is Bot") | pl.col(_ID).is_in(with_bots.implode())).cast(pl.String),
            "bot": "Is Bot",
        },
        ignore={"it is an aggregate, not a forecaster": _IS_AGGREGATE},
    )
    export.note(
        "Peer scores are against the forecasters in this download, so they match Metaculus's "
        "only if it holds everybody's forecasts."
    )


def _read_questions(export: ExportFiles, rows: pl.LazyFrame) -> None:
    def each(cells: pl.Expr, read: Callable[[list[Any]], str | None]) -> pl.Expr:
        texts = rows.select(cells.drop_nulls().unique()).collect().to_series()
        found = [read(items) if (items := _literal(text)) else None for text in texts]
        return cells.replace_strict(texts, pl.Series(found, dtype=pl.String), default=None)

    def bound(column: str) -> pl.Expr:
        # A date is cut to its day, whose start is the nearest that we can get.
        seconds = export.times(rows.filter(is_date), column).cast(pl.Int64)
        start = pl.when(is_date).then(pl.from_epoch(seconds).dt.strftime("%F %T"))
        return pl.when(~unsized).then(pl.coalesce(start, column))

    is_date = pl.col("Question Type") == "date"
    unsized = (pl.col("Question Type") == "discrete") & pl.col(_CDF).is_null()
    label = pl.format(" ({})", "Label").fill_null("")
    export.questions(
        rows,
        {
            "question": _KEY,
            "title": pl.col("Question Title") + label,
            "type": "Question Type",
            "options": each(pl.coalesce(_OPTIONS), lambda names: json.dumps(names, default=str)),
            "range_min": bound("Lower Bound"),
            "range_max": bound("Upper Bound"),
            "open_lower": "Open Lower Bound",
            "open_upper": "Open Upper Bound",
            "zero_point": each(pl.col(_RANGE), _zero_point),
            "buckets": _CDF,
            "opens_at": "Open Time",
            "hidden_until": "CP Reveal Time",
            "closes_at": "Scheduled Close Time",
            "known_at": "Resolution Known Time",
            "outcome": "Resolution",
            "weight": "Question Weight",
            "domain": each(pl.col("Categories"), lambda names: str(names[0])),
            "post": "Post ID",
            "project": "Default Project",
            "url": "Question URL",
        },
    )


def _literal(text: str) -> list[Any] | None:
    """Read a list as Python prints it, where numpy may have put its own name on the numbers."""
    try:
        items = ast.literal_eval(text.replace("np.float64(", "("))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None
    return items if isinstance(items, list) else None


def _zero_point(points: list[Any]) -> str | None:
    """Recover a log scale's zero z from its ends and middle: (mid − z)² = (low − z)(high − z).

    >>> _zero_point([2, 11, 101]), _zero_point([0, 5, 10])
    ('1.0', None)
    """
    dated = isinstance(points[0], str)
    low, middle, high = (
        (datetime.fromisoformat(point).replace(tzinfo=UTC) - _EPOCH).total_seconds()
        if dated
        else float(point)
        for point in (points[0], points[len(points) // 2], points[-1])
    )
    bend = low + high - 2 * middle
    # Cutting dates to the day bends a straight range by up to two days.
    if abs(bend) <= (2 * DAY_SECONDS if dated else _STRAIGHT * (high - low)):
        return None
    zero = low - (middle - low) ** 2 / bend
    return (_EPOCH + timedelta(seconds=round(zero))).isoformat() if dated else repr(zero)


def _unused(title: str, *marks: str) -> FileKind:
    return FileKind(title=title, marks=marks)


READER = Reader(
    name="metaculus",
    title="a Metaculus download",
    files={
        "questions": FileKind(
            title="question_data.csv",
            marks=("Post Curation Status", "CP Reveal Time", "Scheduled Close Time", _RANGE),
            needs=(
                _ID,
                "Question Title",
                "Question Type",
                "Open Time",
                "Scheduled Close Time",
                "Resolution",
                "Resolution Known Time",
            ),
            optional=(
                *_OPTIONS,
                *(
                    f"{is_open}{end} Bound"
                    for is_open in ("", "Open ")
                    for end in ("Lower", "Upper")
                ),
                "Label",
                "Categories",
                "Question Weight",
                _BOTS,
                "Post ID",
                "Default Project",
                "Question URL",
            ),
        ),
        "forecasts": FileKind(
            title="forecast_data.csv",
            marks=("Forecaster Count", "Probability Yes Per Category", "Probability of Resolution"),
            needs=(_ID, _START, _END, "Probability Yes", "Probability Yes Per Category", _CDF),
            optional=("Forecaster ID", _NAME, _ALIAS, "Is Bot"),
        ),
        # Known so that they are not taken for tables of ours.
        "scores": _unused("score_data.csv", "Score Type", "User Username", "User (Anonymized)"),
        "comments": _unused("comment_data.csv", "Root Comment ID", "Comment Text"),
        "factors": _unused("key_factor_data.csv", "Key Factor ID", "Driver Text"),
        "links": _unused("question_link_data.csv", "Question 1 Post ID", "Question 2 Post ID"),
    },
    read=_read,
    zone=UTC,
)
