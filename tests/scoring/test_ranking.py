import numpy as np
import pytest
from pytest import approx

import brierbook
from brierbook.scoring.ranks import positions
from tests import naive
from tests.books import random_book


def answers(name, questions, probability):
    said = probability if callable(probability) else lambda _: probability
    return [
        {"forecaster": name, "question": f"q{q}", "probability": said(q), "outcome": "yes"}
        for q in questions
    ]


@pytest.mark.parametrize("penalty", [10, 0.5, 0])
@pytest.mark.parametrize("seed", range(8))
def test_adjusted_equals_a_dense_solve(seed, penalty, file):
    book = random_book(seed, people=8, questions=25, forecasts=70)
    rules = file(f'version = "1"\n[ranking]\npenalty = {penalty}', "rules.toml")
    scores = brierbook.score(book, rules=rules)
    expected = naive.adjusted(naive.counted(book), penalty or 1e-9)
    assert {name: scores[name].adjusted.value for name in expected} == approx(expected, abs=1e-6)


def test_picking_easy_questions_does_not_win():
    easy, hard = range(30), range(30, 60)
    scores = brierbook.score(
        answers("everything", easy, 0.95)
        + answers("everything", hard, 0.5)
        + answers("only easy", easy, 0.85)
    )
    assert scores["only easy"].brier.value < scores["everything"].brier.value
    assert [card.name for card in scores.forecasters] == ["everything", "only easy"]


def test_unconnected_forecasters_are_not_ranked_against_each_other():
    scores = brierbook.score(
        [row for n, name in enumerate("abc") for row in answers(name, range(6), 0.9 - n / 10)]
        + [row for n, name in enumerate("xy") for row in answers(name, range(6, 12), 0.4 - n / 10)]
        + answers("alone", range(12, 30), 0.99)
    )
    ranks = {
        c.name: c.rank and (c.rank.league, c.rank.position, c.rank.of) for c in scores.forecasters
    }
    assert ranks == {
        "a": (1, 1, 3),
        "b": (1, 2, 3),
        "c": (1, 3, 3),
        "x": (2, 1, 2),
        "y": (2, 2, 2),
        "alone": None,
    }
    assert scores["alone"].adjusted.low is None


def test_a_short_record_has_a_value_but_no_interval_or_rank():
    scores = brierbook.score(answers("long", range(9), 0.7) + answers("short", range(4), 0.99))
    short = scores["short"]
    assert short.adjusted.value < scores["long"].adjusted.value
    assert (short.adjusted.low, short.rank, scores.forecasters[-1]) == (None, None, short)


def test_equal_records_share_a_position():
    scores = brierbook.score(
        [
            row
            for name, p in zip("abc", (0.8, 0.8, 0.6), strict=True)
            for row in answers(name, range(6), p)
        ]
    )
    assert [card.rank.position for card in scores.forecasters] == [1, 1, 3]


def test_a_clear_gap_is_certain_and_a_slight_one_is_not():
    random = np.random.default_rng(0)
    table = [
        row
        for name, level in (("a", 0.8), ("b", 0.799), ("c", 0.4))
        for row in answers(name, range(200), lambda _, p=level: p + random.uniform(-0.2, 0.2))
    ]
    scores = brierbook.score(table)
    assert [(scores[n].rank.best, scores[n].rank.worst) for n in "abc"] == [(1, 2), (1, 2), (3, 3)]


def test_one_shared_question_cannot_order_two_groups():
    random = np.random.default_rng(0)

    def noisy(_):
        return random.uniform(0.6, 1)

    table = [row for name in "abc" for row in answers(name, range(300), noisy)]
    table += [row for name in "xyz" for row in answers(name, range(300, 600), noisy)]
    table += answers("a", [600], 0.95) + answers("x", [600], 0.7)
    assert {card.rank.best for card in brierbook.score(table).forecasters} == {1}


@pytest.mark.parametrize("seed", range(5))
def test_rank_ranges_match_a_count_over_all_pairs(seed):
    random = np.random.default_rng(seed)
    effect, margin = random.normal(size=60), random.uniform(0.05, 1, 60)
    _, best, worst = positions(effect, effect, margin)

    def clear(factor):
        return effect[:, None] - effect > factor * np.hypot(margin[:, None], margin)

    assert (1 + clear(1.02).sum(axis=1) <= best).all()
    assert (best <= 1 + clear(1).sum(axis=1)).all()
    assert (60 - clear(1).sum(axis=0) <= worst).all()
    assert (worst <= 60 - clear(1.02).sum(axis=0)).all()


@pytest.mark.parametrize("shared", [1, 5])
def test_a_few_steady_wins_are_not_certain(shared):
    table = answers("a", range(40), 0.99) + answers("b", range(40 - shared, 80), 0.8)
    assert [card.rank.best for card in brierbook.score(table)] == [1, 1]
