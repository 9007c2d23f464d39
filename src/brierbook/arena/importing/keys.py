"""The slugs of imported questions."""

import math
from hashlib import sha256

from sqlalchemy import select

from brierbook.arena.answers import list_of
from brierbook.ledger.handles import handles
from brierbook.ledger.schema import texts
from brierbook.ledger.view import View
from brierbook.model.book import Book

_FIRST_ROW = "row-1-of-"


def slugs_by_row(view: View, book: Book) -> list[str]:
    """Name the questions of a table in which each row is one, with no key of its own.

    The names hold a digest of the table's forecasts. A later table gets the same names if it begins
    with all of those, so rows may be added at the end and outcomes filled in.
    """
    live = select(texts.c.text).join(handles, handles.c.position == texts.c.position)
    firsts = live.where(texts.c.field == "slug", texts.c.text.startswith(_FIRST_ROW))
    known = {slug.removeprefix(_FIRST_ROW) for slug in view.connection.scalars(firsts)}

    forecasts, running, tag = book.forecasts, sha256(), None
    names = forecasts.forecaster.to_series()
    rows = zip(names, forecasts.made_at.tolist(), forecasts.probability.tolist(), strict=True)
    for row, said in enumerate(rows):
        listed = list_of(book, row) if math.isnan(said[2]) else None
        running.update(repr((said, listed)).encode())
        if known and (digest := running.hexdigest()[:8]) in known:
            tag = digest
    tag = tag or running.hexdigest()[:8]
    slugs = [""] * len(book.questions)
    for row, question in enumerate(dict.fromkeys(forecasts.question.tolist()), 1):
        slugs[question] = f"row-{row}-of-{tag}"
    return slugs
