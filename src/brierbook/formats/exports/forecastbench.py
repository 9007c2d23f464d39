"""ForecastBench's question, forecast and resolution sets."""

from datetime import UTC

import polars as pl

from brierbook.errors import UnreadableError
from brierbook.formats.exports.frames import is_yes, key
from brierbook.formats.exports.interface import ExportFiles, FileKind, Reader
from brierbook.model.wording import listing

# A link to the newest question set, which some downloads turn into a line of text.
CLUTTER = ("latest-llm.json",)

_ROUND, _DATE = "forecast_due_date", "resolution_date"
_MARKETS = ("manifold", "metaculus", "polymarket", "infer")
_DATASETS = ("acled", "dbnomics", "fred", "wikipedia", "yfinance")
_SERIES = [_ROUND, "source", "id"]
_COMBINATIONS = {"it combines two questions": pl.col("id").str.starts_with("[")}


def _read(export: ExportFiles) -> None:
    is_market = pl.col("source").is_in(_market_sources(export))
    # A data-set question is asked once for each date, and a market once in all.
    dated = pl.when(is_market).then(pl.lit("")).otherwise(pl.lit("/") + pl.col(_DATE))
    named: dict[str, str | pl.Expr] = {
        "question": key("forecastbench", *_SERIES) + dated,
        "domain": "source",
        "round": _ROUND,
        "kind": pl.when(is_market).then(pl.lit("market")).otherwise(pl.lit("dataset")),
        "series": pl.concat_str("source", "id", separator="/"),
    }
    submitted = export.has("forecasts")
    rows = export.rows("forecasts" if submitted or not export.has("questions") else "questions")
    # Without forecasts, only the markets have anything to score.
    wanted = pl.lit(True) if submitted else is_market
    if submitted:
        _read_forecasts(export, rows, named, is_market)
    else:
        _read_prices(export, rows, named, is_market)
    if export.has("questions"):
        _read_questions(export, export.rows("questions").filter(wanted), named)
    if export.has("resolutions") or not export.to_keep:
        resolutions = export.rows("resolutions")
        _check_rounds(export, rows, resolutions)
        # On an unresolved row, resolved_to is the market's latest price.
        decided = pl.when(is_yes("resolved"))
        export.questions(
            resolutions.filter(wanted),
            {**named, "outcome": decided.then("resolved_to"), "known_at": decided.then(_DATE)},
            ignore=_COMBINATIONS,
            refuse={
                **_unasked(export),
                "it is resolved, but not to anything": is_yes("resolved")
                & pl.col("resolved_to").is_null(),
            },
        )


def _unasked(export: ExportFiles) -> dict[str, pl.Expr]:
    """Find the rows that belong to no question, in the rounds whose questions were given."""
    if not export.has("questions"):
        return {}
    asked, series = export.rows("questions"), key("forecastbench", *_SERIES)
    listed = series.is_in(asked.select(series).collect().to_series().implode())
    return {
        "its question is not in the question set": pl.col(_ROUND).is_in(_rounds(asked)) & ~listed
    }


def _market_sources(export: ExportFiles) -> list[str]:
    """Tell a source that is new to us by its questions, which have no dates if it is a market."""
    found = set(_MARKETS)
    for kind, dates in (("questions", "resolution_dates"), ("forecasts", _DATE)):
        if export.has(kind):
            undated = export.rows(kind).filter(pl.col(dates).is_null().all().over("source"))
            found.update(undated.select("source").collect().to_series().drop_nulls())
    return sorted(found.difference(_DATASETS))


