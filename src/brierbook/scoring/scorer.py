"""The one path from a selection of a book to its scorecards."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from itertools import chain

import numpy as np

from brierbook.model.book import Book
from brierbook.model.columns import Bools, Ints, occurs
from brierbook.model.figures import Group, HeadToHead, Scorecard
from brierbook.rules.rulebook import Method, Rulebook
from brierbook.scoring.adjusted import adjusted_scores
from brierbook.scoring.brier import Judged
from brierbook.scoring.forecastbench import brier_index, forecastbench_scores
from brierbook.scoring.grouping import labels_for, split
from brierbook.scoring.head_to_head import head_to_head, reference_skills
from brierbook.scoring.history import History, history_of
from brierbook.scoring.missing import impute
from brierbook.scoring.numeric import Measured, uneven_levels
from brierbook.scoring.numeric_cards import numeric_cards
from brierbook.scoring.relative_wis import relative_wis
from brierbook.scoring.runs import map_blocks, run_heads
from brierbook.scoring.scorecards import scorecards
from brierbook.scoring.selection import Selection
from brierbook.scoring.timed.aggregates import with_consensus
from brierbook.scoring.timed.tournament import Tournament
from brierbook.scoring.weights import Answers, J, Weighed, Weigher

_Cards = dict[int, Scorecard]
_NUMERIC_FIELDS = ("numeric_n", "wis", "crps", "interval_coverage", "relative_wis", "wis_rank")


@contextmanager
def loading_libraries() -> Iterator[None]:
    """Import the parts of scipy that scoring uses, which is slow, beside the work of the block."""
    with ThreadPoolExecutor(1) as beside:
        for part in ("special", "optimize", "sparse.linalg", "sparse.csgraph"):
            beside.submit(import_module, f"scipy.{part}")
        yield


class Scorer:
    """Scores one selection under one rulebook, sorting its forecasts only once.

    Each `consensus` is scored like a forecaster, but moves nobody else's score and has no rank.
    """

    def __init__(
        self,
        selection: Selection,
        rulebook: Rulebook,
        consensus: Sequence[Method] = (),
    ) -> None:
        self.people = len(selection.book.forecasts.forecaster.names)
        """Codes from this one up are those of a consensus."""
        if consensus:
            selection = with_consensus(selection, consensus, rulebook)
        self.stated = selection
        """Without imputed forecasts, which count for Brier scores only."""
        self.over_limit = np.zeros(self.people, np.bool_)
        """For each forecaster: too much was imputed for them to be ranked."""
        if rulebook.missing.policy == "impute":
            imputed = impute(selection, rulebook, self.people)
            selection, self.over_limit = imputed.selection, imputed.over_limit
        self.selection, self.book = selection, selection.book
        self.rulebook = rulebook
        self.weigher = Weigher(selection, rulebook)
        self.tournament = Tournament(self.stated, rulebook, self.people)

    @cached_property
    def history(self) -> History:
        """The forecasts that have a Brier score: on yes/no and choice questions."""
        return history_of(self.selection, ~self.book.questions.numeric, self.weigher.rule)

    @cached_property
    def numeric_history(self) -> History:
        return history_of(self.selection, self.book.questions.numeric, self.weigher.rule)

    @cached_property
    def uneven(self) -> Bools:
        """For each question: its forecasts state different levels. A consensus has no say."""
        history = self.numeric_history
        return uneven_levels(self.book, history.rows[history.forecaster < self.people])

    def measure(self, book: Book, rows: Ints, question: Ints) -> Measured:
        return Measured(book, rows, question, self.rulebook.numeric, self.uneven)

    def cards(self, reference: int | None = None) -> tuple[Scorecard, ...]:
        """Return a scorecard for everyone who has forecast, the best first."""
        cards = self._cards(self.history, self.numeric_history, reference)
        people = self.book.forecasts.forecaster
        idle = occurs(people.codes, len(people.names), where=self.selection.existing)
        idle[list(cards)] = False
        cards |= {
            code: Scorecard(name=people.names[code]) for code in np.flatnonzero(idle).tolist()
        }
        erased = self.selection.scored & self.book.questions.erased
        for field, marked in (("overdue", self.selection.overdue), ("erased", erased)):
            for code, number in self._questions_of(marked).items():
                cards[code] = replace(cards[code], **{field: number})  # type: ignore[arg-type]
        return _in_order(list(cards.values()))

    def groups(self, by: Sequence[str], reference: int | None = None) -> tuple[Group, ...]:
        """Return scorecards for each combination of values. The rule applies within each."""
        if not by:
            return ()
        columns = [labels_for(self.selection, name, self.rulebook) for name in by]
        listed, numeric = self.history, self.numeric_history
        groups = []
        for values, places in split(columns, np.concatenate([listed.rows, numeric.rows])):
            cut = np.searchsorted(places, len(listed))
            cards = self._cards(
                listed[places[:cut]], numeric[places[cut:] - len(listed)], reference
            )
            groups.append(
                Group(dict(zip(by, values, strict=True)), _in_order(list(cards.values())))
            )
        return tuple(groups)

    def compare(self, a: int, b: int) -> HeadToHead:
        names = self.book.forecasts.forecaster.names
        first, second = (self.weigher.weigh(self.history.of(c), Judged).answers for c in (a, b))
        return head_to_head(self.selection, (first, second), (names[a], names[b]), self.rulebook)

    def _questions_of(self, marked: Bools) -> Counter[int]:
        """Count, for each forecaster, the marked questions that they forecast in time."""
        if not marked.any():
            return Counter()
        forecasts, selection = self.book.forecasts, self.selection
        rows = np.flatnonzero(marked[forecasts.question] & selection.existing & ~selection.late)
        pairs = forecasts.forecaster.codes[rows].astype(np.int64) * len(marked)
        return Counter((np.unique(pairs + forecasts.question[rows]) // len(marked)).tolist())

    def _cards(self, listed: History, numeric: History, reference: int | None) -> _Cards:
        cards = self._brier_cards(listed, reference) if len(listed) else {}
        for code, card in (self._numeric_cards(numeric) if len(numeric) else {}).items():
            if code in cards:
                cards[code] = replace(cards[code], **{f: getattr(card, f) for f in _NUMERIC_FIELDS})
            else:
                cards[code] = card if len(listed) else replace(card, rank=card.wis_rank)
        for code in cards:
            if code >= self.people:
                cards[code] = replace(cards[code], consensus=True)
        return cards

    def _brier_cards(self, history: History, reference: int | None) -> _Cards:
        cards, answers = self._in_blocks(history, Judged, scorecards)
        cluster = self.book.questions.cluster
        real = answers[: np.searchsorted(answers.forecaster, self.people)]
        if self.selection is not self.stated:
            filled = history.forecaster[history.rows >= len(self.stated.book.forecasts)]
            for code, imputed in enumerate(np.bincount(filled).tolist()):
                if imputed:
                    cards[code] = replace(cards[code], imputed=imputed)
            real = real[np.flatnonzero(~self.over_limit[real.forecaster])]
        self._rank(cards, real)
        if reference is not None:
            name = self.book.forecasts.forecaster.names[reference]
            for code, skill in reference_skills(
                answers, cluster, code=reference, name=name
            ).items():
                cards[code] = replace(cards[code], reference=skill)
        return cards

    def _rank(self, cards: _Cards, answers: Answers) -> None:
        if len(answers) == 0:
            return
        if self.rulebook.ranking.method == "forecastbench":
            found = forecastbench_scores(answers, self.book, self.rulebook)
            for code, (adjusted, rank) in found.items():
                index = brier_index(adjusted)
                cards[code] = replace(cards[code], adjusted=adjusted, brier_index=index, rank=rank)
        elif answers.forecaster[0] != answers.forecaster[-1]:
            found = adjusted_scores(answers, self.book.questions.cluster, self.rulebook)
            for code, (adjusted, rank) in found.items():
                cards[code] = replace(cards[code], adjusted=adjusted, rank=rank)

    def _numeric_cards(self, history: History) -> _Cards:
        cards, answers = self._in_blocks(history, self.measure, numeric_cards)
        # A consensus is a CDF, so it has no like to compare with where all state the same levels.
        stated = self.book.forecasts.levels.lengths[history.rows] > 0
        alike = ~occurs(history.question, len(self.uneven), where=stated) | self.uneven
        answers = answers[
            np.flatnonzero((answers.forecaster < self.people) | alike[answers.question])
        ]
        if len(answers) == 0:
            return cards
        compared = relative_wis(answers, self.book.questions.cluster, self.people, self.rulebook)
        for code, (relative, rank) in compared.items():
            cards[code] = replace(cards[code], relative_wis=relative, wis_rank=rank)
        return cards

    def _in_blocks(
        self,
        history: History,
        judge: Callable[[Book, Ints, Ints], J],
        tally: Callable[[Book, Weighed[J], Rulebook], _Cards],
    ) -> tuple[_Cards, Answers]:
        begins_answer = run_heads(history.forecaster, history.question)
        answers = Answers.blank(int(np.count_nonzero(begins_answer)))

        def score(block: slice) -> _Cards:
            weighed = self.weigher.weigh(history[block], judge)
            start = np.count_nonzero(begins_answer[: block.start])
            answers[start : start + len(weighed.answers)] = weighed.answers
            return tally(self.book, weighed, self.rulebook)

        blocks = map_blocks(history.forecaster, score)
        return dict(chain.from_iterable(map(dict.items, blocks))), answers


def _in_order(cards: list[Scorecard]) -> tuple[Scorecard, ...]:
    """Sort the ranked by league and position, and then the rest by score."""

    def place(card: Scorecard) -> tuple[bool, float, bool, float, str]:
        if card.rank:
            return False, card.rank.league, False, card.rank.position, card.name
        score = card.adjusted or card.brier or card.relative_wis
        return (
            card.consensus,
            np.inf,
            card.brier is None,
            score.value if score else np.inf,
            card.name,
        )

    return tuple(sorted(cards, key=place))
