"""Charts of one question: the history of its probability, and fans for a number or a date."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt
import numpy as np

from brierbook.model.columns import Floats
from brierbook.reports.charts.style import (
    ACCENT,
    CONTRAST,
    MUTED,
    ROW,
    TEXT,
    chart,
    row_axis,
    row_key,
    time_axis,
)
from brierbook.scoring.crowds import FAN_LEVELS
from brierbook.scoring.stories import Steps

_HEIGHT = 230
_LINES = [(ACCENT, [1, 0]), (CONTRAST, [6, 3]), (TEXT, [2, 3]), (MUTED, [8, 3, 2, 3])]
MOST_LINES = len(_LINES)
# Each band's lower and upper level, and its opacity. They overlap, so the middle is darkest.
_BANDS = [("q5", "q95", 0.14), ("q10", "q90", 0.14), ("q25", "q75", 0.25)]
_LEVELS = [f"q{level * 100:.0f}" for level in FAN_LEVELS]


@dataclass(frozen=True, slots=True)
class Values:
    """How to draw a question's values."""

    is_date: bool
    logarithmic: bool
    outcome: float

    def plain(self, value: float) -> float | None:
        return float(value) * (1000 if self.is_date else 1) if np.isfinite(value) else None

    def channel(self, name: str, ticks: int) -> dict[str, Any]:
        kind: Any = "utc" if self.is_date else "log" if self.logarithmic else "linear"
        scale = (
            alt.Scale(type=kind, padding=10)
            if self.is_date
            else alt.Scale(type=kind, zero=False, nice=False, padding=10)
        )
        axis = alt.Axis(
            title=None,
            tickCount=ticks,
            labelOverlap=True,
            format="%-d %b %y" if self.is_date else "~g" if self.logarithmic else alt.Undefined,
        )
        return {
            "field": name,
            "type": "temporal" if self.is_date else "quantitative",
            "scale": scale,
            "axis": axis,
        }


def history(
    consensus: Steps,
    lines: Mapping[str, int],
    each: Steps | None,
    marks: Mapping[str, float],
    width: int,
) -> alt.TopLevelMixin:
    """Draw the named columns of the consensus as steps, over a faint line for each forecast."""
    x = _time(consensus, marks, width)
    y = alt.Y(
        "p:Q", scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(title=None, format="%", tickCount=5)
    )
    rows = [
        {**row, "line": row_key(place, name, 24)}
        for place, (name, column) in enumerate(lines.items())
        for row in _corners(consensus, {"p": consensus.values[:, column]})
    ]
    legend = (
        alt.Legend(title=None, orient="bottom", columns=2, labelExpr="slice(datum.label, 4)")
        if len(lines) > 1
        else None
    )
    colours, dashes = zip(*_LINES[: len(lines)], strict=True)
    layers = [
        chart(rows)
        .mark_line(strokeWidth=2.5)
        .encode(
            x=x,
            y=y,
            detail="spell:N",
            order="order:Q",
            color=alt.Color("line:N", scale=alt.Scale(range=list(colours)), legend=legend),
            strokeDash=alt.StrokeDash("line:N", scale=alt.Scale(range=list(dashes)), legend=legend),
        )
    ]
    if each is not None:
        columns = (each.start * 1000, each.end * 1000, each.values[:, 0])
        faint = [
            dict(zip(("at", "to", "p"), row, strict=True)) for row in np.array(columns).T.tolist()
        ]
        layers.insert(
            0, chart(faint).mark_rule(color=MUTED, opacity=0.35).encode(x=x, x2="to:T", y=y)
        )
    return alt.layer(*layers, *_marks(marks)).properties(
        width=width, height=_HEIGHT, autosize="fit-x"
    )


