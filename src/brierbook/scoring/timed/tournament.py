"""Time-averaged scores and their boards, each computed once and only when asked for."""

from functools import cached_property

import numpy as np

from brierbook.model.book import DAY_SECONDS
from brierbook.model.columns import Bools
from brierbook.model.figures import Board, BoardName
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.selection import Selection
from brierbook.scoring.timed.aggregates import RelativeScores, relative_scores
from brierbook.scoring.timed.awards import with_medals
from brierbook.scoring.timed.boards import Entries, Sums, standings
from brierbook.scoring.timed.h_indexes import writing_indexes
from brierbook.scoring.timed.sweep import TimedScores, timed_scores
from brierbook.scoring.timed.timeline import Timelines


class Tournament:
    def __init__(self, selection: Selection, rulebook: Rulebook, people: int) -> None:
        """Forecaster codes from `people` up are those of a consensus."""
        self._selection, self._rulebook, self._people = selection, rulebook, people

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

    @property
    def sums(self) -> Sums:
        return Sums(self._selection.book, self.scores, self._rulebook)

    @property
    def finished(self) -> bool:
        """Tell whether nothing that is still to come could change the boards."""
        selection, counts = self._selection, self._selection.counts
        if selection.period:
            # Whatever resolves after the buffer belongs to a longer period.
            return (
                selection.now
                > selection.period.end + self._rulebook.periods.buffer_days * DAY_SECONDS
            )
        return not (counts.early or counts.waiting or counts.open)

    def board(self, name: BoardName) -> Board:
        """Return a board, with medals once it is finished."""
        book, rulebook = self._selection.book, self._rulebook
        if name == "writing":
            authors = book.questions.author.names.to_list()
            table = standings(self._writing(), authors, len(authors), rulebook)
        else:
            names = book.forecasts.forecaster.names.to_list()
            table = standings(self._entries(name), names, self._people, rulebook)
        if self.finished:
            table = with_medals(table, rulebook.medals)
        return Board(name=name, standings=tuple(table))

    def _entries(self, name: BoardName) -> Entries:
        questions = self._selection.book.questions
        sums = self.sums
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
        value, written = np.zeros((2, len(author.names)))
        for code, (index, questions) in indexes.items():
            value[code], written[code] = index, questions
        absent = np.full(len(value), np.nan)
        return Entries(value, absent, absent, n=written.astype(np.int64), entered=written > 0)
