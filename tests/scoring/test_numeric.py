import math
import statistics
from datetime import timedelta

import numpy as np
import pytest
import scoringrules
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import integrate, stats

import brierbook
from tests.books import day, one_question


def card(quantiles, outcome, **question):
    return brierbook.score([{"quantiles": quantiles, "outcome": outcome, **question}], strict=True)[
        "me"
    ]


def test_levels_survive_float_error_and_may_be_0_and_1():
    ends = dict(zip((0, 0.25, 0.5, 0.75, 1), (10, 20, 30, 40, 50), strict=True))
    assert card(ends, 35).wis == approx(3.0)
    assert card({7 * 0.05: 1, 0.65: 3}, 2).interval_coverage == {"0.3": 1}


@pytest.mark.parametrize("outcome", [-4, 0.3, 2])
def test_wis_agrees_with_scoringrules(outcome):
    levels = np.array([0.05, 0.25, 0.5, 0.75, 0.95])
    quantiles = stats.norm.ppf(levels)
    found = card(dict(zip(levels, quantiles, strict=True)), outcome)
    assert found.wis == approx(scoringrules.crps_quantile(outcome, quantiles, levels))
    assert found.interval_coverage == {"0.5": abs(outcome) < 0.67, "0.9": abs(outcome) < 1.64}


@pytest.mark.parametrize("outcome", [-2.5, 0, 0.777])
def test_crps_and_wis_of_a_cdf_agree_with_scoringrules(outcome):
    cdf = stats.norm.cdf(np.linspace(-8, 8, 4001)).tolist()
    found = brierbook.score(
        one_question(("a", 0, cdf), outcome=outcome, range_min=-8, range_max=8, buckets=4000)
    )["a"]
    levels = np.array([0.01, 0.025, *np.arange(1, 20) / 20, 0.975, 0.99])
    assert found.crps == approx(scoringrules.crps_normal(outcome, 0, 1), abs=1e-5)
    assert found.wis == approx(
        scoringrules.crps_quantile(outcome, stats.norm.ppf(levels), levels), abs=1e-5
    )


def test_crps_on_a_log_scale_agrees_with_scoringrules():
    cdf = stats.lognorm.cdf(np.geomspace(1e-3, 1e4, 4001), 0.8, scale=math.e).tolist()
    scale = {"range_min": 1e-3, "range_max": 1e4, "zero_point": 0, "buckets": 4000}
    found = brierbook.score(one_question(("a", 0, cdf), outcome=5, **scale))["a"]
    assert found.crps == approx(scoringrules.crps_lognormal(5, 1, 0.8), abs=1e-4)


@pytest.mark.parametrize("outcome", [0, 3, 10])
def test_crps_of_a_discrete_forecast_agrees_with_scoringrules(outcome):
    cdf = stats.binom.cdf(np.arange(-1, 11), 10, 0.4).tolist()
    book = one_question(("a", 0, cdf), outcome=outcome, type="discrete", range_min=0, range_max=10)
    assert brierbook.score(book)["a"].crps == approx(scoringrules.crps_binomial(outcome, 10, 0.4))


@pytest.mark.parametrize(("outcome", "at"), [(1.3, 1.3), (9, 4), ("above_upper_bound", 4)])
def test_crps_equals_the_integral_over_the_range(outcome, at):
    cdf = [0, 0.1, 0.1, 0.6, 0.8]
    book = one_question(
        ("a", 0, cdf), outcome=outcome, range_min=0, range_max=4, buckets=4, open_upper=True
    )
    area = integrate.quad(
        lambda x: (np.interp(x, range(5), cdf) - (at <= x)) ** 2, 0, 4, points=[1, 1.3, 2, 3]
    )
    assert brierbook.score(book)["a"].crps == approx(area[0])


def test_dates_are_scored_in_days():
    found = card(
        {0.1: day(10).isoformat(), 0.9: day(20).isoformat()},
        day(20) + timedelta(hours=12),
        type="date",
    )
    assert found.wis == approx(0.1 * 10.5 + 0.9 * 0.5)


def test_the_floor_keeps_a_missed_bucket_finite():
    book = one_question(("a", 0, [0, 1, 1]), outcome=9, range_min=0, range_max=10, buckets=2)
    scores = brierbook.score(book, details=True)
    assert scores.details["baseline"][0] == approx(50 * math.log(0.01))
    assert "floored" in {note.code for note in scores.notes}


def test_an_interval_in_words_is_a_normal_distribution():
    cdf = brierbook.cdf("80% between 10 and 40", range_min=-100, range_max=150, buckets=250)
    assert (cdf[110], cdf[125], cdf[140]) == approx((0.1, 0.5, 0.9), abs=1e-6)
    assert cdf == approx(
        stats.norm.cdf(np.arange(-100, 151), 25, 15 / stats.norm.ppf(0.9)), abs=0.007
    )


