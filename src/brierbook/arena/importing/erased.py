"""Know an erased forecaster by their forecasts, so that a later export does not name them again."""

import numpy as np
from sqlalchemy import select

from brierbook.arena.cuts import Cut
from brierbook.arena.forecasters import people
from brierbook.arena.tables import forecasts
from brierbook.ledger.erasure import erasures
from brierbook.ledger.view import View
from brierbook.model.book import Book
from brierbook.model.columns import Ints
from brierbook.model.time_columns import instants


def recognise_erased(view: View, book: Book, questions: Ints, known: Ints) -> dict[int, int]:
    """Return, by code, each new name that has all that an erased one had on these questions."""
    erased = select(people.c.position).where(people.c.position.in_(select(erasures.c.target)))
    table, asked = forecasts.c, set(questions.tolist())
    theirs = select(table.forecaster, table.question, table.made_at, table.probability).where(
        table.forecaster.in_(erased), table.witnessed_at.is_(None), Cut.of(view).keeps(forecasts)
    )
    had: dict[int, set[tuple[int, int | None, float]]] = {}
    for who, question, made_at, probability in view.connection.execute(theirs):
        if question in asked:
            had.setdefault(who, set()).add((question, made_at, float(probability or -1)))
    if not had:
        return {}

    incoming, brought = book.forecasts, dict[int, set[tuple[int, int | None, float]]]()
    rows = np.flatnonzero(known[incoming.forecaster.codes] == 0)
    said = zip(
        questions[incoming.question[rows]].tolist(),
        instants(incoming.made_at[rows]).to_list(),
        np.nan_to_num(incoming.probability[rows], nan=-1).tolist(),
        strict=True,
    )
    for code, forecast in zip(incoming.forecaster.codes[rows].tolist(), said, strict=True):
        brought.setdefault(code, set()).add(forecast)
    matches = {who: [c for c, own in brought.items() if own >= old] for who, old in had.items()}
    return {codes[0]: who for who, codes in matches.items() if len(codes) == 1}
