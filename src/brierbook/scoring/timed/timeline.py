"""When each forecast stood within its question's life, question by question."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np

from brierbook.model.book import on_the_day
from brierbook.model.columns import Bools, Columnar, Floats, Ints, take
from brierbook.rules.rulebook import TimedRules
from brierbook.scoring.history import order_by_time, sorted_rows, standing_until
from brierbook.scoring.runs import Runs, map_blocks, run_heads
from brierbook.scoring.selection import Selection

_R = TypeVar("_R")


class Lives:
    """The life of each question.

    One without dated forecasts, or without an end, lives from 0 to 1, and each forecaster's last
    forecast stands for all of that.
    """

    def __init__(self, selection: Selection, rules: TimedRules) -> None:
        questions, opens = selection.book.questions, selection.opens_at
        closes = questions.life_ends_at
        stops = on_the_day(np.maximum(questions.stops_at, opens))
        closes = on_the_day(closes)

        reveals = np.clip(on_the_day(questions.hidden_until), opens, stops)
        hidden_end = np.where(reveals > opens, reveals, stops)
        spot = {
            "question": np.where(np.isnan(questions.spot_at), hidden_end, questions.spot_at),
            "hidden": hidden_end,
            "share": opens + rules.spot_share * (closes - opens),
        }[rules.spot]

        self.timed: Bools = selection.dated & (closes > opens)
        self.opens: Floats = np.where(self.timed, opens, 0)
        self.stops: Floats = np.where(self.timed, stops, 1)
        """The scheduled close, or the moment the outcome became known if that was earlier."""
        self.length: Floats = np.where(self.timed, closes - opens, 1)
        """From the opening to the scheduled close."""
        self.spot: Floats = np.where(self.timed, np.clip(spot, opens, stops), 0)
        self.reveals: Floats = np.where(self.timed, np.fmax(reveals, opens), 0)
        """When the hidden period ends: at the opening, where there is none."""


@dataclass(frozen=True, slots=True)
class Timeline(Columnar):
    """The forecasts on some whole questions, by question, forecaster and time."""

    rows: Ints
    question: Ints
    forecaster: Ints
    in_pool: Bools
    start: Floats
    until: Floats
    """When it was withdrawn or replaced, or infinity. It stands while start ≤ t < until."""
    end: Floats
    """The same, within the question's life and never before `start`."""

    def answers(self) -> Runs:
        return Runs(self.question, self.forecaster)


class Timelines:
    """Sorts some of a book's forecasts by question, to be worked on in blocks."""

    def __init__(self, selection: Selection, counted: Bools, rules: TimedRules) -> None:
        self.book, self.lives = selection.book, Lives(selection, rules)
        forecasts = self.book.forecasts
        people = forecasts.forecaster
        self._rows = sorted_rows(
            counted,
            lambda part: (forecasts.question[part], people.codes[part]),
            (len(self.book.questions), len(people.names)),
        )
        self._question = take(forecasts.question, self._rows)
        self._forecaster = take(people.codes, self._rows)
        self._begins_answer = run_heads(self._question, self._forecaster)

    @classmethod
    def of_scored(cls, selection: Selection, rules: TimedRules) -> Self:
        return cls(selection, selection.counted(selection.book.questions.has_log_score), rules)

    def count_answers(self) -> int:
        """Count the pairs of question and forecaster."""
        return int(np.count_nonzero(self._begins_answer))

    def each(self, work: Callable[[Timeline, slice], _R]) -> list[_R]:
        """Call `work` with each block's timeline and its place among all the answers."""

        def on(block: slice) -> _R:
            first = int(np.count_nonzero(self._begins_answer[: block.start]))
            size = int(np.count_nonzero(self._begins_answer[block]))
            return work(self._timeline(block), slice(first, first + size))

        return map_blocks(self._question, on) if len(self._rows) else []

    def _timeline(self, block: slice) -> Timeline:
        forecasts, lives = self.book.forecasts, self.lives
        rows, question = self._rows[block], self._question[block].astype(np.int64)
        revises = ~self._begins_answer[block]
        made_at = take(forecasts.made_at, rows)
        if (order := order_by_time(made_at, revises)) is not None:
            rows, made_at = rows.take(order), made_at.take(order)
        ends_at = take(forecasts.ends_at, rows)
        if not (timed := lives.timed.take(question)).all():
            made_at, ends_at = np.where(timed, made_at, 0), np.where(timed, ends_at, np.nan)

        start = np.maximum(made_at, lives.opens.take(question))
        until = standing_until(made_at, ends_at, revises)
        end = np.maximum(np.minimum(until, lives.stops.take(question)), start)
        in_pool = take(forecasts.in_pool, rows)
        return Timeline(rows, question, self._forecaster[block], in_pool, start, until, end)
