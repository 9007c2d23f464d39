"""Put the report together."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import PurePath
from typing import TYPE_CHECKING

import numpy as np

from brierbook.model.figures import Board, BoardName, Scorecard
from brierbook.model.intake import Skipped
from brierbook.reports import card_grids, sentences, standings
from brierbook.reports.charts import records
from brierbook.reports.grids import Column, Grid, filled
from brierbook.reports.numerals import confidence
from brierbook.reports.page.close_ups import CloseUp, close_up
from brierbook.reports.page.figures import Figure, figure
from brierbook.reports.page.questions import told
from brierbook.reports.templating import render
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.portraits import Portraits
from brierbook.scoring.scorer import Scorer
from brierbook.scoring.stories import most_forecast

if TYPE_CHECKING:
    from brierbook.reports.results import Scores

# A report is for reading. Past these sizes it says what it left out, and JSON has the rest.
_CHARTED, _PORTRAYED, _LISTED, _GROUPS, _QUESTIONS = 40, 12, 1_000, 50, 3
_SOURCES, _UNFOLDED = 4, 50
# Without these notes, the finding itself would mislead.
_BESIDE_THE_FINDING = ("prices", "crowd", "clusters")
_USUAL_BOARDS: tuple[BoardName, ...] = ("peer", "baseline", "tournament")


@dataclass(frozen=True, slots=True)
class Ranking:
    title: str
    finding: str
    figure: Figure | None
    table: Grid


def report_html(
    scores: "Scores", scorer: Scorer, sources: Sequence[str], questions: Sequence[int]
) -> str:
    rulebook, names = scorer.rulebook, scorer.book.forecasts.forecaster.names
    cards = [card for card in scores if card.brier]
    several = sum(card.n > 0 for card in scores) > 1
    portraits = Portraits(scorer)

    def look_at(card: Scorecard | None) -> CloseUp:
        portrait = portraits.of(names.index_of(card.name) if card else None)
        return close_up(
            portrait, [*portraits.horizon.names, None], rulebook, named=several and not card
        )

    asked = {board.name for board in scores.boards}
    others = [scorer.tournament.board(n) for n in _USUAL_BOARDS if several and n not in asked]
    return render(
        "report.html",
        scores=scores,
        rulebook=rulebook,
        confidence=confidence(rulebook),
        rule=sentences.RULES[scores.rules.rule],
        version=version("brierbook"),
        sources=_named(sources),
        warnings=[note.text for note in scores.notes if note.code in _BESIDE_THE_FINDING],
        unfolded=_UNFOLDED,
        several=several,
        asked_boards=[_timed(board, rulebook) for board in scores.boards if board.standings],
        other_boards=[_timed(board, rulebook) for board in others if board.standings],
        brier=_brier(scores.forecasters, rulebook) if cards else None,
        numeric=_numeric(scores.forecasters, rulebook),
        overall=look_at(None) if cards else None,
        people=[
            (
                card,
                sentences.record_summary(card, rulebook),
                card_grids.scorecard(card, rulebook),
                look_at(card),
            )
            for card in (cards[:_PORTRAYED] if several else [])
        ],
        scored=len(cards),
        stories=[told(scorer, q) for q in questions or most_forecast(scorer, _QUESTIONS)],
        groups=card_grids.of_groups(scores.groups[:_GROUPS], len(scores), rulebook),
        groups_left_out=max(len(scores.groups) - _GROUPS, 0),
        skipped=_skipped(scores.rows.skipped),
    )


def _named(sources: Sequence[str]) -> list[str]:
    names = list(dict.fromkeys(PurePath(source.partition(" [")[0]).name for source in sources))
    return names if len(names) <= _SOURCES else [names[0], f"{len(names) - 1:,} more files"]


def _brier(cards: Sequence[Scorecard], rulebook: Rulebook) -> Ranking:
    scored = [card for card in cards if card.brier]
    ranked = [card for card in scored if card.rank and card.rank.league == 1]
    dots = [
        records.Dot(c.name, e) for c in ranked or scored if (e := c.adjusted if ranked else c.brier)
    ]
    even_odds = float(np.mean([card.even_odds or 0 for card in ranked or scored]))
    what = "Adjusted Brier score" if ranked else "Brier score"
    chart = _dots(dots, len(scored), what, (even_odds, "even odds"), "left", rulebook)
    if len(cards) == 1:
        return Ranking("The scorecard", "", chart, card_grids.scorecard(cards[0], rulebook))
    return Ranking("Brier scores", "", chart, card_grids.board(cards, rulebook, most=_LISTED))


def _numeric(cards: Sequence[Scorecard], rulebook: Rulebook) -> Ranking | None:
    if not (cards := card_grids.by_wis(cards)):
        return None
    dots = [records.Dot(card.name, card.relative_wis) for card in cards if card.relative_wis]
    chart = _dots(dots, len(cards), "Relative WIS", (1, "typical"), "left", rulebook)
    return Ranking(
        "Numbers and dates", "", chart, card_grids.numeric(cards, rulebook, most=_LISTED)
    )


def _timed(board: Board, rulebook: Rulebook) -> Ranking:
    table = standings.grid(board, rulebook, most=_LISTED)
    dots = [records.Dot(standing.name, standing.score) for standing in board.standings]
    chart = _dots(dots, len(dots), table.title, (0, ""), "right", rulebook)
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
    if len(dots := dots[:_CHARTED]) < of:
        caption += f" The chart shows {len(dots):,} of {of:,}."
    return figure(partial(records.board, dots, what, reference), caption) if dots else None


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
