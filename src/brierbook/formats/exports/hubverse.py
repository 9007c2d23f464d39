"""A hubverse hub: each model's quantiles and categories, and the target data."""

from pathlib import PurePath

import polars as pl

from brierbook.errors import AmbiguousError, UnreadableError
from brierbook.formats.cells.text import fold, tidy
from brierbook.formats.exports.frames import FILE, LINE, number
from brierbook.formats.exports.interface import ExportFiles, FileKind, Reader
from brierbook.model.wording import listing, quote

CLUTTER = ("hub-config", "model-metadata", "auxiliary-data")

_TYPE, _ID, _END = "output_type", "output_type_id", "target_end_date"
_NOT_TASKS = (FILE, LINE, "model_id", _TYPE, _ID, "value")
# The usual task columns, in the order in which they name a question.
_USUAL = ("target", "location", "reference_date", "origin_date", "horizon", _END)
# Target data without a target column says what it counts only in the file's name.
_SUBJECTS = ("hosp", "visits", "death", "case")
_MODEL_IN_PATH = (
    r"model-output[/\\]([^/\\]+)[/\\][^/\\]+$",
    r"(?i)\d{4}-\d\d-\d\d-([^/\\]+?)(?:\.(?:csv|tsv|txt|parquet|xlsx|jsonl?|gz))+$",
)
_IS_QUANTILE, _IS_PMF = pl.col(_TYPE) == "quantile", pl.col(_TYPE) == "pmf"


def _read(export: ExportFiles) -> None:
    rows = export.rows("output")
    names = [name for name in rows.collect_schema() if name not in _NOT_TASKS]
    rows = _tidied(export, rows, names)
    tasks = _tasks(export, rows, names)

    horizon = pl.lit("horizon ") + pl.col("horizon")
    parts = [horizon if name == "horizon" else pl.col(name) for name in tasks]
    # One task may be forecast both ways.
    parts.append(pl.when(_IS_PMF).then(pl.lit("categories")))
    files = rows.select(pl.col(FILE).unique().cast(pl.String)).collect().to_series()
    owners = pl.select(pl.coalesce(*(files.str.extract(path) for path in _MODEL_IN_PATH)))
    model = pl.coalesce("model_id", pl.col(FILE).replace_strict(files, owners.to_series()))
    export.forecasts(
        _with_truth(export, rows, tasks),
        {
            "question": pl.concat_str(parts, separator=" / ", ignore_nulls=True),
            "forecaster": model,
            "quantile": pl.when(_IS_QUANTILE).then(_ID),
            "value": pl.when(_IS_QUANTILE).then("value"),
            "option": pl.when(_IS_PMF).then(_ID),
            "probability": pl.when(_IS_PMF).then("value"),
            "closes_at": _END,
            "outcome": "target data",
            "domain": "target",
            **{name: name for name in tasks if name not in ("target", _END)},
        },
        ignore={
            "the output is neither quantile nor pmf": pl.col(_TYPE).is_in(
                ["mean", "median", "sample", "cdf"]
            )
        },
        refuse={
            "its output_type is not one of the hubverse's": ~(_IS_QUANTILE | _IS_PMF).fill_null(
                False
            ),
            "no model_id column or file name such as 2025-01-11-team-model.csv says whose it is": (
                model.is_null()
            ),
        },
    )
    if "horizon" in tasks and _END in tasks:
        export.note(
            "Each horizon counts as a question of its own, as on the hubs. Horizons for one date "
            f"share an outcome, so intervals are too narrow without --column cluster={_END}.",
            "clusters",
        )


def _tasks(export: ExportFiles, rows: pl.LazyFrame, names: list[str]) -> list[str]:
    """Return the columns that say what is forecast, which each hub chooses for itself."""
    filled = rows.group_by(FILE).agg(pl.col(names).is_not_null().any()).collect()
    tasks = [n for n in dict.fromkeys([*_USUAL, *sorted(names)]) if n in names and filled[n].any()]
    for name in [name for name in tasks if name not in _USUAL and not filled[name].all()]:
        # One team's own column, which tells no rows apart, must not set its questions apart.
        others = [FILE, "model_id", _TYPE, _ID, *(task for task in tasks if task != name)]
        if not rows.select(pl.struct(others).is_duplicated().any()).collect().item():
            tasks.remove(name)
            export.note(f"Only some files have {quote(name)}, so it is not taken for a task.")
    if not tasks:
        raise UnreadableError("The model output has no task columns, such as target and location.")
    return tasks


def _tidied(export: ExportFiles, rows: pl.LazyFrame, names: list[str]) -> pl.LazyFrame:
    """Spell task values one way, since each team's tools write them in their own."""
    frame = rows.collect()
    for name in (*names, _TYPE):
        cells = frame[name].drop_nulls().unique()
        text = tidy(cells)
        if name.endswith("date"):
            seconds = export.times(cells.to_frame().lazy(), name).cast(pl.Int64)
            day = pl.from_epoch(seconds).dt.strftime("%F")
            text = cells.to_frame().select(pl.coalesce(day, name)).to_series()
        elif name == "horizon":
            text = text.str.replace(r"[.,]0+$", "")
        elif name == "location":
            text = text.str.replace(r"^(\d)(?:[.,]0+)?$", "0$1")
        elif name == _TYPE:
            text = fold(cells).str.strip_suffix(".")
        if not text.equals(cells):
            frame = frame.with_columns(pl.col(name).replace(cells, text))
    return frame.lazy()


