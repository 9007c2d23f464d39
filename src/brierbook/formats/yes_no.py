"""Turn a choice between Yes and No, which some products export, into a yes/no question."""

from dataclasses import replace

import numpy as np

from brierbook.model.book import Book, Kind


def as_yes_no(book: Book) -> Book:
    """The Brier and log scores stay the same, and the questions gain a decomposition."""
    questions, forecasts = book.questions, book.forecasts
    marked = np.zeros(len(questions), np.bool_)
    marked[[code for code, names in questions.options.items() if names == ("Yes", "No")]] = True
    if not marked.any():
        return book
    on, lists = marked[forecasts.question], forecasts.distribution
    probability = forecasts.probability.copy()
    probability[on] = lists.values[lists.starts[on]]
    return Book(
        replace(
            questions,
            kind=np.where(marked, Kind.BINARY, questions.kind).astype(np.int8),
            options={code: names for code, names in questions.options.items() if not marked[code]},
            outcome=np.where(marked, 1 - questions.outcome, questions.outcome),
        ),
        replace(
            forecasts,
            probability=probability,
            distribution=replace(lists, lengths=np.where(on, 0, lists.lengths)),
        ),
    )
