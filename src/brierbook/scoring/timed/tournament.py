"""Time-averaged scores and their boards, each computed once and only when asked for."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from brierbook.model.columns import Bools
from brierbook.model.figures import Board, BoardName
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.selection import Selection
from brierbook.scoring.timed.aggregates import RelativeScores, relative_scores
from brierbook.scoring.timed.awards import medal
from brierbook.scoring.timed.boards import Entries, Sums, standings
from brierbook.scoring.timed.h_indexes import writing_indexes
from brierbook.scoring.timed.sweep import TimedScores, timed_scores
from brierbook.scoring.timed.timeline import Timelines


class Tournament:
    def __init__(self, selection: Selection, rulebook: Rulebook) -> None:
        self._selection, self._rulebook = selection, rulebook

    @cached_property
    def _timelines(self) -> Timelines:
        return Timelines.of_scored(self._selection, self._rulebook.timed)

    @property
    def timed(self) -> Bools:
        """For each question: it has a life in real time."""
        return self._timelines.lives.timed

    @cached_property
    def scores(self) -> TimedScores:
        return timed_scores(self._timelines, self._rulebook)

    @cached_property
    def relative(self) -> RelativeScores:
        return relative_scores(self._timelines, self._rulebook)

    def board(self, name: BoardName) -> Board:
        """Return a board. It has no medals while it counts a question that is not yet due."""
        book = self._selection.book
        if name == "writing":
            table = standings(
                self._writing(), book.questions.author.names.to_list(), self._rulebook
            )
        else:
            names = book.forecasts.forecaster.names.to_list()
            table = standings(self._entries(name), names, self._rulebook)
        if name == "writing" or not self._selection.counts.early:
            entrants = sum(standing.rank is not None for standing in table)
            table = [
                replace(s, medal=medal(s.rank, entrants, self._rulebook.medals)) if s.rank else s
                for s in table
            ]
        return Board(name=name, standings=tuple(table))

    def _entries(self, name: BoardName) -> Entries:
        questions = self._selection.book.questions
        sums = Sums(self._selection.book, self.scores, self._rulebook)
        if name == "baseline":
            return sums.baseline()
        if name == "tournament":
            return sums.tournament()
        if name == "relative":
            resolved = self._selection.scored & questions.has_log_score
            return sums.relative(self.relative, float(questions.weight[resolved].sum()))
        return sums.peer(by_coverage=name == "peer" and self._rulebook.boards.coverage_weighting)

    def _writing(self) -> Entries:
        selection = self._selection
        author, forecasts = selection.book.questions.author, selection.book.forecasts
        made = selection.existing & ~selection.late & forecasts.in_pool
        indexes = writing_indexes(
            author=author.codes,
            question=forecasts.question[made],
            forecaster=forecasts.forecaster.codes[made],
            made_at=forecasts.made_at[made],
            period=selection.period,
            rulebook=self._rulebook,
        )
        size = len(author.names)
        value, absent = np.zeros(size), np.full(size, np.nan)
        value[list(indexes)] = list(indexes.values())
        written = np.bincount(author.codes[author.codes >= 0], minlength=size) * (value > 0)
        return Entries(value, absent, absent, n=written, entered=value > 0)
