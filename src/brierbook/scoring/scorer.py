"""The one path from a selection of a book to its scorecards."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, tzinfo
from functools import cached_property
from importlib import import_module
from itertools import chain

import numpy as np

from brierbook.model.columns import occurs
from brierbook.model.figures import Group, HeadToHead, Scorecard
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.grouping import labels_for, split
from brierbook.scoring.head_to_head import head_to_head, reference_skills
from brierbook.scoring.history import History, history_of
from brierbook.scoring.ranking import rank
from brierbook.scoring.runs import map_blocks, run_heads
from brierbook.scoring.scorecards import scorecards
from brierbook.scoring.selection import Selection
from brierbook.scoring.weights import Answers, Weigher


def load_libraries() -> None:
    """Import the parts of scipy that scoring uses, which is slow enough to start early."""
    for part in ("special", "optimize", "sparse.linalg", "sparse.csgraph"):
        import_module(f"scipy.{part}")


class Scorer:
    """Scores one selection under one rulebook, sorting its forecasts only once."""

    def __init__(self, selection: Selection, rulebook: Rulebook, zone: tzinfo = UTC) -> None:
        self.selection, self.book = selection, selection.book
        self.rulebook, self.zone = rulebook, zone
        self.weigher = Weigher(selection, rulebook)

    @cached_property
    def history(self) -> History:
        return history_of(self.selection)

    def board(self, reference: int | None = None) -> tuple[Scorecard, ...]:
        """Return a scorecard for everyone who has forecast, the best first."""
        cards = self._cards(self.history, reference)
        people = self.book.forecasts.forecaster
        idle = occurs(people.codes, len(people.names), where=self.selection.existing)
        idle[list(cards)] = False
        return _in_order(
            [*cards.values(), *(Scorecard(name=name) for name in people.names.filter(idle))]
        )

    def groups(self, by: Sequence[str], reference: int | None = None) -> tuple[Group, ...]:
        """Return a board for each combination of values. The rule applies within each."""
        columns = [labels_for(self.book, name, self.rulebook, self.zone) for name in by]
        return tuple(
            Group(
                dict(zip(by, values, strict=True)),
                _in_order(list(self._cards(self.history[places], reference).values())),
            )
            for values, places in (split(columns, self.history.rows) if by else ())
        )

    def compare(self, a: int, b: int) -> HeadToHead:
        names = self.book.forecasts.forecaster.names
        first, second = (self.weigher.weigh(self.history.of(code)).answers for code in (a, b))
        return head_to_head(self.selection, (first, second), (names[a], names[b]), self.rulebook)

    def _cards(self, history: History, reference: int | None) -> dict[int, Scorecard]:
        if len(history.rows) == 0:
            return {}

        begins_answer = run_heads(history.forecaster, history.question)
        answers = Answers.blank(int(np.count_nonzero(begins_answer)))

        def score(block: slice) -> dict[int, Scorecard]:
            weighed = self.weigher.weigh(history[block])
            start = np.count_nonzero(begins_answer[: block.start])
            answers[start : start + len(weighed.answers)] = weighed.answers
            return scorecards(self.book, weighed, self.rulebook)

        cards = dict(chain.from_iterable(map(dict.items, map_blocks(history.forecaster, score))))
        questions = self.book.questions
        if len(cards) > 1:
            for code, (adjusted, place) in rank(answers, questions.cluster, self.rulebook).items():
                cards[code] = replace(cards[code], adjusted=adjusted, rank=place)
        if reference is not None:
            name = self.book.forecasts.forecaster.names[reference]
            skills = reference_skills(answers, questions.cluster, code=reference, name=name)
            for code, skill in skills.items():
                cards[code] = replace(cards[code], reference=skill)
        return cards


def _in_order(cards: list[Scorecard]) -> tuple[Scorecard, ...]:
    """Sort the ranked by league and position, and then the rest by score."""

    def place(card: Scorecard) -> tuple[float, float, str]:
        if card.rank:
            return card.rank.league, card.rank.position, card.name
        score = card.adjusted or card.brier
        return np.inf, score.value if score else np.inf, card.name

    return tuple(sorted(cards, key=place))
