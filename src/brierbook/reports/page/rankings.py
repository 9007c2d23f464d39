"""A board as a page shows it: a finding, a chart of dots, and the table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from brierbook.model.figures import Board, Scorecard
from brierbook.reports import card_grids, standings
from brierbook.reports.charts import records
from brierbook.reports.grids import Grid
from brierbook.reports.numerals import confidence
from brierbook.reports.page.figures import Figure
from brierbook.rules.rulebook import Rulebook

CHARTED, _LISTED = 40, 1_000
Label = Callable[[str], str]
"""How a chart writes a name."""


@dataclass(frozen=True, slots=True)
class Ranking:
    title: str
    finding: str
    figure: Figure | None
    table: Grid


def brier(
    cards: Sequence[Scorecard], rulebook: Rulebook, *, most: int = _LISTED, label: Label = str
) -> Ranking:
    scored = [card for card in cards if card.brier]
    ranked = [card for card in scored if card.rank and card.rank.league == 1]
    dots = [
        records.Dot(label(c.name), e)
        for c in ranked or scored
        if (e := c.adjusted if ranked else c.brier)
    ]
    even_odds = float(np.mean([card.even_odds or 0 for card in ranked or scored]))
    what = "Adjusted Brier score" if ranked else "Brier score"
    chart = _dots(dots[:most], len(scored), what, (even_odds, "even odds"), "left", rulebook)
    if len(cards) == 1:
        return Ranking("The scorecard", "", chart, card_grids.scorecard(cards[0], rulebook))
    return Ranking("Brier scores", "", chart, card_grids.board(cards, rulebook, most=most))


def numeric(
    cards: Sequence[Scorecard], rulebook: Rulebook, *, most: int = _LISTED, label: Label = str
) -> Ranking | None:
    if not (cards := card_grids.by_wis(cards)):
        return None
    dots = [records.Dot(label(card.name), card.relative_wis) for card in cards if card.relative_wis]
    chart = _dots(dots[:most], len(cards), "Relative WIS", (1, "typical"), "left", rulebook)
    return Ranking("Numbers and dates", "", chart, card_grids.numeric(cards, rulebook, most=most))


def timed(board: Board, rulebook: Rulebook, *, most: int = _LISTED, label: Label = str) -> Ranking:
    table = standings.grid(board, rulebook, most=most)
    dots = [records.Dot(label(standing.name), standing.score) for standing in board.standings]
    chart = _dots(dots[:most], len(dots), table.title, (0, ""), "right", rulebook)
    return Ranking(table.title, standings.summary(board, rulebook), chart, table)


def _dots(
    dots: Sequence[records.Dot],
    of: int,
    what: str,
    reference: tuple[float, str],
    better: str,
    rulebook: Rulebook,
) -> Figure | None:
    caption = f"{what}, with its {confidence(rulebook)} interval. Further {better} is better."
    if len(dots := dots[:CHARTED]) < of:
        caption += f" The chart shows {len(dots):,} of {of:,}."
    return Figure(partial(records.board, dots, what, reference), caption) if dots else None
