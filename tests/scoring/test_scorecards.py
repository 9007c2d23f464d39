import math
from collections import defaultdict
from fractions import Fraction

import numpy as np
import pytest
from model_diagnostics.scoring import SquaredError, decompose
from pytest import approx
from scipy import stats
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss, log_loss

import brierbook
from brierbook.scoring import runs
from tests import naive
from tests.books import random_book


def rows(probabilities, outcomes, **more):
    pairs = zip(probabilities, outcomes, strict=True)
    return [{"probability": p, "outcome": o, **more} for p, o in pairs]


def card_of(probabilities, outcomes):
    return brierbook.score(rows(probabilities, outcomes))["me"]


@pytest.fixture
def sample():
    random = np.random.default_rng(1)
    said = random.uniform(0.01, 0.99, 500).round(3) + 0.0001
    return said, (random.random(500) < said**1.4).astype(int)


def test_agrees_with_scikit_learn(sample):
    said, happened = sample
    card = card_of(said, happened)
    observed, forecast = calibration_curve(happened, said, n_bins=10, strategy="uniform")
    assert card.brier.value == approx(brier_score_loss(happened, said))
    assert card.log_loss == approx(log_loss(happened, said))
    assert card.skill == approx(1 - card.brier.value / happened.var())
    assert [bin_.observed for bin_ in card.calibration] == approx(observed)
    assert [bin_.forecast for bin_ in card.calibration] == approx(forecast)


def test_hit_rate_has_scipys_wilson_interval(sample):
    said, happened = sample
    hits = int(((said > 0.5) == happened).sum())
    wilson = stats.binomtest(hits, len(said)).proportion_ci(method="wilson")
    rate = card_of([*said, 0.5, 0.5], [*happened, 1, 0]).hit_rate
    assert (rate.value, rate.low, rate.high) == approx((hits / len(said), *wilson))


@pytest.mark.parametrize("seed", range(6))
def test_decomposition_agrees_with_model_diagnostics(seed):
    book = random_book(seed, questions=40, forecasts=400)
    scores = brierbook.score(book)
    for name, record in naive.counted(book).items():
        record = [forecast for forecast in record if forecast.binary]
        theirs = decompose(
            y_obs=[forecast.happened[0] for forecast in record],
            y_pred=[forecast.probabilities[0] for forecast in record],
            weights=[forecast.weight for forecast in record],
            scoring_function=SquaredError(),
        )
        for part in ("miscalibration", "discrimination", "uncertainty"):
            assert getattr(scores[name].decomposition, part) == approx(theirs[part][0], abs=1e-12)


@pytest.mark.parametrize("rule", [None, "time", "last", "first", "mean"])
@pytest.mark.parametrize("seed", range(12))
def test_equals_its_naive_twin(seed, rule):
    book = random_book(seed)
    scores = brierbook.score(book, rule=rule)
    records = naive.counted(book, rule)
    assert {card.name for card in scores.forecasters if card.n} == set(records)
    for name, record in records.items():
        card, weights = scores[name], [forecast.weight for forecast in record]
        assert (card.n, card.questions) == (round(sum(weights)), len(naive.answers(record)))
        assert card.brier.value == approx(np.average([f.brier for f in record], weights=weights))
        losses = [-math.log(max(forecast.given, 0.001)) for forecast in record]
        assert card.log_loss == approx(np.average(losses, weights=weights))
        assert card.floored == sum(forecast.given < 0.001 for forecast in record)

        called = [
            f
            for f in record
            if sorted(f.probabilities)[-2] != f.given or f.given != max(f.probabilities)
        ]
        hits = [forecast.given == max(forecast.probabilities) for forecast in called]
        assert card.hit_rate.value == approx(np.average(hits, weights=[f.weight for f in called]))

        bins = defaultdict(list)
        for f in record:
            events = list(zip(f.probabilities, f.happened, strict=True))[: 1 if f.binary else None]
            for p, happened in events:
                place = min(int(Fraction(p).limit_denominator(10**6) * 10), 9)
                bins[place].append((p, happened, f.weight / len(events)))
        assert [round(bin_.from_ * 10) for bin_ in card.calibration] == sorted(bins)
        for bin_ in card.calibration:
            said, happened, weight = zip(*bins[round(bin_.from_ * 10)], strict=True)
            expected = np.average([said, happened], axis=1, weights=weight)
            assert (bin_.n, bin_.forecast, bin_.observed) == approx((len(said), *expected))


