"""Fatebook's CSV: a row for each forecast, with its question's facts repeated."""

from datetime import UTC
from hashlib import sha256

import polars as pl

from brierbook.formats.exports.interface import ExportFiles, FileKind, Reader

_TITLE, _OPTION = "Question title", "Multiple choice option"
_FORECASTER, _PROBABILITY = "Forecast created by", "Forecast (scale = 0-1)"
_MADE, _AUTHOR, _ASKED = "Forecast created at", "Question created by", "Question created at"
_DUE, _PUBLIC = "Question resolve by", "Question shared publicly"


def _read(export: ExportFiles) -> None:
    rows = export.rows("forecasts")
    # The file does not say whether options exclude each other, so each is a question of its own.
    title = pl.concat_str(_TITLE, _OPTION, separator=" – ", ignore_nulls=True)
    # There are no ids, and titles repeat.
    asked = pl.from_epoch(export.times(rows, _ASKED).cast(pl.Int64)).dt.strftime("%F %T")
    export.forecasts(
        rows,
        {
            "question": _key(
                rows, pl.concat_str(title, _AUTHOR, asked, separator="\n", ignore_nulls=True)
            ),
            "title": title,
            "forecaster": _FORECASTER,
            "probability": _PROBABILITY,
            "made_at": _MADE,
            "author": _AUTHOR,
            "opens_at": _ASKED,
            # A due date is stored as its midnight, but all of that day is meant.
            "closes_at": pl.col(_DUE).str.replace(r"[ T]00?:00(:00?)?$", ""),
            "outcome": "Resolution",
            "known_at": "Resolved at",
            "domain": pl.col("Question tags").str.split(";").list.first(),
            "is_private": pl.col(_PUBLIC).str.to_lowercase() == "false",
            "kind": pl.when(pl.col(_OPTION).is_null())
            .then(pl.lit("binary"))
            .otherwise(pl.lit("option")),
            "tags": "Question tags",
            "notes": "Question notes",
            "tournament": "Tournament name",
        },
        ignore={
            "the forecast is hidden": pl.col(_FORECASTER).is_null() & pl.col(_PROBABILITY).is_null()
        },
        refuse={"there is no question": pl.col(_TITLE).is_null()},
    )
    if rows.select(pl.col(_OPTION).is_not_null().any()).collect().item():
        export.note(
            "Each option of a multiple-choice question is scored as a yes/no question. "
            "--by kind tells them apart."
        )


def _key(rows: pl.LazyFrame, identity: pl.Expr) -> pl.Expr:
    """Make a digest, since a key that repeated the title and author would outlive their erasure."""
    found = rows.select(identity.unique()).collect().to_series().drop_nulls().to_list()
    keys = [f"fatebook-{sha256(text.encode()).hexdigest()[:12]}" for text in found]
    return identity.replace_strict(found, keys, default=None, return_dtype=pl.String)


READER = Reader(
    name="fatebook",
    title="a Fatebook export",
    files={
        "forecasts": FileKind(
            title="Fatebook's CSV",
            marks=(_FORECASTER, _PROBABILITY, _MADE, _DUE),
            needs=(_TITLE, _OPTION, _FORECASTER, _PROBABILITY, _MADE, _ASKED, _DUE, "Resolution"),
            optional=(
                _AUTHOR,
                _PUBLIC,
                "Resolved at",
                "Question notes",
                "Question tags",
                "Tournament name",
            ),
        )
    },
    read=_read,
    zone=UTC,
)
