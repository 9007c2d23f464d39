"""Split forecasts by a column of the book, or by horizon, month, year or period."""

from collections.abc import Iterator, Sequence
from datetime import datetime, tzinfo

import numpy as np
import polars as pl

from brierbook.model.book import DAY_SECONDS, Book, on_the_day
from brierbook.model.columns import Floats, Ints, Labels, take
from brierbook.model.wording import count
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.periods import periods_of
from brierbook.scoring.runs import Runs, stable_order
from brierbook.scoring.selection import Selection

DERIVED = ("horizon", "month", "year", "period")


def labels_for(selection: Selection, by: str, rulebook: Rulebook) -> Labels:
    """Label each forecast, with the names in the order to show them. The book's columns win."""
    book, forecasts = selection.book, selection.book.forecasts
    if by in forecasts.attributes:
        return _in_natural_order(forecasts.attributes[by])
    if by == "period":
        periods = periods_of(book.questions, selection.opens_at, rulebook.periods, selection.zone)
        return periods.take(forecasts.question)
    closes_at = take(book.questions.closes_at, forecasts.question)
    if by == "horizon":
        ahead = closes_at - forecasts.made_at
        # To a bare date, count whole days: from the 1st to the 8th is a week.
        ahead = np.where(
            on_the_day(closes_at) > closes_at, ahead // DAY_SECONDS * DAY_SECONDS, ahead
        )
        return _horizons(ahead, rulebook.horizons.days)
    return _calendar(
        np.where(np.isnan(closes_at), forecasts.made_at, closes_at), by, selection.zone
    )


def of_questions(book: Book, name: str) -> Ints:
    """Return each question's code in a column of the forecasts, or -1 if there is none."""
    codes = np.full(len(book.questions), -1, np.int32)
    if listed := book.questions.attributes.get(name):
        codes[:] = listed.codes
    if own := book.forecasts.attributes.get(name):
        given = own.codes >= 0
        codes[book.forecasts.question[given]] = own.codes[given]
    return codes


def split(columns: Sequence[Labels], rows: Ints) -> Iterator[tuple[list[str | None], Ints]]:
    """Yield each combination of labels among `rows`, with its places in `rows`, in order."""
    key = np.zeros(len(rows), np.int64)
    for column in columns:
        size = len(column.names) + 1  # The code -1 wraps round, so empty cells come last.
        key = np.unique(key * size + column.codes[rows] % size, return_inverse=True)[1]
    order = stable_order(key)
    for places in np.split(order, Runs(key[order]).starts[1:]) if len(rows) else []:
        yield [column[int(rows[places[0]])] for column in columns], places


def _in_natural_order(labels: Labels) -> Labels:
    frame = pl.DataFrame({"name": labels.names}).with_row_index()
    frame = frame.sort(
        pl.col("name").cast(pl.Float64, strict=False),
        pl.col("name").str.to_lowercase(),
        nulls_last=True,
        maintain_order=True,
    )
    return Labels(labels.spread(np.argsort(frame["index"].to_numpy()), -1), frame["name"])


def horizon_names(days: Sequence[int]) -> list[str]:
    spans = ["a year" if end == 365 else count(end, "day") for end in days]
    return [f"up to {span}" for span in spans] + [f"over {spans[-1]}"]


def _horizons(seconds: Floats, days: Sequence[int]) -> Labels:
    codes = np.searchsorted(np.array(days) * DAY_SECONDS, seconds)
    return Labels(np.where(np.isnan(seconds), -1, codes), pl.Series(horizon_names(days)))


def _calendar(moments: Floats, unit: str, zone: tzinfo) -> Labels:
    known = moments[~np.isnan(moments)]
    if len(known) == 0:
        return Labels.repeat(None, len(moments))
    first, last = (datetime.fromtimestamp(edge, zone).year for edge in (known.min(), known.max()))
    months = range(1, 13) if unit == "month" else [1]
    starts = [datetime(y, m, 1, tzinfo=zone) for y in range(first, last + 1) for m in months]
    codes = np.searchsorted([start.timestamp() for start in starts], moments, side="right") - 1
    names = [f"{start:%Y-%m}" if unit == "month" else f"{start:%Y}" for start in starts]
    return Labels(np.where(np.isnan(moments), -1, codes), pl.Series(names))
