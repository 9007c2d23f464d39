"""What a reader should keep in mind about a result."""

from collections.abc import Iterator, Sequence

import numpy as np

from brierbook.model.columns import is_absent, occurs
from brierbook.model.figures import Board, Scorecard
from brierbook.model.intake import Note
from brierbook.model.wording import count, listing, quote
from brierbook.reports import standings
from brierbook.reports.numerals import percent
from brierbook.reports.sentences import unscored
from brierbook.scoring.periods import periods_of
from brierbook.scoring.scorer import Scorer


def about_questions(scorer: Scorer, *, rewound: bool, need_closes: bool) -> Iterator[Note]:
    selection, questions = scorer.selection, scorer.book.questions
    counts = selection.counts
    if counts.scored and (reasons := unscored(counts)):
        yield Note("unscored", f"Not scored: {listing(reasons)}.")
    yield from _about_gaps(scorer)
    if counts.early:
        yield Note(
            "early",
            f"Counted {count(counts.early, 'question')} that resolved before a scheduled close "
            "still to come. That can flatter optimists; --due-only waits for the close.",
        )
    if selection.period and not counts.scored:
        periods = periods_of(questions, selection.opens_at, scorer.rulebook.periods, selection.zone)
        there = f"The periods here are {listing(periods.names)}." if len(periods.names) else ""
        yield Note("periods", there or "A question needs an opening and a close to have a period.")
    if need_closes and np.isnan(questions.closes_at).all():
        yield Note("closes", "--due-only and --by horizon need a closes_at, and there is none.")
    untimed = int((selection.scored & selection.asked & ~scorer.weigher.by_time).sum())
    if untimed and "time" in (scorer.weigher.rule, scorer.rulebook.forecasts.rule):
        yield Note(
            "rule",
            f"Used the last forecast on {count(untimed, 'question')} without times or a close.",
        )
    if not is_absent(scorer.stated.book.forecasts.ends_at):
        counted = int(np.count_nonzero(selection.counted(selection.scored)))
        if gone := counted - len(scorer.history) - len(scorer.numeric_history):
            text = f"Left out {count(gone, 'forecast')} withdrawn before the question opened."
            yield Note("withdrawn", text)
    yield from _about_imputing(scorer)
    if later := int(np.count_nonzero(~selection.existing)):
        yield Note("later", f"Ignored {count(later, 'forecast')} made after the as-of time.")
    undated = selection.scored & np.isnan(questions.known_at) & np.isnan(questions.closes_at)
    if rewound and undated.any():
        yield Note(
            "as_of",
            f"--as-of cannot hold back {count(int(undated.sum()), 'outcome')} with neither a "
            "known_at nor a closes_at.",
        )


def _about_gaps(scorer: Scorer) -> Iterator[Note]:
    selection, questions = scorer.selection, scorer.book.questions
    if overdue := int(selection.overdue.sum()):
        yield Note(
            "overdue",
            f"Past the close with no outcome: {count(overdue, 'question')}. Resolving only some "
            "questions can flatter a score.",
        )
    if len(erased := np.flatnonzero(selection.scored & selection.asked & questions.erased)):
        names = listing((quote(questions.key[row]) for row in erased.tolist()), most=3)
        yield Note(
            "erased",
            f"The wording of {names} was erased, so nobody can check what was asked. "
            "The scores still count.",
        )


def _about_imputing(scorer: Scorer) -> Iterator[Note]:
    if scorer.rulebook.missing.policy != "impute":
        return
    imputed = len(scorer.book.forecasts) - len(scorer.stated.book.forecasts)
    text = f"Counted {count(imputed, 'missing forecast')} as even odds."
    text = text if imputed else "No forecast was missing, so none was imputed."
    if scorer.over_limit.any():
        names = scorer.book.forecasts.forecaster.names[: scorer.people].filter(scorer.over_limit)
        text += (
            f" No adjusted score or rank for {listing(map(quote, names), most=5)}, with more than "
            f"{percent(scorer.rulebook.missing.limit)} imputed; --impute-limit changes that."
        )
    yield Note("missing", text)


