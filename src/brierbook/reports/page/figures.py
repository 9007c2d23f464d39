"""A chart with its finding and its data. It is drawn only when it is looked at."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import altair as alt
from markupsafe import Markup

from brierbook.reports.charts.style import NARROW, WIDE, svg
from brierbook.reports.grids import Grid


@dataclass(frozen=True)
class Figure:
    draw: Callable[[int], alt.TopLevelMixin]
    caption: str
    data: Grid | None = None
    width: int = WIDE

    @property
    def has_narrow(self) -> bool:
        return self.width > NARROW

    @cached_property
    def drawing(self) -> Markup:
        return svg(self.draw(self.width), self.caption)

    @cached_property
    def narrow(self) -> Markup:
        """Replaces `drawing` on a phone."""
        return svg(self.draw(NARROW), self.caption)
