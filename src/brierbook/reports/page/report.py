"""Put the report together."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import PurePath
from typing import TYPE_CHECKING

from brierbook.model.figures import BoardName, Scorecard
from brierbook.model.intake import Skipped
from brierbook.reports import card_grids, sentences
from brierbook.reports.grids import Column, Grid, filled
from brierbook.reports.numerals import confidence
from brierbook.reports.page import rankings
from brierbook.reports.page.close_ups import CloseUp, close_up
from brierbook.reports.page.questions import told
from brierbook.reports.populations import in_grid
from brierbook.reports.templating import render
from brierbook.scoring.portraits import Portraits
from brierbook.scoring.scorer import Scorer
from brierbook.scoring.stories import most_forecast

if TYPE_CHECKING:
    from brierbook.reports.results import Scores

# A report is for reading. Past these sizes it says what it left out, and JSON has the rest.
_PORTRAYED, _LISTED, _GROUPS, _QUESTIONS = 12, 1_000, 50, 3
_SOURCES, _UNFOLDED = 4, 50
# Without these notes, the finding itself would mislead.
_BESIDE_THE_FINDING = ("prices", "crowd", "clusters")
_USUAL_BOARDS: tuple[BoardName, ...] = ("peer", "baseline", "tournament")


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

    def badged(ranking: rankings.Ranking | None) -> rankings.Ranking | None:
        return ranking and replace(ranking, table=in_grid(ranking.table, scores.populations))

    asked = {board.name for board in scores.boards}
    others = [scorer.tournament.board(n) for n in _USUAL_BOARDS if several and n not in asked]
    return render(
        "report.html",
        scores=scores,
        rulebook=rulebook,
        confidence=confidence(rulebook),
        rule_name=scores.rules.rule,
        rule=sentences.RULES[scores.rules.rule],
        version=version("brierbook"),
        sources=_named(sources),
        warnings=[note.text for note in scores.notes if note.code in _BESIDE_THE_FINDING],
        unfolded=_UNFOLDED,
        several=several,
        asked_boards=[
            badged(rankings.timed(board, rulebook)) for board in scores.boards if board.standings
        ],
        other_boards=[
            badged(rankings.timed(board, rulebook)) for board in others if board.standings
        ],
        brier=badged(rankings.brier(scores.forecasters, rulebook)) if cards else None,
        numeric=badged(rankings.numeric(scores.forecasters, rulebook)),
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
        groups=[
            in_grid(grid, scores.populations)
            for grid in card_grids.of_groups(scores.groups[:_GROUPS], len(scores), rulebook)
        ],
        groups_left_out=max(len(scores.groups) - _GROUPS, 0),
        skipped=_skipped(scores.rows.skipped),
    )


def _named(sources: Sequence[str]) -> list[str]:
    names = list(dict.fromkeys(PurePath(source.partition(" [")[0]).name for source in sources))
    return names if len(names) <= _SOURCES else [names[0], f"{len(names) - 1:,} more files"]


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
