"""A ledger's predictions and sightings as frames, and the scorecard that they make."""

from collections.abc import Mapping
from typing import Any

import polars as pl
from sqlalchemy import Select, Table, select

from brierbook.arena import rulebooks
from brierbook.arena.cuts import Cut
from brierbook.arena.foresight import surveys, tables
from brierbook.foresight import matching, similar
from brierbook.foresight.names import KEY, keyed
from brierbook.foresight.scorecard import Tally
from brierbook.ledger.schema import texts
from brierbook.ledger.view import View
from brierbook.model.wording import ERASED

IS_NAMED = ~pl.col("erased")


def predictions(view: View, cut: Cut) -> pl.DataFrame:
    """One whose names were erased is a pair of its own, which no record matches."""
    table = tables.predictions
    facts = {"position": int, "witnessed_at": int, "forecaster": int}
    frame = keyed(_frame(view, cut, table, facts, ["subject", "object"]))
    erased, own = (
        pl.any_horizontal(pl.col(KEY).is_null()),
        pl.format("\n{}", "position").cast(pl.Categorical),
    )
    return frame.with_columns(
        *(pl.when(erased).then(own).otherwise(name).alias(name) for name in KEY),
        pl.col("subject", "object").fill_null(ERASED),
        recorded_at="witnessed_at",
        begins_at="witnessed_at",
        erased=erased,
    )


def sightings(view: View, cut: Cut, predicted: pl.DataFrame) -> pl.DataFrame:
    facts = {"prediction": int, "earliest": int, "similarity": float}
    names = ["record", "registered_at", "record_subject", "record_object"]
    frame = _frame(view, cut, tables.sightings, facts, names)
    named = predicted.filter(IS_NAMED).select("subject", "object", *KEY, prediction="position")
    return frame.join(named, on="prediction", maintain_order="left")


def exact(seen: pl.DataFrame) -> pl.DataFrame:
    return matching.earliest(seen.filter(pl.col("similarity").is_null()))


def pairs(predicted: pl.DataFrame, until: int, forecaster: int | None) -> pl.DataFrame:
    own = predicted if forecaster is None else predicted.filter(forecaster=forecaster)
    return matching.pairs_in(own, until)


def tally(view: View, cut: Cut, forecaster: int | None = None) -> Tally:
    until, predicted = view.now if cut.as_of is None else cut.as_of, predictions(view, cut)
    seen = sightings(view, cut, predicted)
    judged = matching.judged(pairs(predicted, until, forecaster), exact(seen))
    still_open = judged.filter(IS_NAMED, standing="open")
    near = seen.drop_nulls(["similarity", "record_subject", "record_object"])
    near = near.join(still_open.select(*KEY, "recorded_at"), on=KEY)
    return Tally(
        judged,
        until,
        rulebooks.in_force(view, cut).intervals,
        similar.listed(similar.best(near)),
        unchecked=int((still_open["position"] > surveys.checked_through(view, cut)).sum()),
    )


def _frame(
    view: View, cut: Cut, table: Table, facts: Mapping[str, type[int | float]], names: list[str]
) -> pl.DataFrame:
    rows: Select[*tuple[Any, ...]] = select(*(table.c[name] for name in facts)).select_from(table)
    for name in names:
        own = texts.alias()
        of_it = (own.c.position == table.c.position) & (own.c.field == name)
        rows = rows.outerjoin(own, of_it).add_columns(own.c.text)
    found = view.connection.execute(rows.where(cut.keeps(table)).order_by(table.c.position))
    return pl.DataFrame(
        list(map(tuple, found)), {**facts, **dict.fromkeys(names, str)}, orient="row"
    )
