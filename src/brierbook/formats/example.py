"""A synthetic tournament to try Brierbook on. No forecaster, question or outcome in it is real."""

import csv
import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from io import StringIO
from random import Random

_SEED, _QUESTIONS = 7, 120
_TITLES = {
    "weather": "Will it rain at station {} on the closing day?",
    "sport": "Will the home side win match {}?",
    "work": "Will release {} ship on time?",
}
_HEADER = "forecaster question domain probability made_at opens_at closes_at outcome"


@dataclass(frozen=True, slots=True)
class _Style:
    name: str
    noise: float
    boldness: float
    takes_part: float
    joins: float = 0.0
    """How far through a question's life the first forecast comes."""
    only_easy: bool = False


_STYLES = (
    _Style("Careful", noise=0.35, boldness=1.0, takes_part=0.95),
    _Style("Overconfident", noise=0.9, boldness=2.4, takes_part=0.9),
    _Style("Timid", noise=0.6, boldness=0.4, takes_part=0.9),
    _Style("Latecomer", noise=1.1, boldness=1.0, takes_part=0.7, joins=0.6),
    _Style("Cherry-picker", noise=1.5, boldness=0.7, takes_part=0.9, only_easy=True),
    _Style("Dart-thrower", noise=9.0, boldness=0.14, takes_part=0.8),
)


def example_csv() -> str:
    text = StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["Synthetic example: every forecaster and question here is invented"])
    writer.writerow(_HEADER.split())
    writer.writerows(_rows(Random(_SEED)))
    return text.getvalue()


def _rows(random: Random) -> Iterator[tuple[object, ...]]:
    for number in range(1, _QUESTIONS + 1):
        domain = list(_TITLES)[number % len(_TITLES)]
        title, odds = _TITLES[domain].format(number), random.gauss(0, 1.9)
        opens = date(2024, 1, 1) + timedelta(3 * number)
        days = random.choice([6, 25, 90])
        outcome = "yes" if random.random() < _chance(odds) else "no"
        outcome = "annulled" if number == 40 else "" if number > _QUESTIONS - 3 else outcome
        for style in _STYLES:
            if random.random() > style.takes_part or (style.only_easy and abs(odds) < 2.2):
                continue
            for share in [style.joins, 0.8][: random.choice([1, 1, 2])]:
                said = _chance(style.boldness * random.gauss(odds, style.noise))
                made = opens + timedelta(int(days * share))
                percent = f"{min(max(round(said * 100), 1), 99)}%"
                yield (
                    style.name,
                    title,
                    domain,
                    percent,
                    made,
                    opens,
                    opens + timedelta(days),
                    outcome,
                )


def _chance(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))
