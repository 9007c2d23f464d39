"""Charts of track records: a board, calibration, and the score over time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt
import numpy as np

from brierbook.model.figures import CalibrationBin, Estimate
from brierbook.reports.charts.style import (
    ACCENT,
    CONTRAST,
    MUTED,
    NARROW,
    ROW,
    WIDE,
    chart,
    row_axis,
    row_key,
    time_axis,
)
from brierbook.scoring.portraits import Trend

MOST_DOTS = 300


@dataclass(frozen=True, slots=True)
class Dot:
    """One row of a board chart."""

    label: str
    estimate: Estimate


def board(
    dots: Sequence[Dot], axis: str, reference: tuple[float, str], width: int
) -> alt.TopLevelMixin:
    """Draw each forecaster as a dot with its interval, the best at the top."""
    letters = 30 if width == WIDE else 15
    rows = [
        {
            "row": row_key(place, dot.label, letters),
            "value": dot.estimate.value,
            "low": dot.estimate.low,
            "high": dot.estimate.high,
        }
        for place, dot in enumerate(dots)
    ]
    base = chart(rows).encode(y=row_axis())
    scale, ticks = alt.Scale(zero=False, padding=12), alt.Axis(tickCount=width // 110, title=axis)
    line = chart([{"value": reference[0], "label": reference[1]}]).encode(x="value:Q")
    return alt.layer(
        line.mark_rule(color=MUTED, strokeDash=[4, 4]),
        line.mark_text(baseline="bottom", align="right", dx=8, dy=-4).encode(
            text="label:N", y=alt.value(0)
        ),
        base.mark_rule(color=ACCENT, strokeWidth=4, opacity=0.35, strokeCap="round").encode(
            x=alt.X("low:Q", scale=scale, axis=ticks), x2="high:Q"
        ),
        base.mark_circle(color=ACCENT, size=90, opacity=1).encode(x="value:Q"),
    ).properties(width=width, height=ROW * len(rows), autosize="fit-x")


def calibration(bins: Sequence[CalibrationBin]) -> alt.TopLevelMixin:
    """Draw what happened against what was said, above a histogram of what was said."""
    rows = [
        {
            name: getattr(bin_, name)
            for name in ("from_", "to", "n", "forecast", "observed", "low", "high")
        }
        for bin_ in bins
    ]
    side, unit = NARROW - 62, alt.Scale(domain=[0, 1])
    shares: dict[str, Any] = {"format": "%", "values": [0, 0.2, 0.4, 0.6, 0.8, 1]}
    x = alt.X("forecast:Q", scale=unit, axis=alt.Axis(title=None, **shares))
    y_axis = alt.Axis(title="How often it happened", **shares)
    points = chart(rows).encode(x=x)
    diagonal = chart([{"forecast": end, "observed": end} for end in (0, 1)]).encode(x=x)
    bounds = {"y": alt.Y("low:Q", scale=unit, axis=y_axis), "y2": "high:Q"}
    curve = alt.layer(
        points.mark_area(color=ACCENT, opacity=0.14).encode(**bounds),
        points.mark_rule(color=ACCENT, opacity=0.4).encode(**bounds),
        diagonal.mark_line(color=MUTED, strokeDash=[4, 4], strokeWidth=1).encode(y="observed:Q"),
        points.mark_circle(color=ACCENT, size=60, opacity=1).encode(y="observed:Q"),
    ).properties(width=side, height=side)
    histogram = (
        chart(rows)
        .mark_rect(color=MUTED, opacity=0.55, xOffset=1, x2Offset=-1)
        .encode(
            x=alt.X(
                "from_:Q",
                scale=unit,
                axis=alt.Axis(title="Probability given", grid=False, **shares),
            ),
            x2="to:Q",
            y=alt.Y(
                "n:Q", axis=alt.Axis(title="Forecasts", tickCount=2, tickMinStep=1, format="~s")
            ),
            y2=alt.datum(0),
        )
        .properties(width=side, height=56)
    )
    return alt.vconcat(curve, histogram, spacing=10)


def trend(scores: Trend, width: int) -> alt.TopLevelMixin:
    """Draw a dot for each cluster, the running mean, and the score of even odds."""
    size = len(scores.score)
    shown = np.unique(np.linspace(0, size - 1, MOST_DOTS).astype(np.int64))
    places = np.arange(1, size + 1) if scores.when is None else scores.when * 1000
    columns = (
        places[shown].tolist(),
        scores.score[shown].tolist(),
        scores.running_mean[shown].tolist(),
    )
    rows = [
        dict(zip(("at", "score", "mean"), row, strict=True)) for row in zip(*columns, strict=True)
    ]
    if scores.when is None:
        axis = alt.Axis(title="Question, in order", tickCount=width // 90, tickMinStep=1)
        x = alt.X("at:Q", axis=axis, scale=alt.Scale(nice=False, zero=False, padding=6))
    else:
        x = time_axis(scores.when[-1] - scores.when[0], width)
    # A square-root scale spreads out the low scores, where most of them lie.
    scale = alt.Scale(type="sqrt", domain=[0, 1])
    y_axis = alt.Axis(title="Brier score", values=[0, 0.01, 0.05, 0.1, 0.25, 0.5, 1], format=".2~f")
    base = chart(rows).encode(x=x)
    even = chart([{"score": scores.even_odds}]).encode(y="score:Q")
    return alt.layer(
        base.mark_circle(color=MUTED, size=22, opacity=0.35).encode(
            y=alt.Y("score:Q", scale=scale, axis=y_axis)
        ),
        even.mark_rule(color=CONTRAST, strokeDash=[4, 4]),
        even.mark_text(text="even odds", color=CONTRAST, align="right", dy=-8).encode(
            x=alt.value("width")
        ),
        base.mark_line(color=ACCENT, strokeWidth=2.5).encode(y="mean:Q"),
    ).properties(width=width, height=356 if width > NARROW else 240, autosize="fit-x")
