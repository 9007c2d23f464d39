"""Scoring public claims: how it grows, and its bootstrap against scipy's on the same clusters."""

import os

# Threads that wait in a spin would count as work.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import time
from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from processes import TIMES, verdict
from scipy import stats

import brierbook
from brierbook.formats.claims.reader import read_claims
from brierbook.formats.options import ReadOptions
from brierbook.model.claims import ClaimBook
from brierbook.rules.claims.loading import built_in
from brierbook.rules.loading import default_rulebook
from brierbook.scoring.claims import headline
from brierbook.scoring.claims.scorer import ClaimScorer

SIZES = TIMES * 10**5, TIMES * 10**4
AS_OF, FIRST_DAY, RULES = date(2026, 9, 14), np.datetime64("2018-01-01"), built_in()


def write_synthetic(items: int, folder: Path) -> tuple[Path, Path]:
    """Each person has about 100 items, on about 60 of the events near their own beat."""
    random, events = np.random.default_rng(0), items // 10
    person = random.integers(items // 100, size=items)
    said = FIRST_DAY + random.integers(2200, size=items)

    def some(share: float, values: np.ndarray) -> pl.Series:
        return pl.Series(values).set(pl.Series(random.random(len(values)) > share), None)

    paths = folder / f"items-{items}.csv", folder / f"outcomes-{items}.csv"
    tags = ["retrospective", "prospective", "affiliated|prospective"]
    columns = {
        "person": person,
        "event": (person * 10 + random.integers(90, size=items)) % events,
        "said_on": said,
        "deadline": some(0.5, (said.astype("M8[Y]") + 2).astype("M8[D]") - 1),
        "bin": random.choice(list("ABCDE"), items),
        "second_bin": some(0.2, random.choice(list("ABCDE"), items)),
        "asserts": random.random(items) < 0.9,
        "tags": random.choice(tags, items),
        "base_rate": some(0.6, random.random(items).round(3)),
        "market_price": some(0.3, random.random(items).round(2)),
    }
    pl.DataFrame(columns).write_csv(paths[0])
    happened_on = some(0.5, FIRST_DAY + random.integers(3000, size=events))
    columns = {
        "event": np.arange(events),
        "area": random.choice(["politics", "economy", "business"], events),
        "state": happened_on.is_not_null(),
        "happened_on": happened_on,
        "checked_through": AS_OF,
    }
    pl.DataFrame(columns).write_csv(paths[1])
    return paths


def every_figure(book: ClaimBook) -> None:
    """All but the pairs of people, which only the smaller book is small enough to be given."""
    scorer = ClaimScorer(book, RULES, AS_OF)
    cards = scorer.cards(default_rulebook().intervals)
    scorer.reference_rows()
    whole = sum(all(v.low is not None for v in card.variants.values()) for card in cards)
    if whole < 0.99 * len(cards):
        raise SystemExit("Too many people lack an interval on some variant.")


def from_files(items: Path, outcomes: Path) -> None:
    brierbook.score_claims(items, outcomes=outcomes, as_of=AS_OF).to_dict()


def by_scipy(records: list[np.ndarray]) -> np.ndarray:
    options = {"n_resamples": RULES.bootstrap.resamples, "method": "percentile", "rng": 0}
    return np.array([stats.bootstrap([r], np.mean, **options).confidence_interval for r in records])


def race(*jobs: Callable[[], object], rounds: int = 5 if TIMES == 1 else 1) -> list[float]:
    """Run the jobs in turn, and give the median of each one's processor time."""

    def seconds(job: Callable[[], object]) -> float:
        started = time.process_time()
        job()
        return time.process_time() - started

    times = ([seconds(job) for job in jobs] for _ in range(rounds))
    return list(map(median, zip(*times, strict=True)))


def against_scipy(clusters: pl.DataFrame) -> None:
    records = [own["brier"].to_numpy() for own in clusters.partition_by("person")]
    bounds = [(mean.low, mean.high) for mean in headline.briers(clusters, RULES).values()]
    if np.abs(by_scipy(records) - bounds).mean() > 0.003:
        raise SystemExit("The intervals differ by more than two generators would.")
    ours, theirs = race(partial(headline.briers, clusters, RULES), partial(by_scipy, records))
    print(f"{len(clusters):,} clusters of {len(records):,}: {ours:.3f} s, scipy {theirs:.3f} s")
    verdict("times as fast", theirs / ours, least=1.5)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        files = [write_synthetic(items, Path(folder)) for items in SIZES]
        books = [read_claims(*paths, RULES, ReadOptions())[0] for paths in files]
        for name, jobs in {
            "every figure": [partial(every_figure, book) for book in books],
            "from CSV to the JSON's data": [partial(from_files, *paths) for paths in files],
        }.items():
            large, small = race(*jobs)
            print(f"{name}: {large:.2f} s for {SIZES[0]:,} items, {small:.2f} s for a tenth")
            verdict("times as long", large / small, most=13)

    clusters = ClaimScorer(books[0], RULES, AS_OF).clusters
    against_scipy(clusters)
    against_scipy(clusters.head(5000).with_columns(person=pl.lit("one long record")))
