"""A site's boards. These keep the figures and let go of the book, so that many can be cached."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from statistics import fmean

import numpy as np

from brierbook.arena import comments, rulebooks
from brierbook.arena.books import extract
from brierbook.arena.cuts import Cut
from brierbook.arena.forecasters import names_of
from brierbook.arena.scopes import Scope
from brierbook.gate.gate import Gate
from brierbook.model.figures import AnyBoard, Board, BoardName, Medal, QuestionCounts, Scorecard
from brierbook.model.instants import DAY, SECOND, moment
from brierbook.model.intake import Note
from brierbook.reports import caveats, sentences
from brierbook.reports.job import Job
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.periods import Period, periods_of, read_period
from brierbook.scoring.scorer import Scorer
from brierbook.scoring.selection import select
from brierbook.scoring.timed.awards import with_medals
from brierbook.scoring.timed.boards import Entries, standings
from brierbook.scoring.timed.h_indexes import comment_indexes

_OF_SCORECARDS = ("unranked", "leagues", "levels")
_PER_HORIZON = ("unranked", "leagues", "floored", "coverage")
"""Notes that count the scorecards, and so differ from one horizon to the next."""


@dataclass(frozen=True, slots=True)
class League:
    rulebook: Rulebook
    cards: Sequence[Scorecard] = ()
    board: Board | None = None
    counts: QuestionCounts | None = None
    notes: Sequence[Note] = ()
    footer: str = ""
    periods: Sequence[str] = ()
    """Those that its questions fall in."""
    horizon: str | None = None


@dataclass(frozen=True, slots=True)
class Award:
    name: str
    medal: Medal
    board: AnyBoard
    where: str
    """A period, or a tournament's name."""
    entrants: int


@dataclass(frozen=True, slots=True)
class Team:
    name: str
    members: int
    score: float
    """The mean of its members' totals, with 0 for one who has none. Higher is better."""


def league(job: Job, board: BoardName | None, *, medals: bool = False) -> League:
    """On a site more questions can always come, so only a period or a frozen board has `medals`."""
    scores, selection = job.scores(boards=[board] if board else ()), job.scorer.selection
    rulebook = job.scorer.rulebook
    periods = periods_of(
        selection.book.questions, selection.opens_at, rulebook.periods, selection.zone
    )
    # Which rule applies depends on the scored questions, so without any there is none to name.
    rule = scores.rules.rule if scores.question_counts.scored and not board else None
    return League(
        rulebook,
        scores.forecasters,
        next((each if medals else _without_medals(each) for each in scores.boards), None),
        scores.question_counts,
        [note for note in scores.notes if not (board and note.code in _OF_SCORECARDS)],
        sentences.rules_line(rulebook, rule, None, scores.ledger),
        periods.names.to_list(),
    )


def at_horizon(job: Job, horizon: str) -> League:
    """Return the Brier board of the forecasts made so long before the close."""
    whole, groups = league(job, None), job.scorer.groups(["horizon"])
    cards = next((g.forecasters for g in groups if g.by["horizon"] == horizon), ())
    notes = [note for note in whole.notes if note.code not in _PER_HORIZON]
    notes += [n for n in caveats.about_board(job.scorer, cards) if n.code in _PER_HORIZON]
    return replace(whole, cards=cards, notes=notes, horizon=horizon)


def _without_medals(board: Board) -> Board:
    return replace(board, standings=tuple(replace(s, medal=None) for s in board.standings))


def without_prizes(found: League) -> League:
    """Only a tournament's own standings share its pool, and not a round or another board."""
    if found.board is None:
        return found
    table = tuple(replace(s, prize=None, prize_share=None) for s in found.board.standings)
    return replace(found, board=replace(found.board, standings=table))


def comment_league(gate: Gate, period: Period, among: Collection[int] | None) -> League:
    view, (written, cast) = gate.view, comments.tally(gate)
    rulebook = rulebooks.in_force(view, Cut.of(view))
    position, author, written_at = np.array(written, np.int64).reshape(-1, 3).T
    comment, _, vote, voted_at = np.array(cast, np.int64).reshape(-1, 4).T
    indexes = comment_indexes(
        author=author,
        written_at=written_at / SECOND,
        comment=np.searchsorted(position, comment),
        vote=vote.astype(np.float64),
        voted_at=voted_at / SECOND,
        period=period,
        rulebook=rulebook,
    )
    indexes = {who: found for who, found in indexes.items() if among is None or who in among}
    value, n = np.array(list(indexes.values())).reshape(-1, 2).T
    absent, names = np.full(len(value), np.nan), list(names_of(view, indexes).values())
    entries = Entries(value, absent, absent, n=n.astype(np.int64), entered=n > 0)
    table = standings(entries, names, len(names), rulebook)
    if period.last <= last_finished_year(view.now, rulebook, period.zone):
        table = with_medals(table, rulebook.medals)
    footer = f"{sentences.rules_line(rulebook, None, None, None)} Votes cast in {period}."
    return League(rulebook, board=Board(name="comments", standings=tuple(table)), footer=footer)


def last_finished_year(now: int, rulebook: Rulebook, zone: tzinfo) -> int:
    return moment(now - int(rulebook.periods.buffer_days * DAY), zone).year - 1


def period_awards(gate: Gate, scope: Scope, zone: tzinfo) -> Iterator[Award]:
    """Give the medals of every period that is over."""
    view, cut = gate.view, Cut.of(gate.view)
    rulebook, now = rulebooks.in_force(view, cut), view.now / SECOND
    book = extract(gate, cut, rulebook, scope).book
    opens_at = select(book, rulebook, now=now, zone=zone).opens_at
    for name in periods_of(book.questions, opens_at, rulebook.periods, zone).names:
        period = read_period(name, zone)
        if period and period.last <= last_finished_year(view.now, rulebook, zone):
            scorer = Scorer(select(book, rulebook, now=now, zone=zone, period=period), rulebook)
            boards = [scorer.tournament.board("peer"), scorer.tournament.board("baseline")]
            if period.first == period.last:
                written = comment_league(gate, period, scope.forecasters).board
                boards += [scorer.tournament.board("writing"), *filter(None, [written])]
            for board in boards:
                yield from awards_on(board, name)


def awards_on(board: Board, where: str) -> list[Award]:
    entrants = sum(standing.rank is not None for standing in board.standings)
    won = [standing for standing in board.standings if entrants > 1]
    return [Award(s.name, s.medal, board.name, where, entrants) for s in won if s.medal]


def teams(board: Board, team_of: Mapping[str, str | None]) -> list[Team]:
    totals = {standing.name: standing.score.value for standing in board.standings}
    scores: dict[str, list[float]] = {}
    for name, team in team_of.items():
        if team:
            scores.setdefault(team, []).append(totals.get(name, 0))
    found = (Team(team, len(own), fmean(own)) for team, own in scores.items())
    return sorted(found, key=lambda team: (-team.score, team.name))
