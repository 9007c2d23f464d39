"""The Good Judgment Project's survey files: the questions, and a row for each option forecast."""

import json
import re

import polars as pl

from brierbook.formats.exports.frames import key, number
from brierbook.formats.exports.interface import ExportFiles, FileKind, Reader

_LETTER = re.compile(r"(?:^|[\s,:])\(([a-z])\)\s")
_WITHDRAWAL = 4
_KEY = key("gjp", "ifp_id")
_OPTIONS = pl.Schema({"options": pl.String, "letter": pl.String, "answer": pl.String})
_LISTS = pl.Schema({"options": pl.String, "condition": pl.String, "option list": pl.String})


def _read(export: ExportFiles) -> None:
    questions, rows = export.rows("questions"), export.rows("forecasts")
    texts = questions.select(pl.col("options").drop_nulls().unique()).collect().to_series()
    parsed = {text: _split(text) for text in texts}
    answers = pl.LazyFrame(
        [(text, *pair) for text, (_, names) in parsed.items() for pair in names.items()],
        _OPTIONS,
        orient="row",
    )
    lists = pl.LazyFrame(
        [(text, on, json.dumps([*names.values()])) for text, (on, names) in parsed.items()],
        _LISTS,
        orient="row",
    )
    answers = questions.join(answers, "options").select("ifp_id", "letter", "answer")
    answers = answers.unique(["ifp_id", "letter"])
    _read_questions(
        export, questions.join(lists, "options", "left", maintain_order="left"), answers
    )
    _read_forecasts(export, rows, answers)


def _split(text: str) -> tuple[str | None, dict[str, str]]:
    """Return the condition, and each option by its letter.

    >>> _split("If it rains : (a) Yes, (b) No")
    ('If it rains', {'a': 'Yes', 'b': 'No'})
    """
    condition, *rest = _LETTER.split(text)
    names = (name.strip(" ,") for name in rest[1::2])
    return condition.strip(" :") or None, dict(zip(rest[::2], names, strict=True))


def _named(rows: pl.LazyFrame, answers: pl.LazyFrame, column: str) -> pl.LazyFrame:
    """Replace the letters in a column by the options that they stand for."""
    on = [pl.col("ifp_id"), pl.col(column).str.to_lowercase()]
    rows = rows.join(
        answers, left_on=on, right_on=["ifp_id", "letter"], how="left", maintain_order="left"
    )
    return rows.with_columns(pl.coalesce("answer", column).alias(column))


def _read_questions(export: ExportFiles, rows: pl.LazyFrame, answers: pl.LazyFrame) -> None:
    start, planned, closed = (
        export.times(rows, name) for name in ("date_start", "date_to_close", "date_closed")
    )
    voided = pl.col("q_status").str.to_lowercase() == "voided"
    export.questions(
        _named(rows, answers, "outcome"),
        {
            "question": _KEY,
            "title": pl.concat_str("condition", "q_text", separator=": ", ignore_nulls=True),
            "options": "option list",
            "opens_at": "date_start",
            # Some questions ran past their planned close, and took forecasts until they ended.
            "closes_at": pl.when(closed > planned)
            .then("date_closed")
            .when((planned >= start).fill_null(True))
            .then("date_to_close"),
            "known_at": "date_closed",
            "outcome": pl.when(voided).then(pl.lit("annulled")).otherwise("outcome"),
            "criteria": "q_desc",
        },
    )


def _read_forecasts(export: ExportFiles, rows: pl.LazyFrame, answers: pl.LazyFrame) -> None:
    # One number for each forecast is far quicker to match on than four texts.
    forecast = pl.struct("year", "forecast_id", "user_id", "ifp_id").hash()
    pair = pl.struct("user_id", "ifp_id").hash()
    own = rows.select("timestamp", "fcast_type", forecast=forecast, pair=pair).collect()
    # The rows of one forecast may disagree on its type and, by a second, on its time.
    begins = pl.col("forecast").ne_missing(pl.col("forecast").shift())
    own = own.with_columns(
        pl.col("timestamp").gather((pl.int_range(pl.len()) * begins).cum_max()),
        withdraws=pl.col("forecast").is_in(
            pl.col("forecast").filter(number("fcast_type") == _WITHDRAWAL).implode()
        ),
    )
    rows = rows.with_columns(own["timestamp"], own["withdraws"], _ends(export, own))
    export.forecasts(
        _named(rows, answers, "answer_option"),
        {
            "question": _KEY,
            "forecaster": "user_id",
            "option": "answer_option",
            "probability": "value",
            "made_at": "timestamp",
            "ends_at": "withdrawal's timestamp",
            "condition": "ctt",
            "team": "team",
            "expertise": "expertise",
        },
        ignore={"it only withdraws the forecast before it": pl.col("withdraws")},
    )


def _ends(export: ExportFiles, rows: pl.DataFrame) -> pl.Series:
    """Return, for each row, the time of the withdrawal that directly follows its forecast."""
    withdrew = pl.col("pair").is_in(pl.col("pair").filter("withdraws").implode())
    events = rows.filter(withdrew).unique("forecast", maintain_order=True)
    events = events.sort(export.times(events.lazy(), "timestamp"), "withdraws", maintain_order=True)
    following = pl.when("withdraws").then("timestamp").shift(-1).over("pair")
    ends = events.select("forecast", following.alias("withdrawal's timestamp"))
    return rows.select("forecast").join(ends, "forecast", "left", maintain_order="left")[:, 1]


READER = Reader(
    name="gjp",
    title="Good Judgment Project data",
    files={
        "questions": FileKind(
            title="the list of questions (ifps.csv)",
            marks=("q_text", "q_desc", "date_to_close", "n_opts"),
            needs=(
                "ifp_id",
                "q_text",
                "q_status",
                "date_start",
                "date_to_close",
                "date_closed",
                "outcome",
                "options",
            ),
        ),
        "forecasts": FileKind(
            title="a file of forecasts (survey_fcasts.yr1.csv)",
            marks=("fcast_type", "fcast_date", "answer_option"),
            needs=(
                "ifp_id",
                "user_id",
                "forecast_id",
                "fcast_type",
                "answer_option",
                "value",
                "timestamp",
            ),
            optional=("year", "ctt", "team", "expertise"),
        ),
    },
    read=_read,
    blanks=("NA", "NULL"),
    date_order="month-first",
)
