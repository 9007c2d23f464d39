import math
from collections import defaultdict

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import brierbook
from brierbook.rules.loading import default_rulebook
from brierbook.scoring.head_to_head import verdict
from tests import naive
from tests.books import day, random_book

RULES = default_rulebook().verdict


def evidence(gaps):
    return np.mean([math.prod(1 + stake * gap for gap in gaps) for stake in RULES.stakes])


def duel(pairs, **question):
    return [
        {"forecaster": name, "question": f"q{n}", "probability": p, "outcome": "yes", **question}
        for n, pair in enumerate(pairs)
        for name, p in zip("ab", pair, strict=True)
    ]


@pytest.mark.parametrize("seed", range(8))
def test_difference_equals_a_paired_t_test_on_clusters(seed):
    book = random_book(seed, people=2, questions=30)
    a, b = (naive.answers(naive.counted(book)[f"person {n}"]) for n in (0, 1))
    by_cluster = defaultdict(list)
    for question in book["questions"]:
        if (key := question["question"]) in a.keys() & b.keys():
            by_cluster[naive.cluster_of(question)].append(a[key][1] - b[key][1])
    gaps = np.array([np.mean(cluster) for cluster in by_cluster.values()])

    result = brierbook.compare(book, a="person 0", b="person 1")
    bounds = stats.ttest_1samp(gaps, 0).confidence_interval()
    difference = result.difference
    assert (difference.value, difference.low, difference.high) == approx((gaps.mean(), *bounds))
    assert (result.n, result.wins, result.losses) == (
        len(gaps),
        sum(gaps < -1e-12),
        sum(gaps > 1e-12),
    )


@pytest.mark.parametrize("seed", range(20))
def test_verdict_equals_checking_after_every_question(seed):
    random = np.random.default_rng(seed)
    gaps = np.clip(random.normal(random.choice([-0.06, 0, 0.06]), 0.2, 150), -1, 1)
    expected = None
    for seen in range(1, len(gaps) + 1):
        for side, sign in enumerate((-1, 1)):
            if evidence(sign * gaps[:seen]) >= 40:
                expected = side
    test = verdict(gaps, RULES)
    assert (test.side if test.decided else None) == expected


def test_the_questions_still_needed_are_about_right():
    test = verdict(np.full(10, 0.1), RULES)
    needed = next(n for n in range(10, 200) if evidence([0.1] * n) >= 40)
    assert (test.decided, 10 + test.more_needed) == (False, approx(needed, abs=2))


def test_no_number_of_questions_separates_equals():
    assert verdict(np.array([0.2, -0.2] * 10), RULES).more_needed is None


def test_a_negative_difference_favours_a():
    result = brierbook.compare(duel([(0.9, 0.3)] * 20), a="a", b="b")
    assert (result.difference.value, result.verdict) == (approx(-0.48), "a")
    assert brierbook.compare(duel([(0.9, 0.3)] * 20), a="b", b="a").verdict == "a"


def test_the_verdict_waits_for_the_scheduled_close():
    result = brierbook.compare(duel([(0.9, 0.3)] * 20, closes_at="2999-01-01"), a="a", b="b")
    assert (result.n, result.due, result.verdict) == (20, 0, None)


def test_questions_are_taken_in_the_order_of_their_close():
    table = duel([(0.9, 0.3)] * 14 + [(0.3, 0.9)] * 14)

    def with_closes(order):
        closes = [{**row, "closes_at": day(order(place // 2))} for place, row in enumerate(table)]
        return brierbook.compare(closes, a="a", b="b").verdict

    assert with_closes(lambda n: n) == "a"
    assert with_closes(lambda n: -n) == "b"
    assert with_closes(lambda n: n % 14) is None


@pytest.mark.parametrize("closes_at", [None, "2024-11-05"])
def test_the_order_of_the_rows_cannot_make_a_verdict(closes_at):
    table = duel([(0.9, 0.3)] * 20 + [(0.3, 0.9)] * 20, closes_at=closes_at)
    assert brierbook.compare(table, a="a", b="b").verdict is None


def test_a_cluster_is_due_only_when_all_of_it_is():
    table = [{**row, "cluster": row["question"]} for row in duel([(0.9, 0.3)] * 20)]
    later = [
        {**r, "question": r["question"] + "b", "closes_at": "2999-01-01", "outcome": ""}
        for r in table
    ]
    assert brierbook.compare(table + later, a="a", b="b").due == 0


def test_nothing_in_common():
    table = [{"forecaster": n, "question": n, "probability": 0.5, "outcome": 1} for n in "ab"]
    result = brierbook.compare(table, a="a", b="b")
    assert (result.n, result.difference, result.verdict) == (0, None, None)
    assert "question in common" in repr(result)