def _with_truth(export: ExportFiles, rows: pl.LazyFrame, tasks: list[str]) -> pl.LazyFrame:
    """Add what was observed, as the column "target data"."""
    series = [kind for kind in ("series", "counts") if export.has(kind)]
    if export.has("oracle") or not (series or export.to_keep):
        truth = _oracle(_tidied(export, export.rows("oracle"), []))
    elif series:
        truth = _series(export, export.rows(series[0]), rows)
    else:
        return rows.with_columns(pl.lit(None, pl.String).alias("target data"))
    shared = [name for name in tasks if name in truth.collect_schema()]
    observed = _tidied(export, truth, shared).drop_nulls("target data").collect()
    shared = [name for name in shared if observed[name].is_not_null().any() or observed.is_empty()]
    if not shared:
        raise UnreadableError(
            f"The target data has none of the forecasts' {listing(map(quote, tasks))}."
        )
    keys = [*shared, _TYPE]
    if observed["as_of"].is_not_null().any():
        version = export.times(observed.lazy(), "as_of")
        observed = observed.filter(version == version.max().over(keys))
    observed = observed.unique([*keys, "target data"], keep="first", maintain_order=True)
    if len(twice := observed.filter(pl.len().over(keys) > 1)):
        where = twice.row(0, named=True)
        task = " / ".join(str(where[name]) for name in shared)
        raise AmbiguousError(
            f"{where[FILE]}, line {where[LINE]}: the target data has more than one value for "
            f"{quote(task)}. Give only the file that belongs to these forecasts."
        )
    found = observed.lazy().select(*keys, "target data")
    return rows.join(found, keys, "left", nulls_equal=True, maintain_order="left")


def _oracle(rows: pl.LazyFrame) -> pl.LazyFrame:
    kind = pl.col(_TYPE).fill_null("quantile")
    return rows.filter(kind != "cdf").with_columns(
        pl.when(kind != "pmf")
        .then("oracle_value")
        .when(number("oracle_value") == 1)
        .then(_ID)
        .alias("target data"),
        # Means, medians, samples and quantiles are all of one observation.
        pl.when(kind == "pmf").then(kind).otherwise(pl.lit("quantile")).alias(_TYPE),
    )


def _series(export: ExportFiles, rows: pl.LazyFrame, output: pl.LazyFrame) -> pl.LazyFrame:
    targets = output.filter(_IS_QUANTILE).drop_nulls(_END).select(pl.col("target").unique())
    names = sorted(targets.collect().to_series().drop_nulls())
    unnamed = rows.filter(pl.col("target").is_null()).select(pl.col(FILE).unique()).collect()
    counted = {file: _target_of(file, names) for file in unnamed.to_series()} if names else {}
    implied = pl.col(FILE).cast(pl.String).replace_strict(counted, default=None)
    rows = rows.with_columns(
        pl.coalesce("observation", "value").alias("target data"),
        pl.coalesce(_END, "date").alias(_END),
        pl.coalesce("target", implied.cast(pl.String)).alias("target"),
        pl.lit("quantile").alias(_TYPE),
    )
    if output.select(_IS_PMF.any()).collect().item():
        export.note("Categories stay open: their outcomes are only in a hub's oracle output.")
    return rows.drop_nulls("target") if names else rows


def _target_of(file: str, targets: list[str]) -> str | None:
    subject = next((word for word in _SUBJECTS if word in PurePath(file).name.lower()), "")
    fitting = [target for target in targets if subject in target.lower()]
    if len(fitting) > 1:
        raise AmbiguousError(
            f"{file} does not say whether it counts {listing(map(quote, fitting), last='or')}. "
            "Add a target column to it, or give the hub's oracle output."
        )
    return next(iter(fitting), None)


_SERIES = ("date", "observation", "value", "as_of", *_USUAL)
READER = Reader(
    name="hubverse",
    title="a hubverse hub",
    files={
        "output": FileKind(
            title="the forecasts (model-output)",
            marks=(_TYPE, _ID),
            needs=(_TYPE, _ID, "value"),
            optional=("model_id", *_USUAL),
        ),
        "oracle": FileKind(
            title="what was observed (target-data, with oracle-output.csv or a time series)",
            marks=("oracle_value",),
            needs=("oracle_value",),
            optional=(_TYPE, _ID, "as_of", *_USUAL),
        ),
        "series": FileKind(title="a time series", needs=("observation",), optional=_SERIES),
        "counts": FileKind(
            title="a table of counts", needs=("date", "location", "value"), optional=_SERIES
        ),
    },
    read=_read,
    blanks=("NA",),
)
