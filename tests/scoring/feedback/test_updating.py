"""Seldon Vault's update, purity, cascade and shadow, against its published figures."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from brierbook.model.panel import QuestionLink
from brierbook.scoring.feedback import shadows
from brierbook.scoring.feedback.cascades import cascade
from brierbook.scoring.feedback.purity import purity, reweighed, stance
from brierbook.scoring.feedback.updating import Footing, combined, updated

CHANCES = st.floats(0, 1)


@pytest.mark.parametrize(
    ("prior", "days", "ratio", "confidence", "expected"),
    [
        (0.5, 7, 3, "high", 0.65),
        (0.5, 7, 1.5, "high", 0.6),
        (0.5, 7, 2, "medium", 0.6190),  # 2^0.7 = 1.6245
        (0.5, 7, 2, "low", 0.5689),  # 2^0.4 = 1.3195
        (0.5, 7, 1.2, "low", 0.5182),  # Damping never turns it into evidence against.
        (0.5, 7, 1.15, "high", 0.5),
        (0.5, 7, 0.85, "high", 0.5),
        (0.5, 8, 0.1, "high", 0.4),
        (0.5, 50 * 365, 10, "high", 0.501),
        (0.9, 7, 10, "high", 0.95),
        (0.1, 7, 0.1, "high", 0.05),
        (0.99, 7, 3, "high", 0.99),
    ],
)
def test_worked_updates(prior, days, ratio, confidence, expected):
    assert updated(Footing(prior, prior, days), ratio, confidence) == approx(expected, abs=5e-5)


@given(CHANCES, st.lists(st.floats(0.1, 10), max_size=8))
def test_a_days_updates_keep_to_the_cap_and_follow_the_evidence(opening, ratios):
    now = opening
    for ratio in ratios:
        before, now = now, updated(Footing(now, opening, 1), ratio, "high")
        assert (now - before) * (ratio - 1) >= 0
        assert abs(now - opening) <= 0.15 + 1e-12
        assert min(opening, 0.05) <= now <= max(opening, 0.95)


def test_readers_of_the_same_news_are_not_multiplied():
    assert combined([(4, "high")] * 4, [0.25] * 4) == (approx(4), "high")
    assert combined([(9, "high"), (1, "low")], [0.5, 0.5]) == (approx(3 ** (1 / 0.7)), "medium")
    doubtful = combined([(10, "low"), (1, "high")], [0.5, 0.5])
    assert doubtful[0] ** 0.7 == approx(10**0.2)


@pytest.mark.parametrize(
    ("weights", "expected", "band"),
    [
        ([1, 0], 1, "commit"),
        ([0.9, 0.1], 0.82, "commit"),
        ([0.5, 0.5], 0.5, "hedge"),
        ([0.40, 0.35, 0.25], 0.345, "doubt"),
        ([0.25] * 4, 0.25, "doubt"),
    ],
)
def test_purity(weights, expected, band):
    assert (purity(weights), stance(purity(weights)), stance(0.8)) == (
        approx(expected),
        band,
        "hedge",
    )


def test_evidence_reweighs_a_storyline_and_rules_nothing_out():
    assert reweighed([0.5, 0.25, 0.25], [1, 4, 2]) == approx([0.25, 0.5, 0.25])
    assert reweighed([1, 0], [1, 1])[1] > 0


def links(*ends, shift=0.2):
    return [
        QuestionLink(position=0, cause=a, effect=b, type="causes", strength=0.5, shift=shift)
        for a, b in ends
    ]


def test_a_cascade_halves_at_each_of_three_hops():
    found = list(cascade(links((1, 2), (2, 3), (3, 4), (4, 5)), 1, 1))
    assert found == [(2, 1, approx(0.1)), (3, 2, approx(0.05)), (4, 3, approx(0.025))]
    against = cascade(links((1, 2), (2, 3), shift=-0.2), 1, 0.5)
    assert [shift.size for shift in against] == approx([-0.05, 0.025])


def test_a_weak_link_leads_to_no_strong_effect():
    weak, strong = links((1, 2), (2, 3))
    found = cascade([replace(weak, shift=0.01, strength=1), strong], 1, 1)
    assert [shift.size for shift in found] == approx([0.01, 0.005])


@given(st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5))))
def test_nothing_comes_back_round_a_cycle(ends):
    found = list(cascade(links(*ends), 0, 1))
    assert 0 not in [shift.effect for shift in found]
    assert len({(shift.cause, shift.effect) for shift in found}) == len(found)
    assert not any((s.effect, s.cause) == (o.cause, o.effect) for s in found for o in found)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_shadow_of_a_cascade(sign):
    # The same sector, direction and time, and no name in common, make 0.8.
    a = shadows.Source(sign * 0.04, "Will Aland sign?", "trade", 9)
    b = shadows.Source(sign * 0.09, "Will Bland sign?", "trade", 9)
    assert shadows.coherence(a, b) == approx(0.8)
    assert shadows.of_cascade([a, b]) == approx(sign * 0.2271, abs=5e-5)


def test_the_published_pair_passes_one_until_it_is_scaled():
    assert round(shadows.intensity(0.82, 0.65, 0.5, 0.65), 2) == 1.07
    assert round(shadows.of_pair(0.82, 0.65, 0.5, 0.65), 2) == 0.74


@given(CHANCES, CHANCES, CHANCES)
def test_the_shadow_of_a_pair_is_a_probability(first, second, share):
    assert -1e-9 <= shadows.of_pair(first, second, share) <= 1 + 1e-9
