"""Build the book's forecasts from the rows."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from brierbook.formats.cells.answers import read_answers
from brierbook.formats.choices import OptionLists, read_choices
from brierbook.formats.drafts import Drafts
from brierbook.formats.extras import read_attribute, spare_columns
from brierbook.formats.facts import Facts
from brierbook.formats.numeric import read_numeric
from brierbook.formats.rows import Part, Rows
from brierbook.model.book import Forecasts, Kind, Questions
from brierbook.model.columns import Bools, Floats, Ints, Labels, Ragged, constant, occurs, take

_OWNER = "me"


def read_forecasts(
    facts: Facts, questions: Questions, options: OptionLists
) -> tuple[Forecasts, Ints | None]:
    """Return the forecasts, and the forecast of each row: -1 for none, `None` if one to one."""
    rows, question = facts.rows, facts.question
    forecaster = rows.labels("forecaster", _owner)
    rows.skip(rows.is_forecast & (forecaster.codes < 0), "there is no forecaster")
    _check_times(facts)
    in_pool, opted_out, is_price = (
        _flag(rows, "in_pool", default=True),
        _flag(rows, "opted_out", default=False),
        _flag(rows, "is_price", default=False),
    )

    on_choice, on_numeric = (
        rows.is_forecast & question.spread(marked, False)
        if marked.any()
        else constant(False, rows.size)
        for marked in (questions.kind == Kind.CHOICE, questions.numeric)
    )
    probability, why = rows.probabilities("probability", ~on_numeric)
    if rows.has("side"):
        probability = _of_yes(rows, probability)
    has_option = facts.option.codes >= 0
    rows.skip(rows.is_forecast & has_option & ~on_choice, "it has an option, but is not a choice")
    rows.skip(
        rows.is_forecast & np.isnan(probability) & (has_option | ~on_choice) & ~on_numeric, why
    )

    leader, lists = None, [Ragged.empty(rows.size)] * 3
    if on_choice.any() or on_numeric.any():
        drafts = Drafts(facts, forecaster)
        if on_choice.any():
            read_choices(drafts, options, questions.outcome, probability, on_choice)
        if on_numeric.any():
            read_numeric(drafts, questions, on_numeric)
        leader, lists = drafts.leader, [drafts.distribution, drafts.levels, drafts.quantiles]
        rows.skip_followers(leader)
        probability = np.where(on_choice | on_numeric, np.nan, probability)

    used = rows.usable & rows.is_forecast
    of_row, heads = None, None
    if leader is not None or not used.all():
        is_head = used if leader is None else used & (leader == np.arange(rows.size))
        heads = np.flatnonzero(is_head)
        number = np.cumsum(is_head, dtype=np.int32) - 1
        of_row = np.where(used, number if leader is None else number[leader], -1)

    def kept(column: NDArray[Any]) -> NDArray[Any]:
        return column if heads is None else take(column, heads)

    distribution, levels, quantiles = (
        each if heads is None else each.take(heads) for each in lists
    )
    spare = spare_columns(rows.parts) if rows.options.to_keep else []
    forecasts = Forecasts(
        forecaster=replace(forecaster, codes=kept(forecaster.codes)),
        question=kept(question.codes),
        made_at=kept(rows.times["made_at"]),
        ends_at=kept(rows.times["ends_at"]),
        probability=kept(probability),
        distribution=distribution,
        levels=levels,
        quantiles=quantiles,
        in_pool=kept(in_pool),
        opted_out=kept(opted_out),
        is_price=kept(is_price),
        attributes={
            name: replace(labels, codes=kept(labels.codes))
            for name in dict.fromkeys(["domain", *rows.options.keep, *spare])
            if (labels := read_attribute(facts, name))
        },
    )
    return forecasts, of_row


def _owner(part: Part) -> Labels:
    return Labels.repeat(None if part.table.lists_questions else _OWNER, part.size)


def _flag(rows: Rows, role: str, *, default: bool) -> Bools:
    if not rows.has(role):
        return constant(default, rows.size)
    return np.nan_to_num(rows.flags(role), nan=default) > 0


def _of_yes(rows: Rows, confidence: Floats) -> Floats:
    """Turn the confidence in a picked side into the probability of yes."""
    cells = rows.text("side")
    side = cells.spread(read_answers(cells.names), np.nan)
    rows.skip(rows.is_forecast & (side != 0) & (side != 1), "its side is neither yes nor no")
    return np.where(side == 0, 1 - confidence, confidence)


def _check_times(facts: Facts) -> None:
    rows = facts.rows
    made_at = rows.times["made_at"]
    if rows.has("ends_at"):
        rows.skip(rows.times["ends_at"] < made_at, "it was withdrawn before it was made")
    if rows.has("made_at") and (undated := np.isnan(made_at) & rows.is_forecast).any():
        dated = occurs(facts.question.codes, facts.size, where=rows.usable & ~np.isnan(made_at))
        rows.skip(
            undated & facts.question.spread(dated, False),
            "it has no time, so it cannot be placed among the question's other forecasts",
        )
