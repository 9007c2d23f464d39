"""Put forecasts in order, and work out when each one stood."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from brierbook.model.columns import Bools, Floats, Ints, constant, is_absent, take
from brierbook.model.parallel import in_parallel, stretches
from brierbook.scoring.runs import map_blocks, run_heads, sort_into_order, stable_order
from brierbook.scoring.selection import Selection


@dataclass(frozen=True, slots=True)
class History:
    """Counted forecasts, by forecaster, cluster, question and time. Ties keep the input's order."""

    rows: Ints
    """Where each is in the book."""
    forecaster: Ints
    question: Ints
    stood: Floats
    """For how many seconds of the question's life; NaN without times or without an end."""

    def __getitem__(self, rows: slice | Ints) -> History:
        stood = self.stood[rows] if isinstance(rows, slice) else take(self.stood, rows)
        return History(self.rows[rows], self.forecaster[rows], self.question[rows], stood)

    def of(self, forecaster: int) -> History:
        return self[slice(*np.searchsorted(self.forecaster, [forecaster, forecaster + 1]))]


def history_of(selection: Selection) -> History:
    questions, forecasts = selection.book.questions, selection.book.forecasts
    place = np.empty(len(questions), np.int32)
    place[stable_order(questions.cluster)] = np.arange(len(questions))

    counted = selection.counted
    keys = np.empty(len(forecasts), np.int64)
    # What does not count sorts to the end, to be cut off.
    beyond = len(forecasts.forecaster.names) * len(questions)

    def fill(part: slice) -> None:
        key = np.multiply(forecasts.forecaster.codes[part], len(questions), dtype=np.int64)
        keys[part] = np.where(counted[part], key + place.take(forecasts.question[part]), beyond)

    in_parallel(fill, stretches(len(keys)))
    rows = sort_into_order(keys)[: np.count_nonzero(counted)]

    forecaster = take(forecasts.forecaster.codes, rows)
    question = np.empty(len(rows), np.int32)
    stops_at = on_the_day(np.fmin(questions.closes_at, questions.known_at))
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
    return History(rows, forecaster, question, stood)


def order_by_time(made_at: Floats, revises: Bools) -> Ints | None:
    """Sort each run of revisions by time, stably. Return `None` if they are in order already."""
    if not (revises[1:] & (made_at[1:] < made_at[:-1])).any():
        return None
    order = np.arange(len(made_at))
    revised = np.flatnonzero(revises | np.append(revises[1:], False))
    by_time = np.unique(made_at[revised], return_inverse=True)[1]
    order[revised] = revised[stable_order(np.cumsum(~revises[revised]) * len(revised) + by_time)]
    return order


def standing_until(made_at: Floats, ends_at: Floats, revises: Bools) -> Floats:
    """Return when each forecast was withdrawn or replaced, or infinity if it never was."""
    replaced_at = np.full(len(made_at), np.inf)
    replaced_at[:-1] = np.where(revises[1:], made_at[1:], np.inf)
    if not is_absent(ends_at):
        np.fmin(replaced_at, on_the_day(ends_at), out=replaced_at)
    return replaced_at


def on_the_day(deadlines: Floats) -> Floats:
    """Round a day's last microsecond, which stands for a bare date, so that the day is whole."""
    return np.where(deadlines % 1 > 0.999_998, np.ceil(deadlines), deadlines)