@given(
    st.lists(
        st.tuples(st.integers(0, 100), st.integers(-20, 120)),
        min_size=1,
        max_size=6,
        unique_by=lambda p: p[0],
    ),
    st.booleans(),
    st.booleans(),
    st.sampled_from([None, -3, 104]),
)
def test_any_quantiles_make_a_valid_cdf_that_passes_near_them(
    points, open_lower, open_upper, zero_point
):
    levels, values = (sorted(side) for side in zip(*points, strict=True))
    values = (
        np.clip(values, None if open_lower else 0, None if open_upper else 100).tolist()
        if not (open_lower and open_upper)
        else values
    )
    quantiles = {level / 100: value for level, value in zip(levels, values, strict=True)}
    ends = {"open_lower": open_lower, "open_upper": open_upper, "zero_point": zero_point}
    cdf = np.array(brierbook.cdf(quantiles, range_min=0, range_max=100, buckets=100, **ends))

    assert np.diff(cdf).min() >= 0.01 / 100 - 1e-12
    assert cdf[0] >= 0.001 if open_lower else cdf[0] == 0
    assert cdf[-1] <= 0.999 + 1e-12 if open_upper else cdf[-1] == 1
    for level, value in quantiles.items():
        if zero_point is None and 0 < value < 100:
            assert cdf[value - 1] - 0.012 <= level <= cdf[value] + 0.012


def field(seed):
    random = np.random.default_rng(seed)
    return [
        {
            "forecaster": f"m{who}",
            "question": f"q{q}",
            "outcome": 0,
            "quantile": 0.5,
            "value": random.normal(0, (1 + who) * (1 + q)),
        }
        for who in range(5)
        for q in range(25)
        if random.random() < 0.6
    ]


def pairwise(rows):
    misses = {}
    for row in rows:
        misses.setdefault(row["forecaster"], {})[row["question"]] = abs(row["value"])

    def against(a, b):
        shared = a.keys() & b.keys()
        return sum(a[q] for q in shared) / sum(b[q] for q in shared)

    return {
        name: statistics.geometric_mean(against(a, b) for b in misses.values())
        for name, a in misses.items()
    }


@pytest.mark.parametrize("seed", range(4))
def test_relative_wis_equals_a_loop_over_pairs(seed):
    expected, scores = pairwise(field(seed)), brierbook.score(field(seed))
    assert {card.name: card.relative_wis.value for card in scores} == approx(expected)
    assert [(card.name, card.rank.position) for card in scores] == list(
        zip(sorted(expected, key=expected.get), range(1, 6), strict=True)
    )


def test_its_standard_error_is_that_of_a_numerical_derivative():
    rows, step = field(0), 1e-6

    def log_with(key):
        return math.log(
            pairwise(
                [{**r, "value": r["value"] * (1 + step * (r["question"] == key))} for r in rows]
            )["m1"]
        )

    pulls = np.array([log_with(f"q{q}") - log_with(None) for q in range(25)]) / step
    found = brierbook.score(rows)["m1"]
    reach = stats.t.ppf(0.975, found.n - 1) * math.sqrt(
        (pulls**2).sum() * found.n / (found.n - 1) + 0.25 / found.n**2
    )
    assert math.log(found.relative_wis.high / found.relative_wis.value) == approx(reach, rel=1e-4)


@pytest.mark.parametrize("ranged", [{}, {"range_min": 0, "range_max": 1000}])
def test_choosing_extreme_levels_does_not_win(ranged):
    said = {"honest": "80% between 40 and 50", "vague": "100% between 0 and 1000"}
    rows = [
        {"forecaster": n, "question": q, "quantiles": s, "outcome": 43 + q, **ranged}
        for n, s in said.items()
        for q in range(6)
    ]
    scores = brierbook.score(rows)
    assert scores["vague"].wis == 0
    assert [(card.name, card.rank.position) for card in scores] == [("honest", 1), ("vague", 2)]


def test_one_belief_ranks_alike_as_quantiles_and_as_a_cdf():
    ranged, said = {"range_min": 0, "range_max": 100, "open_upper": True}, "80% between 10 and 40"
    forms = {"quantiles": said, "cdf": brierbook.cdf(said, **ranged)}
    rows = [
        {"forecaster": form, "question": "q", form: value, "outcome": 1000, **ranged}
        for form, value in forms.items()
    ]
    assert [card.relative_wis.value for card in brierbook.score(rows)] == approx([1, 1])


def test_an_interval_is_not_judged_when_it_and_the_outcome_are_both_beyond_the_bound():
    book = one_question(
        ("a", 0, [0, 0.05, 0.1]), outcome=50, range_min=0, range_max=10, buckets=2, open_upper=True
    )
    assert brierbook.score(book)["a"].interval_coverage is None


def test_a_perfect_forecaster_gets_finite_figures(command, file):
    rows = [
        f"{name},q{q},0.5,{miss},0"
        for q in range(6)
        for name, miss in zip("abc", (0, 0, 2), strict=True)
    ]
    path = file("\n".join(["forecaster,question,quantile,value,outcome", *rows]))
    cards = command("score", path, "--format", "json").json["forecasters"]
    assert [card["rank"]["position"] for card in cards] == [1, 1, 3]
