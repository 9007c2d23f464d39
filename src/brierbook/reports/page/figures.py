"""A chart with its finding and its data."""

from collections.abc import Callable
from dataclasses import dataclass

import altair as alt
from markupsafe import Markup

from brierbook.reports.charts.style import NARROW, WIDE, svg
from brierbook.reports.grids import Grid


@dataclass(frozen=True, slots=True)
class Figure:
    drawing: Markup
    caption: str
    narrow: Markup | None = None
    """Replaces `drawing` on a phone."""
    data: Grid | None = None


def figure(
    draw: Callable[[int], alt.TopLevelMixin],
    caption: str,
    data: Grid | None = None,
    width: int = WIDE,
) -> Figure:
    """Draw a chart at a desktop's width and at a phone's."""
    return Figure(svg(draw(width), caption), caption, svg(draw(NARROW), caption), data)