@pytest.mark.parametrize("seed", range(6))
def test_coverage_equals_a_walk_by_days(seed):
    book = random_book(seed)
    for question in book["questions"]:
        question.pop("cluster", None)
    questions, revisions = naive.revisions(book)
    covered = defaultdict(list)
    for (name, key), forecasts in revisions.items():
        question = questions[key]
        life = (
            "closes_at" in question
            and (question["closes_at"] - naive.opens_at(book, question)).days
        )
        if life and naive.took_part(forecasts, question):
            walk = [naive.standing(forecasts, moment) for moment in naive.days_of(book, question)]
            covered[name].append(sum(map(bool, walk)) / life)
    scores = brierbook.score(book)
    assert {name: scores[name].coverage for name in covered} == approx(
        {name: np.mean(shares) for name, shares in covered.items()}
    )


def test_blocks_do_not_change_the_result(monkeypatch):
    book = random_book(3, people=12, questions=40, forecasts=600)
    whole = brierbook.score(book).to_frame()
    monkeypatch.setattr(runs, "BLOCK_ROWS", 17)
    for ours, theirs in zip(brierbook.score(book).to_frame().rows(), whole.rows(), strict=True):
        assert ours == approx(theirs)


def test_beta_interval_follows_its_formula():
    scores = np.array([0.01, 0.04, 0.04, 0.09, 0.81])
    m = (scores.sum() + 0.5) / 6
    k = m * (1 - m) / ((((scores**2).sum() + 0.5) / 6 - m**2) / 7) - 1
    brier = card_of([0.9, 0.8, 0.8, 0.7, 0.1], [1] * 5).brier
    assert (brier.low, brier.high) == approx(stats.beta.interval(0.95, m * k, (1 - m) * k))


def test_interval_holds_a_perfect_mean():
    brier = card_of([1] * 5, [1] * 5).brier
    assert brier.low == brier.value == 0 < brier.high


def test_bootstrap_equals_a_plain_loop(file):
    state = 20260913

    def draw():
        nonlocal state
        state = (state + 0x6D2B79F5) % 2**32
        x = (state ^ state >> 15) * (state | 1) % 2**32
        x ^= (x + (x ^ x >> 7) * (x | 61)) % 2**32
        return (x ^ x >> 14) / 2**32

    said = dict(zip("gcaebfd", [0.9, 0.6, 0.2, 0.7, 0.8, 0.55, 0.99], strict=True))
    scores = [(1 - said[key]) ** 2 for key in sorted(said)]
    means = [np.mean([scores[int(draw() * 7)] for _ in range(7)]) for _ in range(2000)]
    rules = file('version = "1"\n[intervals]\nmethod = "bootstrap"', "rules.toml")
    table = [{"question": key, "probability": p, "outcome": 1} for key, p in said.items()]
    brier = brierbook.score(table, rules=rules)["me"].brier
    assert (brier.low, brier.high) == approx(np.percentile(means, [2.5, 97.5]))


@pytest.mark.parametrize(
    ("n", "tier", "has_interval"),
    [
        (4, "few", False),
        (5, "few", True),
        (9, "few", True),
        (10, "provisional", True),
        (29, "provisional", True),
        (30, "full", True),
    ],
)
def test_tiers(n, tier, has_interval):
    card = card_of([0.7] * n, [1] * n)
    assert (card.tier, card.brier.low is not None) == (tier, has_interval)


def test_bins_are_safe_from_float_error():
    card = card_of([0.1 + 0.2, 0.7 - 0.4, 0.3, 1 - 0.9, 1.0], [1] * 5)
    assert [(bin_.from_, bin_.n) for bin_ in card.calibration] == [(0.1, 1), (0.3, 3), (0.9, 1)]


def test_edge_values_are_absent_and_never_nan():
    card = card_of([0.5], [1])
    assert (card.skill, card.hit_rate, card.adjusted, card.rank) == (None,) * 4
    assert card_of([0], [1]).log_loss == approx(math.log(1000))


def test_a_choice_is_half_the_sum_of_squares():
    drinks = {"tea": 0.5, "juice": 0.3, "water": 0.2}
    table = [
        {"question": "q", "option": o, "probability": p, "outcome": "juice"}
        for o, p in drinks.items()
    ]
    card = brierbook.score(table)["me"]
    assert (card.brier.value, card.even_odds) == approx((0.39, 1 / 3))
    assert (card.hit_rate.value, card.decomposition) == (0, None)


def test_skill_against_a_reference_uses_shared_questions(file):
    path = file("""
        forecaster,question,probability,outcome
        market,a,0.6,yes
        market,b,0.2,no
        market,only theirs,0.0,yes
        ann,a,0.9,yes
        ann,b,0.2,no
        ann,only hers,0.0,yes
    """)
    skill = brierbook.score(path, reference="market")["ann"].reference
    assert (skill.name, skill.n, skill.skill) == ("market", 2, approx(1 - 0.05 / 0.20))