def _read_forecasts(
    export: ExportFiles, rows: pl.LazyFrame, named: dict[str, str | pl.Expr], is_market: pl.Expr
) -> None:
    shared = pl.col("organization").n_unique().over("model") > 1
    model = pl.when(shared).then(pl.format("{} ({})", "model", "organization")).otherwise("model")
    forecaster = pl.coalesce("user_id", model)
    rows = rows.with_columns(_who=forecaster, _what=named["question"])
    export.forecasts(
        rows,
        {
            **named,
            "forecaster": forecaster,
            "probability": "forecast",
            "made_at": _ROUND,
            # A question that the resolution set lacks is still open.
            "outcome": pl.lit(None, pl.String),
            "reasoning": "reasoning",
        },
        ignore=_COMBINATIONS,
        refuse={
            **_unasked(export),
            "a data-set question needs a resolution_date": ~is_market & pl.col(_DATE).is_null(),
            "the same forecaster gives this question another probability too": (
                pl.col("forecast").n_unique().over("_who", "_what") > 1
            ),
        },
    )


def _read_prices(
    export: ExportFiles, rows: pl.LazyFrame, named: dict[str, str | pl.Expr], is_market: pl.Expr
) -> None:
    export.forecasts(
        rows.with_columns(pl.lit(None, pl.String).alias(_DATE)),
        {
            **named,
            "forecaster": pl.lit("market"),
            "probability": "freeze_datetime_value",
            "is_price": pl.lit("yes"),
            "made_at": pl.coalesce("freeze_datetime", _ROUND),
        },
        ignore={
            **_COMBINATIONS,
            "the question is on a data set, and has no market price": ~is_market,
        },
    )
    export.note(
        "There is no forecast set, so each market's price when the questions were frozen is "
        "scored, as the forecaster “market”.",
        "prices",
    )


def _read_questions(
    export: ExportFiles, rows: pl.LazyFrame, named: dict[str, str | pl.Expr]
) -> None:
    def filled(column: str) -> pl.Expr:
        text = pl.col(column)
        for name in (_DATE, _ROUND):
            # Splitting and joining, unlike replacing, takes another value on each row.
            text = text.str.split(f"{{{name}}}").list.join(pl.col(name).fill_null("its date"))
        return text

    dates = pl.col("resolution_dates").str.extract_all(r"\d{4}-\d\d-\d\d").alias(_DATE)
    export.questions(
        rows.filter(~pl.col("id").str.starts_with("[")).with_columns(dates).explode(_DATE),
        {
            **named,
            "title": filled("question"),
            "criteria": filled("resolution_criteria"),
            "url": "url",
        },
    )


def _check_rounds(export: ExportFiles, forecasts: pl.LazyFrame, resolutions: pl.LazyFrame) -> None:
    made, resolved = _rounds(forecasts), _rounds(resolutions)
    if not (missing := [due for due in made if due not in resolved]):
        return
    text = f"There is no resolution set for {listing(missing)}"
    if missing == made and resolved and not export.to_keep:
        raise UnreadableError(f"{text}: what was given is for {listing(resolved)}.")
    export.note(f"{text}, so those questions stay open.")


def _rounds(rows: pl.LazyFrame) -> list[str]:
    return sorted(rows.select(pl.col(_ROUND).drop_nulls().unique()).collect().to_series())


_MARKS = (_ROUND, "question_set")
READER = Reader(
    name="forecastbench",
    title="ForecastBench data",
    files={
        "forecasts": FileKind(
            title="a forecast set",
            marks=(*_MARKS, "model_organization"),
            needs=(*_SERIES, "forecast", "model"),
            optional=(_DATE, "user_id", "organization", "reasoning"),
        ),
        "questions": FileKind(
            title="the question set (DATE-llm.json)",
            marks=(*_MARKS, "freeze_datetime_value"),
            needs=(*_SERIES, "question", "freeze_datetime_value", "resolution_dates"),
            optional=("resolution_criteria", "url", "freeze_datetime"),
        ),
        "resolutions": FileKind(
            title="the resolution set (DATE_resolution_set.json)",
            marks=_MARKS,
            needs=(*_SERIES, _DATE, "resolved_to", "resolved"),
        ),
    },
    read=_read,
    blanks=("N/A",),
    zone=UTC,
)
