from statistics import median

import numpy as np
import scipy
from pytest import approx

import brierbook
from brierbook.rules.loading import default_rulebook
from brierbook.scoring.crowds import crowds, standing
from brierbook.scoring.herding import Pair, herding


def test_the_crowd_is_the_median_of_what_stands():
    said = [
        ("A", 0.9, "01", None),
        ("A", 0.2, "03", None),
        ("B", 0.3, "02", None),
        ("C", 0.99, "02", "04"),
        ("D", 0.7, "02", "20"),
        ("E", 0.99, "15", None),
    ]
    rows = [
        {"forecaster": who, "question": "q", "probability": p, "made_at": f"2020-01-{day}"}
        | {"ends_at": end and f"2020-01-{end}", "closes_at": "2020-01-10", "outcome": "yes"}
        for who, p, day, end in said
    ]
    book = brierbook.score(rows)._scorer.book
    [crowd] = crowds(book, standing(book, 2e9), "median", default_rulebook()).values()
    assert (crowd.forecasters, crowd.values) == (3, (0.3,))


def test_a_pooled_crowd_is_the_median_of_each_voices_median():
    random = np.random.default_rng(0)
    said, voice, question = random.uniform(0.05, 0.95, 300), *random.integers(9, size=(2, 300))
    rows = [
        {"forecaster": f"F{n}", "question": f"q{q}", "probability": p, "outcome": "no"}
        for n, (p, q) in enumerate(zip(said, question, strict=True))
    ]
    book = brierbook.score(rows)._scorer.book
    found = crowds(book, standing(book, 2e9), "median", default_rulebook(), voice)
    assert len(found) == 9
    for at, crowd in found.items():
        own = book.forecasts.question == at
        each = [median(said[own & (voice == v)]) for v in set(voice[own])]
        assert (crowd.operators, *crowd.values) == approx((len(each), median(each)))
        assert crowd.unpooled == approx((median(said[own]),))


def test_herding_against_a_regression_and_a_t_test():
    random = np.random.default_rng(0)
    blind, crowd, noise = random.uniform(0.2, 0.8, (3, 40))
    after, outcome = blind + 0.4 * (crowd - blind) + (noise - 0.5) / 5, random.integers(2, size=40)
    pairs = [
        Pair(n, *(np.array([1 - p[n], p[n]]) for p in (blind, crowd, after)), int(outcome[n]))
        for n in range(40)
    ]
    found = herding(pairs, default_rulebook())
    [slope], *_ = np.linalg.lstsq((crowd - blind)[:, None], after - blind)
    assert found.shift.value == approx(slope)
    assert found.shift.low < 0.4 < found.shift.high
    gains = scipy.stats.ttest_rel((blind - outcome) ** 2, (after - outcome) ** 2)
    assert (found.gain.low, found.gain.high) == approx(tuple(gains.confidence_interval()))
    assert herding([], default_rulebook()).shift is None
