"""Whether each claim is true, false, void or still to be seen, on the as-of date."""

from datetime import date

import polars as pl
from polars import col, lit

_FACTS = ("state", "happened_on", "happened_by", "checked_through")


def with_states(claims: pl.DataFrame, outcomes: pl.DataFrame, as_of: date) -> pl.DataFrame:
    """Add each claim's `state` and `void` code, and its event's `area` and `happened_on`."""
    of_condition = outcomes.select(col(*_FACTS).name.prefix("if_"), condition="event")
    event = _answer("", as_of)
    condition = (
        pl.when(col("condition").is_null()).then(lit("yes")).otherwise(_answer("if_", as_of))
    )
    is_due, counts = col("due") <= as_of, col("if_answer") == "yes"
    void = pl.coalesce(
        "void",
        pl.when(col("if_answer") == "unresolvable").then(lit("UNRESOLVABLE")),
        pl.when(is_due, col("if_answer") == "no").then(lit("CONDITION_UNMET")),
        pl.when(is_due, counts, col("answer") == "unresolvable").then(lit("UNRESOLVABLE")),
    )
    state = pl.coalesce(
        pl.when(void.is_not_null()).then(lit("void")),
        pl.when(is_due, counts, col("answer") == "yes").then(lit("true")),
        pl.when(is_due, counts, col("answer") == "no").then(lit("false")),
        pl.when(is_due).then(lit("unresolved")),
        pl.when(counts, col("answer") == "yes").then(lit("known_true")),
        lit("pending"),
    )
    return (
        claims.join(outcomes, on="event", how="left", maintain_order="left")
        .join(of_condition, on="condition", how="left", maintain_order="left")
        .with_columns(answer=event, if_answer=condition)
        .select(
            *(name for name in claims.columns if name != "void"),
            "area",
            happened_on=pl.when(col("happened_on") <= as_of).then("happened_on"),
            state=state,
            void=void,
        )
    )


def _answer(prefix: str, as_of: date) -> pl.Expr:
    """Did the event happen by the claim's deadline? One that happens after `as_of` has not yet."""
    state, on, by, checked = (col(prefix + name) for name in _FACTS)
    deadline = col("due")
    return pl.coalesce(
        pl.when(state == "unresolvable").then(lit("unresolvable")),
        pl.when((on <= deadline) & (on <= as_of) | (by <= deadline)).then(lit("yes")),
        pl.when(on.is_not_null() | (checked >= deadline)).then(lit("no")),
        lit("unknown"),
    )