def about_board(scorer: Scorer, cards: Sequence[Scorecard]) -> Iterator[Note]:
    rulebook = scorer.rulebook
    repeats = len(scorer.history.rows) - sum(card.questions for card in cards if card.brier)
    if repeats and (len(cards) == 1 or is_absent(scorer.stated.book.forecasts.made_at)):
        yield Note(
            "revisions",
            f"Took {count(repeats, 'forecast')} as revising an earlier one. If the forecasters or "
            "the questions differ, say so with --column forecaster=NAME or question=NAME.",
        )
    if uneven := int(scorer.uneven.sum()):
        yield Note(
            "levels",
            f"Forecasts state different levels on {count(uneven, 'question')}, so their WIS cannot "
            "be compared. Relative WIS reads them all at the same levels.",
        )
    if floored := sum(card.floored for card in cards):
        floor = percent(rulebook.forecasts.log_floor)
        yield Note(
            "floored",
            f"{count(floored, 'forecast')} gave what happened less than {floor}, "
            f"which log scores count as {floor}.",
        )
    covered = [
        (card.coverage, card.name) for card in cards if card.rank and card.coverage is not None
    ]
    if covered and max(covered)[0] - min(covered)[0] > rulebook.ranking.coverage_gap:
        (least, idle), (most, keen) = min(covered), max(covered)
        yield Note(
            "coverage",
            f"Coverage differs: {quote(idle)} had a forecast standing {percent(least)} of the time "
            f"and {quote(keen)} {percent(most)}. Forecasting late makes a Brier score easier.",
        )
    if (leagues := max((card.rank.league for card in cards if card.rank), default=0)) > 1:
        yield Note(
            "leagues",
            f"The forecasters form {leagues:,} leagues with no question in common, "
            "and each league is ranked by itself.",
        )
    unranked = sum(card.adjusted is not None and card.rank is None for card in cards)
    if unranked and len(cards) > 1:
        yield Note(
            "unranked",
            f"No rank for {count(unranked, 'forecaster')}: it takes {rulebook.samples.minimum} "
            "independent questions, and one in common with somebody else.",
        )


def about_timed_scores(scorer: Scorer, boards: Sequence[Board]) -> Iterator[Note]:
    selection, questions, scores = scorer.selection, scorer.book.questions, scorer.tournament.scores
    real = scores.forecaster < scorer.people
    asked = occurs(scores.question, len(questions), where=real)
    lone = asked & ~occurs(scores.question, len(questions), where=real & scores.had_peers)
    if lone.any():
        names = listing(
            (quote(questions.name(q)) for q in np.flatnonzero(lone)[:3].tolist()), last="and"
        )
        yield Note(
            "no_peers",
            f"{count(int(lone.sum()), 'question')} had no peers, and so Peer scores of 0: "
            f"{names}{', among others' if lone.sum() > 3 else ''}.",
        )
    untimed = asked & ~scorer.tournament.timed
    if undated := int((untimed & ~selection.dated).sum()):
        yield Note(
            "untimed",
            f"On {count(undated, 'question')} without times, each forecaster's last forecast "
            "stands for the whole life.",
        )
    if endless := int((untimed & selection.dated).sum()):
        yield Note(
            "no_close",
            f"Ignored times and withdrawals on {count(endless, 'question')} with no closes_at or "
            "known_at after the opening, so forecasting late costs nothing there. Add a closes_at.",
        )
    has_peer_board = any(board.name in ("peer", "peer-legacy") for board in boards)
    if has_peer_board and scorer.rulebook.boards.opt_out and (out := int(scores.opted_out.sum())):
        yield Note("opted_out", f"The Peer average leaves out {count(out, 'opted-out answer')}.")
    if unranged := int((selection.scored & ~questions.has_log_score).sum()):
        yield Note(
            "no_range",
            f"{count(unranged, 'question')} without range_min and range_max can have no log score.",
        )
    if floored := int((scores.floored & real & questions.numeric[scores.question]).sum()):
        floor = f"{scorer.rulebook.numeric.density_floor:g} / buckets"
        yield Note(
            "floored", f"Raised the outcome's bucket to {floor} in {count(floored, 'log score')}."
        )


def about_medals(scorer: Scorer, boards: Sequence[Board]) -> Iterator[Note]:
    if any(board.standings for board in boards) and not scorer.tournament.finished:
        until = (
            "the period and its buffer are over"
            if scorer.selection.period
            else "every question is resolved and past its close"
        )
        yield Note("medals", f"Standings can still change. Medals wait until {until}.")
    for board in boards:
        if not board.standings:
            yield Note("empty_board", standings.summary(board, scorer.rulebook))
