"""Boards of time-averaged scores, in words and as tables."""

from collections.abc import Callable

import polars as pl

from brierbook.model.figures import AnyBoard, Board
from brierbook.model.wording import count, listing, shorten
from brierbook.reports.grids import BOARD_ROWS, Column, Grid, cells, filled, first_of
from brierbook.reports.numerals import ABSENT, confidence, percent, quantity, score, span, value
from brierbook.rules.rulebook import Rulebook

_NEEDS = "a scored forecast in the pool and, for a number or a date, range_min and range_max"
_WRITTEN = ("writing", "comments")


def title(name: AnyBoard, rulebook: Rulebook) -> str:
    spot = "spot " if rulebook.boards.spot else ""
    summed = rulebook.tournament.score.title().replace("Spot_", "spot ")
    return {
        "baseline": f"{spot}Baseline total",
        "peer": f"{spot}Peer average",
        "peer-legacy": f"legacy {spot}Peer average",
        "tournament": f"tournament total of {summed} scores",
        "relative": "Relative total",
        "writing": "question-writing h-index",
        "comments": "comment h-index",
    }[name]


def meaning(name: AnyBoard, rulebook: Rulebook) -> str:
    rules = rulebook.boards
    if name == "peer" and not rules.coverage_weighting:
        name = "peer-legacy"
    peer = "Peer scores measure against the others on the same questions, so 0 is level with them."
    paid = rulebook.tournament
    least = f" A prize below {paid.minimum_prize:g} goes to the other winners."
    least *= bool(paid.prize_pool and paid.minimum_prize)
    return {
        "baseline": "Baseline scores measure against even odds, which earn 0. Being sure and right "
        "for all of a yes/no question's life earns 100.",
        "peer": f"{peer} Their sum is divided by the coverage, or by {rules.coverage_floor:g} if "
        "that is more, so that a lucky few cannot win.",
        "peer-legacy": f"{peer} Their sum is divided by the number of questions, or by "
        f"{rules.question_floor:g} if that is more.",
        "tournament": f"Prizes follow the square of each positive total.{least}",
        "relative": "Relative scores measure against the recency-weighted median, so 0 is level "
        "with it. The take, e to the total times the share of all coverage, sets rank and prize.",
        "writing": "An index of h means h questions that each drew "
        f"{rulebook.medals.forecasters_per_point} × h forecasters.",
        "comments": "An index of h means h comments that each got h more votes up than down.",
    }[name]


def writer(name: AnyBoard) -> Callable[[float | None], str]:
    places = 2 if name in ("relative", *_WRITTEN, "peer", "peer-legacy") else 1
    return lambda number: ABSENT if number is None else f"{number:z,.{places}f}"


def summary(board: Board, rulebook: Rulebook) -> str:
    ranked = [standing for standing in board.standings if standing.rank]
    what, write = title(board.name, rulebook), writer(board.name)
    if not ranked:
        needs = {"writing": "an author column", "comments": "a vote"}.get(board.name, _NEEDS)
        return f"Nobody has a {what} to rank yet: that takes {needs}."
    first = [shorten(standing.name, 70) for standing in ranked if standing.rank == 1]
    leader, rest = ranked[0], ranked[len(first) :]
    bounds = span(leader.score, write, always_to=True)
    lead = (
        "stands alone"
        if len(ranked) == 1
        else f"{'leads' if len(first) == 1 else 'jointly lead'} a field of {len(ranked):,}"
    )
    text = (
        f"{listing(first, most=3)} {lead}, with a {what} of {write(leader.score.value)}"
        f"{f' ({confidence(rulebook)} interval {bounds})' if bounds else ''} on "
        f"{count(leader.questions, _unit(board))}. Higher is better."
    )
    if board.name == "relative":
        text += (
            f" Ranks follow the take, here {quantity(leader.take)}, which also rewards coverage."
        )
    if not rest or board.name in _WRITTEN:
        return text
    if leader.score.low is None:
        return f"{text} That is too few questions to say how much of it is luck."
    close = sum(other.score.high is None or other.score.high >= leader.score.low for other in rest)
    return f"{text} The lead over {count(close, 'other')} may be luck." if close else text


def grid(board: Board, rulebook: Rulebook, *, most: int = BOARD_ROWS) -> Grid:
    shown, write = board.standings[:most], writer(board.name)
    columns = [
        Column("Rank", cells(shown, lambda s: str(s.rank or ABSENT))),
        Column("", cells(shown, lambda s: s.medal or ""), "aside"),
        Column(
            "Author" if board.name in _WRITTEN else "Forecaster",
            [s.name for s in shown],
            "name",
            of="person",
        ),
        Column("Score", cells(shown, lambda s: value(s.score, write)), of="standing"),
        Column(
            f"{confidence(rulebook)} interval",
            cells(shown, lambda s: span(s.score, write, always_to=True)),
            "aside",
        ),
        Column(f"{_unit(board).title()}s", cells(shown, lambda s: f"{s.questions:,}")),
        Column(
            "Coverage",
            cells(shown, lambda s: "" if s.coverage is None else f"{s.coverage:,.1f}"),
            spare=True,
        ),
        Column("Take", [quantity(s.take) for s in shown if board.name == "relative"]),
        Column("Share", cells(shown, lambda s: percent(s.prize_share))),
        Column("Prize", cells(shown, lambda s: "" if s.prize is None else f"{s.prize:,.2f}")),
    ]
    what = title(board.name, rulebook)
    caption = meaning(board.name, rulebook)
    if board.name not in _WRITTEN:
        caption += " Coverage adds up the share of each question's life with a forecast standing."
    return Grid(
        filled(columns), what[0].upper() + what[1:], caption + first_of(len(board.standings), most)
    )


def _unit(board: Board) -> str:
    return "comment" if board.name == "comments" else "question"


def details_grid(details: pl.DataFrame) -> Grid:
    shown, points = details.head(BOARD_ROWS), writer("baseline")
    columns = [
        Column("Question", shown["question"].to_list(), "name"),
        Column("Forecaster", shown["forecaster"].to_list(), "name", of="person"),
        Column("Brier", cells(shown["brier"], score)),
        Column("Baseline", cells(shown["baseline"], points)),
        Column("Peer", cells(shown["peer"], points)),
        Column(
            "", cells(shown["had_peers"], lambda had: "no peers" if had is False else ""), "aside"
        ),
        Column("Coverage", cells(shown["coverage"], percent)),
        Column("WIS", cells(shown["wis"], quantity)),
        Column("CRPS", cells(shown["crps"], quantity), spare=True),
        Column("Relative", cells(shown["relative"], writer("relative")), spare=True),
        Column("Spot Peer", cells(shown["spot_peer"], points), spare=True),
    ]
    return Grid(filled(columns), "Question by question", first_of(len(details), BOARD_ROWS).strip())
