"""Put forecasts in order, and work out when each one stood."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from brierbook.model.book import on_the_day
from brierbook.model.columns import Bools, Columnar, Floats, Ints, constant, is_absent, take
from brierbook.model.parallel import in_parallel, stretches
from brierbook.rules.rulebook import Rule
from brierbook.scoring.runs import (
    Runs,
    map_blocks,
    order_within,
    run_heads,
    sort_into_order,
    stable_order,
)
from brierbook.scoring.selection import Selection


@dataclass(frozen=True, slots=True)
class History(Columnar):
    """Counted forecasts, by forecaster, cluster, question and time. Ties keep the input's order."""

    rows: Ints
    """Where each is in the book."""
    forecaster: Ints
    question: Ints
    stood: Floats
    """For how many seconds of the question's life; NaN without times or without an end."""

    def of(self, forecaster: int) -> History:
        return self[slice(*np.searchsorted(self.forecaster, [forecaster, forecaster + 1]))]


def sorted_rows(
    counted: Bools, key: Callable[[slice], tuple[Ints, Ints]], sizes: tuple[int, int]
) -> Ints:
    """Return the `counted` rows in the stable order of a pair of codes, each below its size."""
    keys = np.empty(len(counted), np.int64)

    def fill(part: slice) -> None:
        major, minor = key(part)
        # What does not count sorts to the end, to be cut off.
        joint = np.multiply(major, sizes[1], dtype=np.int64) + minor
        keys[part] = np.where(counted[part], joint, sizes[0] * sizes[1])

    in_parallel(fill, stretches(len(keys)))
    return sort_into_order(keys)[: np.count_nonzero(counted)]


def history_of(selection: Selection, among: Bools, rule: Rule) -> History:
    """Return the history of the scored questions `among` those marked."""
    questions, forecasts = selection.book.questions, selection.book.forecasts
    if not (selection.scored & among).any():
        return History(nothing := np.empty(0, np.int32), nothing, nothing, np.empty(0))
    place = np.empty(len(questions), np.int32)
    place[stable_order(questions.cluster)] = np.arange(len(questions))
    rows = sorted_rows(
        selection.counted(among),
        lambda part: (forecasts.forecaster.codes[part], place.take(forecasts.question[part])),
        (len(forecasts.forecaster.names), len(questions)),
    )

    forecaster = take(forecasts.forecaster.codes, rows)
    question = np.empty(len(rows), np.int32)
    stops_at = on_the_day(questions.stops_at)
    timed = not np.isnan(stops_at).all()
    stood = np.empty(len(rows)) if timed else constant(np.nan, len(rows))

    def arrange(block: slice) -> None:
        asked = question[block] = forecasts.question.take(rows[block])
        made_at = take(forecasts.made_at, rows[block])
        revises = ~run_heads(forecaster[block], asked)
        if (order := order_by_time(made_at, revises)) is not None:
            rows[block], made_at = rows[block][order], made_at[order]
        if timed:
            ends_at = standing_until(made_at, take(forecasts.ends_at, rows[block]), revises)
            start = np.maximum(made_at, selection.opens_at.take(asked))
            stood[block] = np.maximum(np.minimum(ends_at, stops_at.take(asked)) - start, 0)

    map_blocks(forecaster, arrange)
    history = History(rows, forecaster, question, stood)
    if rule != "time" or is_absent(forecasts.ends_at):
        return history
    # Whoever withdrew before the question opened never took part in it.
    answers = Runs(forecaster, question)
    last = rows[answers.lasts]
    opens_at = questions.opens_at[forecasts.question[last]]
    gone = (forecasts.made_at[last] < opens_at) & (forecasts.ends_at[last] <= opens_at)
    return history[np.flatnonzero(~answers.spread(gone))] if gone.any() else history


def order_by_time(made_at: Floats, revises: Bools) -> Ints | None:
    """Sort each run of revisions by time, stably. Return `None` if they are in order already."""
    if not (revises[1:] & (made_at[1:] < made_at[:-1])).any():
        return None
    return order_within(np.cumsum(~revises, dtype=np.int32) - 1, np.nan_to_num(made_at))


def standing_until(made_at: Floats, ends_at: Floats, revises: Bools) -> Floats:
    """Return when each forecast was withdrawn or replaced, or infinity if it never was."""
    replaced_at = np.full(len(made_at), np.inf)
    replaced_at[:-1] = np.where(revises[1:], made_at[1:], np.inf)
    if not is_absent(ends_at):
        np.fmin(replaced_at, on_the_day(ends_at), out=replaced_at)
    return replaced_at
