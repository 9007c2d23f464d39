"""Count a forecast that was never made as even odds, where the rulebook says so."""

from dataclasses import dataclass, replace

import numpy as np

from brierbook.errors import TooLargeError
from brierbook.model.book import Book, Forecasts, Kind
from brierbook.model.columns import Bools, Ints, Labels, Ragged, constant, occurs
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.grouping import of_questions
from brierbook.scoring.selection import Selection

_MOST_PAIRS = 50_000_000


@dataclass(frozen=True, slots=True)
class Imputed:
    selection: Selection
    """With the imputed forecasts after all the others."""
    over_limit: Bools
    """For each forecaster: too much was imputed for them to be ranked."""


def impute(selection: Selection, rulebook: Rulebook, people: int) -> Imputed:
    """Give each of the first `people` even odds on every scored question that they left out.

    That is 0.5 on a yes/no question, for a Brier score of 0.25, and 1/k on each of k options.
    """
    book, rules = selection.book, rulebook.missing
    questions, who = book.questions, book.forecasts.forecaster.codes
    sizes = np.where(questions.kind == Kind.BINARY, 2, 0)
    sizes[list(questions.options)] = list(map(len, questions.options.values()))
    asked = np.flatnonzero(selection.scored & (sizes >= 2))
    if people * len(asked) > _MOST_PAIRS:
        raise TooLargeError(
            f"Imputing for {people:,} forecasters on {len(asked):,} questions is over the limit of "
            f"{_MOST_PAIRS:,} forecasts. Use --missing omit, or score a part at a time."
        )

    # Nobody owes a forecast in a round that they did not enter.
    rounds = np.unique(of_questions(book, rules.within), return_inverse=True)[1]
    entered = np.zeros((people, rounds.max(initial=0) + 1), np.bool_)
    made = selection.existing & (who < people)
    entered[who[made], rounds[book.forecasts.question[made]]] = True
    owed = entered[:, rounds[asked]]
    gaps = owed.copy()
    counted = selection.counted(sizes >= 2) & (who < people)
    gaps[who[counted], np.searchsorted(asked, book.forecasts.question[counted])] = False

    over_limit = np.zeros(people, np.bool_)
    kinds = of_questions(book, rulebook.ranking.kinds)[asked]
    for among in (kinds == kind for kind in np.unique(kinds)):
        # The slack keeps 1 in 20 within a limit of 0.05, however that rounds.
        over_limit |= gaps[:, among].sum(1) > rules.limit * owed[:, among].sum(1) + 1e-9

    forecaster, column = np.nonzero(gaps)
    added = _even_odds(selection, forecaster, asked[column], sizes)
    answered = occurs(book.forecasts.question, len(questions), where=counted)
    unanswered = int(np.count_nonzero(gaps.any(axis=0) & ~answered[asked]))
    return Imputed(
        replace(
            selection.followed_by(added),
            counts=replace(selection.counts, scored=selection.counts.scored + unanswered),
        ),
        over_limit,
    )


def _even_odds(selection: Selection, forecaster: Ints, question: Ints, sizes: Ints) -> Forecasts:
    book, size = selection.book, len(question)
    questions = book.questions
    binary = questions.kind[question] == Kind.BINARY
    lengths = np.where(binary, 0, sizes[question])
    # Made at the last moment, it adds nothing to anyone's coverage.
    last = np.where(np.isnan(questions.stops_at), selection.opens_at, questions.stops_at)
    return Forecasts(
        forecaster=Labels(forecaster.astype(np.int32), book.forecasts.forecaster.names),
        question=question.astype(np.int32),
        made_at=np.where(selection.dated, last, np.nan)[question],
        ends_at=constant(np.nan, size),
        probability=np.where(binary, 0.5, np.nan),
        distribution=Ragged.packed(np.repeat(1 / sizes[question], lengths), lengths),
        levels=Ragged.empty(size),
        quantiles=Ragged.empty(size),
        in_pool=constant(False, size),
        opted_out=constant(False, size),
        is_price=constant(False, size),
        attributes={
            name: Labels(_inherited(book, name, forecaster, question), labels.names)
            for name, labels in book.forecasts.attributes.items()
        },
    )


def _inherited(book: Book, name: str, forecaster: Ints, question: Ints) -> Ints:
    """Take a column from the question or the forecaster, whichever it is a fact about."""
    forecasts, own = book.forecasts, book.forecasts.attributes[name].codes
    by_question = of_questions(book, name)
    by_forecaster = np.full(len(forecasts.forecaster.names), -1, np.int32)
    by_forecaster[forecasts.forecaster.codes] = own
    if (own == by_question[forecasts.question])[own >= 0].all():
        return by_question[question]
    if (own == by_forecaster[forecasts.forecaster.codes]).all():
        return by_forecaster[forecaster]
    return constant(-1, len(question))
