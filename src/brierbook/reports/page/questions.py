"""The report's section on single questions."""

from dataclasses import dataclass
from datetime import datetime
from functools import partial

import numpy as np

from brierbook.model.book import Kind
from brierbook.model.columns import Floats
from brierbook.model.wording import shorten
from brierbook.reports.charts import questions as charts
from brierbook.reports.grids import Column, Grid, cells, filled
from brierbook.reports.numerals import percent, quantity
from brierbook.reports.page.figures import Figure
from brierbook.rules.rulebook import Method
from brierbook.scoring.crowds import FAN_LEVELS
from brierbook.scoring.scorer import Scorer
from brierbook.scoring.stories import Steps, Story

_STEPS, _FORECASTS, _FORECASTERS, _TABLE_ROWS = 200, 300, 50, 12
_BANDS = "the median, and the central 50%, 80% and 90% intervals"


@dataclass(frozen=True, slots=True)
class Told:
    title: str
    outcome: str
    figures: list[Figure]


def told(scorer: Scorer, question: int, method: Method = "recency") -> Told:
    teller = _Teller(scorer, Story(scorer, question), method)
    figures = teller.numeric() if teller.story.kind >= Kind.NUMERIC else teller.listed()
    return Told(shorten(scorer.book.questions.name(question), 300), teller.outcome(), figures)


class _Teller:
    def __init__(self, scorer: Scorer, story: Story, method: Method) -> None:
        self.story, self._zone, self._questions = (
            story,
            scorer.selection.zone,
            scorer.book.questions,
        )
        self._consensus = story.consensus(method, most=_STEPS) if story.timed else None
        self._how = "recency-weighted " * (method == "recency")
        self._names = self._questions.options.get(story.question, ("no", "yes"))

    def outcome(self) -> str:
        value = self.story.outcome
        if np.isnan(value):
            return "It has no outcome."
        if np.isinf(value):
            return f"The outcome was {'above the upper' if value > 0 else 'below the lower'} bound."
        said = self._value(value) if self.story.kind >= Kind.NUMERIC else self._names[int(value)]
        return f"The outcome was {said}."

    def listed(self) -> list[Figure]:
        if (steps := self._consensus) is None:
            return []
        caption, lines = f"The {self._how}median's probability of yes.", {"yes": 0}
        if self.story.kind == Kind.CHOICE:
            peak = np.nan_to_num(steps.values).max(axis=0) + (
                np.arange(len(self._names)) == self.story.outcome
            )
            lines = {self._names[i]: i for i in np.argsort(-peak)[: charts.MOST_LINES].tolist()}
            caption = f"The {self._how}median's probability of the leading options."
        if each := self.story.probabilities(_FORECASTS):
            caption += " Each grey line is one forecast, for as long as it stood."
        data = self._table(
            steps,
            {
                name: [percent(None if np.isnan(p) else p) for p in steps.values[:, i]]
                for name, i in lines.items()
            },
        )
        return [Figure(partial(charts.history, steps, lines, each, self._marks()), caption, data)]

    def numeric(self) -> list[Figure]:
        ranges, question = self._questions.ranges, self.story.question
        last = self.story.last_quantiles(_FORECASTERS)
        positive = ranges.low[question] > 0 and not self.story.outcome <= 0
        positive = positive and not any((found <= 0).any() for found in last.values())
        values = charts.Values(
            is_date=self.story.kind == Kind.DATE,
            logarithmic=bool(positive and ranges.zero_point[question] < ranges.low[question]),
            outcome=self.story.outcome,
        )
        figures = []
        if steps := self._consensus:
            caption = f"The {self._how}consensus over time: {_BANDS}."
            data = self._table(steps, self._by_level(steps.values))
            figures.append(Figure(partial(charts.fan, steps, values, self._marks()), caption, data))
        if last:
            caption = f"Each forecaster's last forecast: {_BANDS}, where they reach that far."
            if len(last) == _FORECASTERS:
                caption += f" At most {_FORECASTERS} are shown."
            columns = [
                Column(*pair) for pair in self._by_level(np.array(list(last.values()))).items()
            ]
            data = Grid(filled([Column("Forecaster", list(last), "name"), *columns]))
            figures.append(Figure(partial(charts.intervals, last, values), caption, data))
        return figures

    def _marks(self) -> dict[str, float]:
        closes_at = float(self._questions.closes_at[self.story.question])
        if np.isnan(self.story.outcome) or not self.story.stops_at < closes_at:
            return {"close": self.story.stops_at if np.isnan(closes_at) else closes_at}
        return {"outcome known": self.story.stops_at, "scheduled close": closes_at}

    def _by_level(self, values: Floats) -> dict[str, list[str]]:
        return {
            f"{level:.0%}": cells(column, self._value)
            for level, column in zip(FAN_LEVELS, values.T, strict=True)
        }

    def _value(self, value: float) -> str:
        if self.story.kind == Kind.DATE and np.isfinite(value):
            return f"{datetime.fromtimestamp(value, self._zone):%Y-%m-%d}"
        return quantity(None if np.isnan(value) else value)

    def _table(self, steps: Steps, columns: dict[str, list[str]]) -> Grid:
        shown = np.unique(np.linspace(0, len(steps.start) - 1, _TABLE_ROWS).astype(np.int64))
        times = [
            f"{datetime.fromtimestamp(steps.start[i], self._zone):%Y-%m-%d %H:%M %Z}" for i in shown
        ]
        return Grid(
            [
                Column("From", times, "name"),
                Column("Forecasters", [f"{steps.forecasters[i]:,}" for i in shown]),
                *(Column(name, [column[i] for i in shown]) for name, column in columns.items()),
            ]
        )
