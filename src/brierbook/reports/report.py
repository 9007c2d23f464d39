"""The report: one HTML file with its styles and charts inside."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import PurePath
from typing import TYPE_CHECKING

import numpy as np
from markupsafe import Markup

from brierbook.model.figures import Scorecard
from brierbook.model.intake import Skipped
from brierbook.model.wording import count, shorten
from brierbook.reports import charts, grids, sentences
from brierbook.reports.grids import Column, Grid, cells, filled
from brierbook.reports.numerals import ABSENT, confidence, percent, score, span, value
from brierbook.reports.templating import render
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.portraits import MOST_CELLS, Cell, Portrait, Portraits, Surprise, Trend
from brierbook.scoring.scorer import Scorer

if TYPE_CHECKING:
    from brierbook.reports.results import Scores

# A report is for reading. Past these sizes it says what it left out, and JSON has the rest.
_CHARTED, _PORTRAYED, _LISTED, _GROUPS = 40, 12, 1_000, 50
_BESIDE_CALIBRATION = 460


@dataclass(frozen=True, slots=True)
class Figure:
    """A chart with its finding. `narrow` replaces `drawing` on a phone."""

    drawing: Markup
    caption: str
    narrow: Markup | None = None
    data: Grid | None = None


@dataclass(frozen=True, slots=True)
class CloseUp:
    """The charts and tables about one forecaster, or about everyone."""

    calibration: Figure
    trend: Figure
    surprises: Grid | None
    by_domain: Grid | None


def report_html(scores: "Scores", scorer: Scorer, sources: Sequence[str]) -> str:
    rulebook = scorer.rulebook
    cards = [card for card in scores.forecasters if card.brier]
    portraits = Portraits(scorer) if cards else None
    names = scorer.book.forecasts.forecaster.names

    def close_up(card: Scorecard | None) -> CloseUp | None:
        if portraits is None:
            return None
        portrait = portraits.of(names.index_of(card.name) if card else None)
        horizons = [*portraits.horizon.names, None]
        return _close_up(portrait, horizons, rulebook, named=card is None and len(cards) > 1)

    return render(
        "report.html",
        scores=scores,
        rulebook=rulebook,
        confidence=confidence(rulebook),
        rule=sentences.RULES[scores.rules.rule],
        version=version("brierbook"),
        sources=[PurePath(source).name for source in sources],
        board=_board(cards, rulebook) if cards else None,
        table=_table(scores.forecasters, rulebook) if cards else None,
        overall=close_up(None),
        people=[
            (
                card,
                sentences.record_summary(card, rulebook),
                grids.scorecard(card, rulebook),
                close_up(card),
            )
            for card in (cards[:_PORTRAYED] if len(cards) > 1 else [])
        ],
        scored=len(cards),
        groups=grids.of_groups(scores.groups[:_GROUPS], len(scores.forecasters), rulebook),
        groups_left_out=max(len(scores.groups) - _GROUPS, 0),
        skipped=_skipped(scores.rows.skipped),
    )


def _table(cards: Sequence[Scorecard], rulebook: Rulebook) -> Grid:
    if len(cards) == 1:
        return grids.scorecard(cards[0], rulebook)
    return grids.board(cards, rulebook, most=_LISTED)


def _board(cards: Sequence[Scorecard], rulebook: Rulebook) -> Figure:
    ranked = [card for card in cards if card.rank and card.rank.league == 1]
    shown = (ranked or cards)[:_CHARTED]
    dots = [
        charts.Dot(card.name, estimate)
        for card in shown
        if (estimate := card.adjusted if ranked else card.brier)
    ]
    what = "Adjusted Brier score" if ranked else "Brier score"
    caption = f"{what}, with its {confidence(rulebook)} interval. Further left is better."
    if len(shown) < len(cards):
        caption += f" The chart shows {len(shown):,} of {len(cards):,} forecasters."
    even_odds = float(np.mean([card.even_odds or 0 for card in shown]))
    wide, narrow = (
        charts.svg(charts.board(dots, what, (even_odds, "even odds"), width), caption)
        for width in (charts.WIDE, charts.NARROW)
    )
    return Figure(wide, caption, narrow)


def _close_up(
    portrait: Portrait, horizons: Sequence[str | None], rulebook: Rulebook, *, named: bool
) -> CloseUp:
    finding = sentences.calibration_summary(portrait.misfits)
    guide = f"The diagonal is perfect, and the band is the {confidence(rulebook)} interval."
    return CloseUp(
        calibration=Figure(
            charts.svg(charts.calibration(portrait.calibration), f"Calibration. {finding}"),
            f"{finding} {guide}",
            data=grids.calibration(portrait.calibration, rulebook),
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
    if size > charts.MOST_DOTS:
        caption += f" {charts.MOST_DOTS} of the {size:,} dots are drawn."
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
    wide, narrow = (
        charts.svg(charts.trend(trend, width), f"Score over time. {caption}")
        for width in (_BESIDE_CALIBRATION, charts.NARROW)
    )
    return Figure(wide, caption, narrow, Grid(filled(data)))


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


def _skipped(skipped: Sequence[Skipped]) -> Grid | None:
    if not skipped:
        return None
    shown, several = skipped[:_LISTED], len({row.file for row in skipped}) > 1
    columns = [
        Column("File", [PurePath(row.file).name if several else "" for row in shown], "name"),
        Column("Line", [str(row.line) for row in shown]),
        Column("Reason", [row.reason for row in shown], "prose"),
    ]
    more = f"These are the first {_LISTED:,}; JSON lists all." if len(skipped) > _LISTED else ""
    return Grid(filled(columns), caption=more)
