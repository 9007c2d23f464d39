"""Build the book's forecasts from the rows."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from brierbook.formats.cells.answers import read_answers
from brierbook.formats.cells.lists import read_number_lists
from brierbook.formats.choices import OptionLists, gather_option_rows, normalised
from brierbook.formats.facts import Facts
from brierbook.formats.roles import find_columns
from brierbook.formats.rows import Part, Rows
from brierbook.formats.tables.table import plain
from brierbook.model.book import Forecasts, Kind, Questions
from brierbook.model.columns import Bools, Floats, Ints, Labels, Ragged, occurs, take

_OWNER = "me"


def read_forecasts(
    facts: Facts, questions: Questions, options: OptionLists
) -> tuple[Forecasts, Ints | None]:
    """Return the forecasts, and the forecast of each row: -1 for none, `None` if one to one."""
    rows, question = facts.rows, facts.question
    forecaster = rows.labels("forecaster", _owner)
    rows.skip(rows.is_forecast & (forecaster.codes < 0), "there is no forecaster")
    _check_times(facts)

    probability, why = rows.probabilities()
    if rows.has("side"):
        probability = _of_yes(rows, probability)
    on_choice = rows.is_forecast & question.spread(questions.kind == Kind.CHOICE, False)
    has_option = facts.option.codes >= 0
    rows.skip(rows.is_forecast & np.isnan(probability) & (has_option | ~on_choice), why)
    rows.skip(rows.is_forecast & has_option & ~on_choice, "it has an option, on a yes/no question")

    leader, lists = None, Ragged.empty(rows.size)
    if on_choice.any():
        leader, lists = _choices(facts, options, forecaster, probability, on_choice)
        probability = np.where(on_choice, np.nan, probability)

    used = rows.usable & rows.is_forecast
    of_row, heads = None, None
    if leader is not None or not used.all():
        is_head = used if leader is None else used & (leader == np.arange(rows.size))
        heads = np.flatnonzero(is_head)
        number = np.cumsum(is_head, dtype=np.int32) - 1
        of_row = np.where(used, number if leader is None else number[leader], -1)

    def kept(column: NDArray[Any]) -> NDArray[Any]:
        return column if heads is None else take(column, heads)

    forecasts = Forecasts(
        forecaster=replace(forecaster, codes=kept(forecaster.codes)),
        question=kept(question.codes),
        made_at=kept(rows.times["made_at"]),
        ends_at=kept(rows.times["ends_at"]),
        probability=kept(probability),
        distribution=lists if heads is None else lists.take(heads),
        attributes={
            name: replace(labels, codes=kept(labels.codes))
            for name in dict.fromkeys(["domain", *rows.options.keep])
            if (labels := _attribute(facts, name))
        },
    )
    return forecasts, of_row


def _owner(part: Part) -> Labels:
    return Labels.repeat(None if part.table.lists_questions else _OWNER, part.size)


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


def _choices(
    facts: Facts, options: OptionLists, forecaster: Labels, probability: Floats, on_choice: Bools
) -> tuple[Ints, Ragged]:
    """Return the first row of each row's forecast, and the list of each first row."""
    rows, question = facts.rows, facts.question.codes
    leader = np.arange(rows.size)
    lists, unreadable = read_number_lists(rows.text("probabilities"))
    by_rows = on_choice & (facts.option.codes >= 0)
    whole = on_choice & ~by_rows
    rows.skip(whole & unreadable, partial(rows.complaint, "probabilities", "are not numbers"))
    rows.skip(whole & (lists.lengths == 0), "it names no option, on a choice question")

    members = np.flatnonzero(by_rows & (options.counts[question] > 1))
    keys = pl.DataFrame(
        {
            "forecaster": forecaster.codes[members],
            "question": question[members],
            "made_at": rows.times["made_at"][members],
        }
    )
    leader[members], gathered = gather_option_rows(rows, options, keys, members, probability)
    lists = lists.replacing(members, gathered)

    heads = np.flatnonzero(on_choice & rows.usable & (leader == np.arange(rows.size)))
    valid = normalised(rows, heads, lists.take(heads), options.counts[question[heads]])
    rows.skip_followers(leader)
    return leader, Ragged.empty(rows.size).replacing(heads, valid)


def _attribute(facts: Facts, name: str) -> Labels | None:
    """Return a column by its header or its role. A question's own value fills the gaps."""
    rows = facts.rows

    def find(part: Part) -> list[str] | None:
        return part.roles.get(name) or find_columns(part.table, name)

    if not any(map(find, rows.parts)):
        return None
    own = rows.names(rows.columns(find), name)
    if (own.codes >= 0).all():
        return own
    # A blank in a column such as "team" must not be filled from another forecaster's row.
    of_question = (
        own.codes if plain(name) == "domain" else np.where(rows.is_forecast, -1, own.codes)
    )
    shared = facts.question.spread(facts.first_labels(Labels(of_question, own.names)).codes, -1)
    return Labels(np.where(own.codes < 0, shared, own.codes), own.names)
