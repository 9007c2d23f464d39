"""What all charts share. Their colours are the light theme's, which the stylesheet remaps."""

import re
from typing import Any

import altair as alt
import vl_convert
from markupsafe import Markup, escape

from brierbook.model.book import DAY_SECONDS
from brierbook.model.wording import shorten
from brierbook.reports.escaping import printable

TEXT, MUTED, LINE, ACCENT, CONTRAST = "#1b1f24", "#57606a", "#e1e5ea", "#0b62a4", "#b34700"
WIDE, NARROW = 820, 340
_FONT = "Helvetica, Arial, sans-serif"
ROW = 26
_INNER_ROLE = re.compile(r' (role|aria-roledescription)="[^"]*"')
_CONFIG = {
    "background": None,
    "font": _FONT,
    "padding": 4,
    "view": {"stroke": None},
    "aria": False,
    "axis": {
        "labelColor": MUTED,
        "labelFontSize": 12,
        "titleColor": MUTED,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "titlePadding": 8,
        "gridColor": LINE,
        "domain": False,
        "ticks": False,
        "labelPadding": 6,
    },
    "legend": {"labelColor": TEXT, "labelFontSize": 12, "symbolType": "stroke", "symbolSize": 500},
    "text": {"fontSize": 12, "color": MUTED},
}


def svg(chart: alt.TopLevelMixin, label: str) -> Markup:
    spec = chart.to_dict(validate=False) | {"config": _CONFIG}
    drawing = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    # The whole is one image, and Vega gives roles to marks that have no label.
    drawing = re.sub(r"<[^>]*>", lambda tag: _INNER_ROLE.sub("", tag[0]), drawing)
    opening = f'<svg role="img" aria-label="{escape(printable(label))}" '
    return Markup(re.sub(r"<svg ", lambda _: opening, drawing, count=1))


def chart(rows: list[dict[str, Any]]) -> alt.Chart:
    return alt.Chart({"values": rows})


def row_key(place: int, name: str, letters: int) -> str:
    """Label a row. The place sets the order, and keeps apart names that shorten alike."""
    return f"{place:04}{printable(shorten(name, letters))}"


def row_axis() -> alt.Y:
    names = alt.Axis(
        labelExpr="slice(datum.label, 4)",
        labelColor=TEXT,
        labelFontSize=13,
        labelLimit=0,
        grid=True,
    )
    return alt.Y("row:N", title=None, axis=names)


def time_axis(seconds: float, width: int) -> alt.X:
    """Return an axis for the field `at`, which is in milliseconds."""
    form = (
        "%b %Y"
        if seconds > 300 * DAY_SECONDS
        else "%-d %b"
        if seconds > 6 * DAY_SECONDS
        else "%-d %b %H:%M"
    )
    axis = alt.Axis(title=None, tickCount=width // 110, format=form, labelOverlap=True)
    return alt.X("at:T", axis=axis, scale=alt.Scale(type="utc", padding=6))
