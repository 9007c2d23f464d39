"""Charts of the scores of claims, each with its finding and its data."""

from collections.abc import Sequence
from functools import partial

import polars as pl

from brierbook.model.claim_figures import ClaimCard
from brierbook.model.figures import CalibrationBin
from brierbook.reports.charts import records
from brierbook.reports.charts.style import NARROW
from brierbook.reports.claims import person_grids
from brierbook.reports.claims.sentences import confidence
from brierbook.reports.grids import BOARD_ROWS, Column, Grid, cells
from brierbook.reports.numerals import percent, score
from brierbook.reports.page.figures import Figure
from brierbook.rules.claims.rulebook import ClaimRulebook
from brierbook.scoring.claims.scorer import ClaimScorer
from brierbook.scoring.portraits import Trend

_EVEN_ODDS = 0.25
_HALF_A_BAR = 0.04
_BESIDE_CALIBRATION = 460


def board(people: Sequence[ClaimCard], rulebook: ClaimRulebook) -> dict[str, Figure]:
    dots = [records.Dot(card.name, card.brier) for card in people if card.brier][:BOARD_ROWS]
    draw = partial(records.board, dots, "Brier score (lower is better)", (_EVEN_ODDS, "even odds"))
    caption = (
        f"Each score with its {confidence(rulebook)} bootstrap interval. Two people whose bars "
        "overlap are not ranked."
    )
    return {"board": Figure(draw, caption)} if dots else {}


def of_person(card: ClaimCard, scorer: ClaimScorer) -> dict[str, Figure]:
    figures = {}
    if card.calibration:
        figures["calibration"] = _calibration(card, scorer.rulebook)
    if card.brier:
        figures["trend"] = _trend(card, scorer.clusters.filter(pl.col("person") == card.name))
    return figures


def _calibration(card: ClaimCard, rulebook: ClaimRulebook) -> Figure:
    bins = [
        CalibrationBin(
            max(b.forecast - _HALF_A_BAR, 0),
            min(b.forecast + _HALF_A_BAR, 1),
            *(b.n, b.forecast, b.observed, b.low, b.high),
        )
        for b in card.calibration
    ]
    top = card.calibration[0]
    caption = (
        f"What they put at about {percent(top.forecast)} happened {percent(top.observed)} of the "
        f"time. The diagonal is perfect, and the band is the {confidence(rulebook)} interval."
    )
    grid = person_grids.calibration(card, rulebook)
    return Figure(lambda _: records.calibration(bins), caption, grid, NARROW)


def _trend(card: ClaimCard, clusters: pl.DataFrame) -> Figure:
    ordered = clusters.sort("resolved_on", "event")
    when = ordered["resolved_on"].dt.epoch("s").cast(pl.Float64).to_numpy()
    trend = Trend(when, ordered["brier"].to_numpy(), _EVEN_ODDS)
    columns = [
        Column("by the end of", cells(card.quarters, lambda each: each.quarter), "name"),
        Column("events", cells(card.quarters, lambda each: f"{each.n:,}")),
        Column("Brier", cells(card.quarters, lambda each: score(each.value))),
    ]
    caption = "Each dot is an event, at its last scored deadline, and the line is the mean so far."
    return Figure(partial(records.trend, trend), caption, Grid(columns), _BESIDE_CALIBRATION)
