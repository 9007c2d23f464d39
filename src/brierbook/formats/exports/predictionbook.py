"""PredictionBook's JSON, which has everyone's responses, and its CSV, which has only their mean."""

from datetime import UTC

import polars as pl

from brierbook.formats.exports.frames import is_yes, key
from brierbook.formats.exports.interface import ExportFiles, FileKind, Reader

CROWD = "(mean of all responses)"
_MARKS = ("mean_confidence", "creator_label", "description_with_group", "last_judgement_at")
_NEEDS = ("id", "description", "created_at", "deadline", "outcome")
_OPTIONAL = ("withdrawn", "visibility", *_MARKS)
_RESPONSE = dict.fromkeys(["user_label", "confidence", "created_at", "comment"], pl.String)

_KEY = key("predictionbook", "id")
_QUESTION: dict[str, str | pl.Expr] = {
    "question": _KEY,
    "title": pl.coalesce("description_with_group", "description"),
    "author": "creator_label",
    "is_private": pl.col("visibility") != "visible_to_everyone",
    "opens_at": "created_at",
    "closes_at": "deadline",
    "outcome": pl.when(is_yes("withdrawn")).then(pl.lit("annulled")).otherwise("outcome"),
    # A judgement of "unknown" has a time too.
    "known_at": pl.when(pl.col("outcome").is_not_null()).then("last_judgement_at"),
}


def _read(export: ExportFiles) -> None:
    detailed = []
    if export.has("responses"):
        predictions = export.rows("responses")
        detailed = predictions.select("id").collect().to_series().to_list()
        _read_responses(export, predictions)
    if export.has("means"):
        known = pl.col("id").is_in(pl.Series(detailed, dtype=pl.String).implode())
        export.forecasts(
            rows := export.rows("means"),
            {
                **_QUESTION,
                "forecaster": pl.lit(CROWD),
                "probability": "mean_confidence",
                "in_pool": pl.lit("false"),
            },
            ignore={
                "its responses were read one by one instead": known,
                "nobody gave it a probability": pl.col("mean_confidence").is_null(),
            },
        )
        if not rows.select(known.all()).collect().item():
            export.note(
                "This file has only the mean of everybody's responses, not your own, so it is "
                f"scored as “{CROWD}”. PredictionBook's JSON has each person's.",
                "crowd",
            )


def _read_responses(export: ExportFiles, predictions: pl.LazyFrame) -> None:
    export.questions(predictions, _QUESTION)
    decoded = pl.col("responses").str.json_decode(pl.List(pl.Struct(_RESPONSE)))
    rows = (
        predictions.with_columns(decoded)
        .filter(pl.col("responses").list.len() > 0)
        .explode("responses")
        .unnest("responses", separator=".")
    )
    export.forecasts(
        rows,
        {
            "question": _KEY,
            "forecaster": "responses.user_label",
            "probability": "responses.confidence",
            "made_at": "responses.created_at",
            "reasoning": "responses.comment",
        },
        ignore={"a response is only a comment": pl.col("responses.confidence").is_null()},
    )


READER = Reader(
    name="predictionbook",
    title="a PredictionBook export",
    files={
        "responses": FileKind(
            title="PredictionBook's JSON",
            marks=(*_MARKS, "responses"),
            needs=(*_NEEDS, "responses"),
            optional=_OPTIONAL,
        ),
        "means": FileKind(
            title="PredictionBook's CSV",
            marks=_MARKS,
            needs=(*_NEEDS, "mean_confidence"),
            optional=_OPTIONAL,
        ),
    },
    read=_read,
    scale="percent",
    zone=UTC,
)
