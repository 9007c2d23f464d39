"""The report's closer look at one forecaster, or at everyone together."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from brierbook.model.figures import Cell
from brierbook.model.wording import count, shorten
from brierbook.reports import card_grids, sentences
from brierbook.reports.charts import records
from brierbook.reports.charts.style import NARROW
from brierbook.reports.grids import Column, Grid, cells, filled
from brierbook.reports.numerals import ABSENT, confidence, percent, score, span, value
from brierbook.reports.page.figures import Figure
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.portraits import MOST_CELLS, Portrait, Surprise, Trend

_BESIDE_CALIBRATION = 460


@dataclass(frozen=True, slots=True)
class CloseUp:
    """The charts and tables about one forecaster, or about everyone."""

    calibration: Figure
    trend: Figure
    surprises: Grid | None
    by_domain: Grid | None


def close_up(
    portrait: Portrait, horizons: Sequence[str | None], rulebook: Rulebook, *, named: bool
) -> CloseUp:
    finding = sentences.calibration_summary(portrait.misfits)
    guide = f"The diagonal is perfect, and the band is the {confidence(rulebook)} interval."
    return CloseUp(
        calibration=Figure(
            lambda _: records.calibration(portrait.calibration),
            f"{finding} {guide}",
            card_grids.calibration(portrait.calibration, rulebook),
            NARROW,
        ),
        trend=_trend(portrait.trend),
        surprises=_surprises(portrait.surprises, named=named),
        by_domain=_by_domain(portrait.cells, horizons),
    )


def _surprises(surprises: Sequence[Surprise], *, named: bool) -> Grid | None:
    columns = [
        Column("Question", cells(surprises, lambda s: shorten(s.question, 200)), "prose"),
        Column("", cells(surprises, lambda s: s.forecaster if named else ""), "aside"),
        Column("Outcome", cells(surprises, lambda s: s.outcome), "name"),
        Column("Chance given", cells(surprises, lambda s: percent(s.given))),
        Column("Brier", cells(surprises, lambda s: score(s.brier))),
    ]
    return Grid(filled(columns)) if surprises else None


def _trend(trend: Trend) -> Figure:
    size = len(trend.score)
    caption = "Each dot is a question, and the line is the mean so far. Lower is better."
    if size > records.MOST_DOTS:
        caption += f" {records.MOST_DOTS} of the {size:,} dots are drawn."
    if size > 1:
        early, late = (score(half.mean()) for half in np.array_split(trend.score, 2))
        caption = f"The first half of the questions scored {early} and the second {late}. {caption}"
    steps = np.unique(np.linspace(1, size, 10).round().astype(np.int64))
    moments = np.empty(0) if trend.when is None else trend.when[steps - 1]
    data = [
        Column("After", [count(step, "question") for step in steps], "name"),
        Column("Date (UTC)", [str(at)[:10] for at in moments.astype("datetime64[s]")]),
        Column("Mean so far", cells(trend.running_mean[steps - 1], score)),
    ]
    return Figure(partial(records.trend, trend), caption, Grid(filled(data)), _BESIDE_CALIBRATION)


def _by_domain(found: Sequence[Cell], horizons: Sequence[str | None]) -> Grid | None:
    if not any(cell.domain or cell.horizon for cell in found):
        return None
    table = {(cell.domain, cell.horizon): cell for cell in found}
    domains = list(dict.fromkeys(cell.domain for cell in found))
    blank = "(blank)" if any(domains) else "All"
    columns = [Column("Domain", [domain or blank for domain in domains], "name")]
    for horizon in horizons:
        column = [table.get((domain, horizon)) for domain in domains]
        heading = horizon or ("unknown" if any(cell.horizon for cell in found) else "Brier")
        columns += [
            Column(heading, [value(cell.brier) if cell else ABSENT for cell in column]),
            Column("", [span(cell.brier) if cell else "" for cell in column], "aside"),
            Column("", [f"n = {cell.n:,}" if cell else "" for cell in column], "aside"),
        ]
    caption = "Brier score, its interval and n. A horizon is the time from a forecast to the close."
    if len(found) == MOST_CELLS:
        caption += " The table stops here; --by domain --by horizon gives all of it."
    return Grid(filled(columns), caption=caption)