def fan(
    consensus: Steps, values: Values, marks: Mapping[str, float], width: int
) -> alt.TopLevelMixin:
    """Draw the consensus's median and central intervals over time, against the outcome."""
    scaled = consensus.values * (1000 if values.is_date else 1)
    base = chart(_corners(consensus, dict(zip(_LEVELS, scaled.T, strict=True)))).encode(
        x=_time(consensus, marks, width), detail="spell:N"
    )
    layers = [
        base.mark_area(color=ACCENT, opacity=opacity, order=False).encode(
            y=alt.Y(**values.channel(low, 5)), y2=alt.Y2(field=high)
        )
        for low, high, opacity in _BANDS
    ]
    median = base.mark_line(color=ACCENT, strokeWidth=2.5).encode(
        y=alt.Y(**values.channel("q50", 5)), order="order:Q"
    )
    layers += [median, *_marks(marks)]
    if (outcome := values.plain(values.outcome)) is not None:
        line = chart([{"value": outcome}]).encode(y=alt.Y(**values.channel("value", 5)))
        layers += [
            line.mark_rule(color=CONTRAST, strokeWidth=2),
            line.mark_text(text="outcome", color=CONTRAST, align="left", dx=4, dy=-8).encode(
                x=alt.value(0)
            ),
        ]
    return alt.layer(*layers).properties(width=width, height=_HEIGHT, autosize="fit-x")


def intervals(quantiles: Mapping[str, Floats], values: Values, width: int) -> alt.TopLevelMixin:
    """Draw each forecaster's median and central intervals, against the outcome."""
    rows = [
        {
            "row": row_key(place, name, width // 22),
            **dict(zip(_LEVELS, map(values.plain, found), strict=True)),
        }
        for place, (name, found) in enumerate(quantiles.items())
    ]
    base, ticks = chart(rows).encode(y=row_axis()), width // 130
    layers = [
        base.mark_rule(color=ACCENT, opacity=opacity * 1.5, strokeWidth=12).encode(
            x=alt.X(**values.channel(low, ticks)), x2=alt.X2(field=high)
        )
        for low, high, opacity in _BANDS
    ]
    layers.append(
        base.mark_circle(color=ACCENT, size=50, opacity=1).encode(
            x=alt.X(**values.channel("q50", ticks))
        )
    )
    if (outcome := values.plain(values.outcome)) is not None:
        line = chart([{"value": outcome}]).encode(x=alt.X(**values.channel("value", ticks)))
        layers += [
            line.mark_rule(color=CONTRAST, strokeWidth=2),
            line.mark_text(text="outcome", color=CONTRAST, baseline="bottom", dy=-4).encode(
                y=alt.value(0)
            ),
        ]
    return alt.layer(*layers).properties(
        width=width, height=(ROW - 4) * len(rows), autosize="fit-x"
    )


def _corners(steps: Steps, columns: Mapping[str, Floats]) -> list[dict[str, Any]]:
    """Return both ends of each step. A new `spell` begins after a time with no forecast."""
    spell = np.cumsum(np.append(False, steps.start[1:] > steps.end[:-1]))
    return [
        {
            "at": float(moment) * 1000,
            "spell": int(spell[step]),
            "order": 2 * step + side,
            **{
                name: None if np.isnan(column[step]) else float(column[step])
                for name, column in columns.items()
            },
        }
        for step in range(len(spell))
        for side, moment in enumerate((steps.start[step], steps.end[step]))
    ]


def _time(steps: Steps, marks: Mapping[str, float], width: int) -> alt.X:
    return time_axis(max([steps.end[-1], *marks.values()]) - steps.start[0], width)


def _marks(marks: Mapping[str, float]) -> Sequence[alt.Chart]:
    rows = [
        {"at": at * 1000, "label": label, "y": -8 - 14 * place}
        for place, (label, at) in enumerate(marks.items())
    ]
    base = chart(rows).encode(x="at:T")
    return (
        [
            base.mark_rule(color=MUTED, strokeDash=[4, 4]),
            base.mark_text(align="right", dx=4).encode(text="label:N", y=alt.Y("y:Q", scale=None)),
        ]
        if rows
        else []
    )
