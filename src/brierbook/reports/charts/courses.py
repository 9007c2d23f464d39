"""Probabilities that move by steps: one forecast, or the weights of a storyline."""

from collections.abc import Mapping, Sequence
from datetime import datetime

import altair as alt

from brierbook.reports.charts.style import ACCENT, CONTRAST, MUTED, TEXT, chart, time_axis

Course = Sequence[tuple[datetime, float | None]]
_COLOURS, _DASHES = [ACCENT, CONTRAST, TEXT, MUTED], [[1, 0], [6, 3], [2, 3], [10, 3, 2, 3]]


def steps(courses: Mapping[str, Course], title: str, width: int) -> alt.TopLevelMixin:
    rows = [
        {"name": name, "at": 1000 * at.timestamp(), "value": value}
        for name, course in courses.items()
        for at, value in course
    ]
    times = [at.timestamp() for course in courses.values() for at, _ in course]
    names = list(courses)
    legend = alt.Legend(title=None, orient="bottom", columns=1, labelLimit=width - 70)
    key = legend if len(names) > 1 else None
    base = chart(rows).encode(
        x=time_axis(max(times) - min(times), width),
        y=alt.Y("value:Q", scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(title=title, format="%")),
    )
    colours = alt.Scale(domain=names, range=_COLOURS[: len(names)])
    dashes = alt.Scale(domain=names, range=_DASHES[: len(names)])
    lines = base.mark_line(interpolate="step-after", strokeWidth=2.5).encode(
        color=alt.Color("name:N", scale=colours, legend=key),
        strokeDash=alt.StrokeDash("name:N", scale=dashes, legend=key),
    )
    dots = base.mark_circle(size=45, opacity=1).encode(
        fill=alt.Fill("name:N", scale=colours, legend=None)
    )
    return alt.layer(lines, dots).properties(width=width, height=240, autosize="fit-x")
