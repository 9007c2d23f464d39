"""How often intervals, rank ranges and verdicts are right, on seeded and skewed simulations.

Each world has a large population of questions, which gives every forecaster's true score. A trial
scores a small sample of it through the library.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from processes import verdict as report
from scipy.special import expit

import brierbook
from brierbook.rules.loading import default_rulebook
from brierbook.scoring.head_to_head import verdict

POPULATION = 100_000
# The spread of the questions' true log odds. The wider, the rarer and the larger a miss.
WORLDS = {"toss-ups": 1.0, "mixed": 3.0, "lopsided": 7.0}


@dataclass(frozen=True)
class World:
    said: NDArray[np.float64]
    happened: NDArray[np.bool_]

    @classmethod
    def of(cls, spread: float, noise: NDArray[np.float64], random: np.random.Generator) -> "World":
        odds = random.normal(0, spread, POPULATION)
        said = expit(odds + noise[:, None] * random.standard_t(4, (len(noise), POPULATION)))
        return cls(said, random.random(POPULATION) < expit(odds))

    @property
    def briers(self) -> NDArray[np.float64]:
        return (self.said - self.happened) ** 2

    def sample(self, who: NDArray[np.int64], question: NDArray[np.int64]) -> pl.DataFrame:
        said, happened = self.said[who, question], self.happened[question]
        return pl.DataFrame(
            {"forecaster": who, "question": question, "probability": said, "outcome": happened}
        )


def brier_coverage(spread: float, n: int, random: np.random.Generator) -> float:
    world, trials = World.of(spread, np.array([0.5]), random), 4_000
    rows = world.sample(
        np.zeros(trials * n, np.int64), random.integers(POPULATION, size=trials * n)
    )
    rows = rows.drop("question").with_columns(forecaster=np.arange(trials * n) // n)
    truth, cards = world.briers.mean(), brierbook.score(rows).forecasters
    return float(np.mean([card.brier.low <= truth <= card.brier.high for card in cards]))


def ranking_coverage(
    spread: float, people: int, n: int, gap: float, random: np.random.Generator
) -> tuple[float, float, float, float]:
    """Return the coverage of adjusted intervals and rank ranges, overall and for the leader.

    Each forecaster answers about n questions. A third favour the easy ones and a third the hard.
    The truth is a forecaster's mean score on questions as the whole field answers them.
    """
    world = World.of(spread, np.linspace(0.3, 0.3 + gap, people), random)
    sureness = np.abs(world.said.mean(axis=0) - 0.5)
    tilt = np.resize([0, 0.15, -0.15], people)[:, None]
    chance = 0.6 + tilt * np.where(sureness > np.median(sureness), 1, -1)
    truth = np.average(world.briers, axis=1, weights=chance.mean(axis=0))
    held, placed, led, widths = [], [], [], []
    for _ in range(max(400, 2_000 // people)):
        asked = random.choice(POPULATION, round(n / 0.6), replace=False)
        who, place = np.nonzero(random.random((people, len(asked))) < chance[:, asked])
        cards = [c for c in brierbook.score(world.sample(who, asked[place])).forecasters if c.rank]
        scores = truth[[int(card.name) for card in cards]]
        for card, true in zip(cards, scores, strict=True):
            held.append(card.adjusted.low <= true <= card.adjusted.high)
            placed.append(card.rank.best <= 1 + (scores < true).sum() <= card.rank.worst)
            widths.append((card.rank.worst - card.rank.best + 1) / card.rank.of)
            if card.rank.position == 1:
                led.append(placed[-1])
    return tuple(100 * float(np.mean(shares)) for shares in (held, placed, led, widths))


def board_coverage(spread: float, n: int, random: np.random.Generator) -> list[float]:
    """Return the coverage of the intervals on Baseline and Peer totals, in a field of eight."""
    world = World.of(spread, np.linspace(0.3, 2.3, 8), random)
    logs = 100 * np.log(np.maximum(np.where(world.happened, world.said, 1 - world.said), 0.001))
    each = logs.mean(axis=1)
    truths = (n * (100 + each / np.log(2)), n * (each - each.mean()) * 8 / 7)
    held: tuple[list[bool], list[bool]] = ([], [])
    for _ in range(300):
        who, asked = (
            np.repeat(np.arange(8), n),
            np.tile(random.choice(POPULATION, n, replace=False), 8),
        )
        boards = brierbook.score(world.sample(who, asked), boards=["baseline", "tournament"]).boards
        for board, truth, found in zip(boards, truths, held, strict=True):
            found += [s.score.low <= truth[int(s.name)] <= s.score.high for s in board.standings]
    return [100 * float(np.mean(found)) for found in held]


def steady_equals(n: int, random: np.random.Generator) -> float:
    """Return the coverage of rank ranges for equals whose gap closes only on a rare event."""
    held = []
    for _ in range(400):
        happened = random.random(n) < 0.05
        rows = [
            {"forecaster": name, "question": question, "probability": said, "outcome": outcome}
            for name, said in (("low", 0.02), ("high", 0.08))
            for question, outcome in enumerate(happened)
        ]
        held.append(all(card.rank.best == 1 for card in brierbook.score(rows)))
    return 100 * float(np.mean(held))


def false_verdicts(spread: float, random: np.random.Generator) -> float:
    """Check two equally good forecasters after each of 1,000 questions."""
    first, second = World.of(spread, np.array([1.5, 1.5]), random).briers
    gaps, rules = first - second - (first - second).mean(), default_rulebook().verdict
    trials = (verdict(random.choice(gaps, 1_000), rules).decided for _ in range(4_000))
    return 100 * float(np.mean(list(trials)))


if __name__ == "__main__":
    random = np.random.default_rng(1)
    print("equals who always say 2% and 8% of events with a 5% chance, in percent")
    for n in (5, 30, 100):
        report(f"rank ranges, n = {n}", steady_equals(n, random), least=93)
    for name, spread in WORLDS.items():
        print(f"{name} questions, in percent")
        for n in (10, 30, 100, 1_000):
            report(
                f"Brier intervals, n = {n}",
                100 * brier_coverage(spread, n, random),
                least=94,
                most=99,
            )
        for people, n, gap in [
            (2, 10, 1),
            (2, 100, 0.05),
            (8, 10, 2),
            (8, 100, 2),
            (40, 30, 2),
            (40, 300, 0.05),
            (40, 300, 2),
        ]:
            held, placed, led, width = ranking_coverage(spread, people, n, gap, random)
            print(
                f"  {people} {'unequal' if gap >= 1 else 'nearly equal'} forecasters, n = {n}: "
                f"a rank range spans {width:.0f} of the field"
            )
            report("  adjusted intervals", held, least=93)
            report("  rank ranges", placed, least=93)
            report("  the leader's rank range", led, least=93)
        for n in (10, 100):
            baseline, peer = board_coverage(spread, n, random)
            print(f"  board intervals, n = {n}: Baseline {baseline:.2f}, Peer {peer:.2f}")
        report("false verdicts", false_verdicts(spread, random), most=5)
