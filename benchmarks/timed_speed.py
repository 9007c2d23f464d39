"""Baseline and Peer scores of a book in memory, against a stable argsort of as many floats."""

import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from statistics import median

import numpy as np
import polars as pl
from processes import verdict

from brierbook.formats.options import ReadOptions
from brierbook.formats.reader import read_book
from brierbook.model.book import Book
from brierbook.rules.loading import default_rulebook
from brierbook.scoring.selection import select
from brierbook.scoring.timed.tournament import Tournament

NEW_YEAR, LIFE = 1_735_689_600_000_000, 100 * 86_400_000_000


def synthetic_book(rows: int, questions: int) -> Book:
    """Return shuffled forecasts, five for each forecaster on a question, and some withdrawn."""
    random = np.random.default_rng(0)
    question, made_at = (
        random.integers(questions, size=rows),
        NEW_YEAR + random.integers(LIFE, size=rows),
    )
    moment = pl.Datetime("us", "UTC")
    frame = pl.DataFrame(
        {
            "forecaster": random.integers(rows // questions // 5, size=rows),
            "question": question,
            "probability": random.uniform(0.001, 0.999, rows).round(3),
            "made_at": made_at,
            "ends_at": pl.Series(made_at + LIFE // 50).set(
                pl.Series(random.random(rows) > 0.05), None
            ),
            "closes_at": NEW_YEAR + LIFE,
            "outcome": question % 2,
        }
    ).cast({"made_at": moment, "ends_at": moment, "closes_at": moment})
    return read_book(frame, None, ReadOptions(), strict=True).book


def sweep(book: Book) -> None:
    rulebook, people = default_rulebook(), len(book.forecasts.forecaster.names)
    scores = Tournament(select(book, rulebook, now=time.time()), rulebook, people).scores
    if not abs(np.nansum(scores.peer)) < 1e-4 < np.nanmax(scores.peer):
        raise SystemExit("The Peer scores do not sum to zero.")


def race(*jobs: Callable[[], object], rounds: int) -> list[float]:
    def seconds(job: Callable[[], object]) -> float:
        started = time.perf_counter()
        job()
        return time.perf_counter() - started

    return list(
        map(median, zip(*([seconds(job) for job in jobs] for _ in range(rounds)), strict=True))
    )


if __name__ == "__main__":
    book, floats = synthetic_book(10**7, 10**4), np.random.default_rng(1).random(10**7)
    ours, sorting = race(partial(sweep, book), partial(np.argsort, floats, kind="stable"), rounds=5)
    print(f"10^7 forecasts on 10^4 questions: {ours:.2f} s, the argsort {sorting:.2f} s")
    verdict("times the argsort", ours / sorting, most=2)
    tracemalloc.start()
    sweep(book)
    verdict("GB beyond the input", tracemalloc.get_traced_memory()[1] / 1e9, most=1)
    tracemalloc.stop()

    large, small = race(*(partial(sweep, synthetic_book(10**k, 1)) for k in (6, 5)), rounds=9)
    print(f"one question: {large:.3f} s with 10^6 forecasts, {small:.3f} s with 10^5")
    verdict("times as long", large / small, most=15)
