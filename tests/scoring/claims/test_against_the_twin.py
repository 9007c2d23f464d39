from collections import Counter
from dataclasses import astuple, replace
from functools import cache
from statistics import fmean, median
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

from brierbook.model.claims import ClaimBook
from brierbook.reports.claims.results import ClaimScores
from brierbook.rules.claims.loading import built_in
from tests import naive_claims as naive

RESAMPLES = 60
RULES = replace(built_in(), bootstrap=replace(built_in().bootstrap, resamples=RESAMPLES))


@cache
def scored(seed):
    rows = naive.random_rows(seed)
    return rows, ClaimScores.of(ClaimBook.of(*rows), RULES, naive.AS_OF)


@pytest.fixture(params=[(0, "P0"), (0, "P2"), (1, "P1"), (2, "P0")], ids=str)
def case(request):
    seed, name = request.param
    rows, scores = scored(seed)
    claims = naive.claims(*rows, name)
    return SimpleNamespace(
        rows=rows, name=name, card=scores[name], claims=claims, clusters=naive.clusters(claims)
    )


def measure(clusters):
    scores = list(map(naive.brier, clusters))
    if len(scores) < 10:
        return (len(scores), None, None, None)
    return approx((len(scores), fmean(scores), *naive.interval(scores, fmean, RESAMPLES)))


def tagged(cluster, tag):
    return [tag in claim.tags for claim in cluster]


def test_states_and_the_headline(case):
    card, scores = case.card, list(map(naive.brier, case.clusters))
    assert +Counter(card.states) == Counter(claim.state for claim in case.claims)
    assert (card.n, *astuple(card.brier)) == measure(case.clusters)
    without = (fmean(scores[:n] + scores[n + 1 :]) for n in range(len(scores)))
    assert card.leave_one_out == approx(max(abs(mean - fmean(scores)) for mean in without))
    sides = [[(c.p > 0.5) == c.o for c in own if c.p != approx(0.5)] for own in case.clusters]
    hits = [fmean(own) for own in sides if own]
    assert (card.hit_rate.n, card.hit_rate.value) == (len(hits), approx(fmean(hits)))


def test_the_sensitivity_panel(case):
    def again(**changes):
        return naive.clusters(naive.claims(*case.rows, case.name, **changes))

    expected = {
        **{
            m.name: again(words=dict(zip("ABCDE", m.probabilities, strict=True)))
            for m in RULES.maps
        },
        "non_affiliated": [own for own in case.clusters if not any(tagged(own, "affiliated"))],
        "prospective_only": [own for own in case.clusters if all(tagged(own, "prospective"))],
        "dated_only": naive.clusters([claim for claim in case.claims if claim.deadline]),
        "undated_36": again(window=36),
    }
    found = {name: astuple(variant) for name, variant in case.card.variants.items()}
    assert found == {name: measure(clusters) for name, clusters in expected.items()}
    undated = naive.clusters([claim for claim in case.claims if not claim.deadline])
    assert astuple(case.card.undated_only) == measure(undated)
    assert astuple(case.card.non_affiliated.brier) == measure(expected["non_affiliated"])


def test_areas_and_quarters(case):
    for area in "xy":
        within = [own for own in case.clusters if own[0].outcome.area == area]
        assert astuple(case.card.areas[area]) == measure(within)
    ended = [(max(c.due for c in own), naive.brier(own)) for own in case.clusters]
    named = [(f"{day.year}-Q{(day.month + 2) // 3}", score) for day, score in ended]
    assert [each.quarter for each in case.card.quarters] == sorted({name for name, _ in named})
    for each in case.card.quarters:
        so_far = [score for name, score in named if name <= each.quarter]
        assert (each.n, each.value) == (
            len(so_far),
            approx(fmean(so_far)) if each.n >= 10 else None,
        )


@pytest.mark.parametrize(("field", "of"), [("base_rate", "base_rate"), ("market", "market_price")])
def test_skill_is_resampled_with_the_headline(case, field, of):
    pairs = [
        (naive.brier(own), naive.brier(own, of)) if all(getattr(c, of) for c in own) else None
        for own in case.clusters
    ]

    def skill(sample):
        kept = list(filter(None, sample))
        return 1 - sum(own for own, _ in kept) / sum(its for _, its in kept) if kept else None

    kept = list(filter(None, pairs))
    expected = (len(kept), skill(pairs), *naive.interval(pairs, skill, RESAMPLES))
    assert astuple(getattr(case.card, field)) == approx((*expected, *np.mean(kept, axis=0)))


def test_calibration_and_its_decomposition(case):
    def nearest(claim):
        return min("CBDAE", key=lambda name: round(abs(naive.WORDS[name] - claim.p), 9))

    weighed = [(c, 1 / len(own)) for own in case.clusters for c in own]
    assert {name for each in case.card.calibration for name in each.bins} == set("ABCDE")
    n, overall = len(case.clusters), fmean([c.o for c, _ in weighed], [w for _, w in weighed])
    reliability = resolution = 0
    for each in case.card.calibration:
        claims, weights = zip(*((c, w) for c, w in weighed if nearest(c) in each.bins), strict=True)
        said = fmean([naive.WORDS[nearest(c)] for c in claims], weights)
        seen = fmean([c.o for c in claims], weights)
        expected = (len({c.event for c in claims}), said, seen)
        assert (each.n, each.forecast, each.observed) == approx(expected)
        reliability += sum(weights) / n * (said - seen) ** 2
        resolution += sum(weights) / n * (seen - overall) ** 2
    uncertainty = overall * (1 - overall)
    remainder = case.card.brier.value - (reliability - resolution + uncertainty)
    assert astuple(case.card.decomposition) == approx(
        (reliability, resolution, uncertainty, remainder)
    )


def test_composition_and_timing(case):
    made, claims = case.card.composition, case.claims

    def is_extreme(claim):
        stated = claim.stated_probability
        return claim.bin in "AE" if stated is None else not 0.15 < stated < 0.85

    assert (made.undated, made.affiliated, made.extreme, made.prospective) == approx(
        (
            fmean(not claim.deadline for claim in claims),
            fmean(tagged(claims, "affiliated")),
            fmean(map(is_extreme, claims)),
            fmean(all(tagged(own, "prospective")) for own in case.clusters),
        )
    )
    assert made.concentration == max(map(len, case.clusters)) / sum(map(len, case.clusters))
    assert made.median_lead_months == median(naive.months(c.said_on, c.due) for c in claims)
    assert made.most_deadlines == max(Counter(claim.event for claim in claims).values())
    days = [(c.due, c.outcome.happened_on) for c in claims if c.state == "false"]
    late = [naive.months(due, on) for due, on in days if on and on <= naive.AS_OF]
    assert astuple(case.card.timing) == approx((len(late), *np.percentile(late, [25, 50, 75])))


def test_pairs_and_reference_rows():
    rows, scores = scored(0)
    everyone = {card.name: naive.clusters(naive.claims(*rows, card.name)) for card in scores}
    assert [(pair.a, pair.b) for pair in scores.pairs] == [("P0", "P1"), ("P0", "P2"), ("P1", "P2")]
    for pair in scores.pairs:
        a, b = ({own[0].event: naive.brier(own) for own in everyone[n]} for n in (pair.a, pair.b))
        gaps = [a[event] - b[event] for event in a if event in b]
        expected = (len(gaps), fmean(gaps), *naive.interval(gaps, fmean, RESAMPLES))
        assert astuple(pair.difference) == approx(expected)
        signs = Counter(np.sign(np.round(gaps, 9)))
        assert (pair.wins, pair.ties, pair.losses) == (signs[-1], signs[0], signs[1])

    pooled = [own for each in everyone.values() for own in each if all(c.base_rate for c in own)]
    events = [
        [naive.brier(own, "base_rate") for own in pooled if own[0].event == event]
        for event in sorted({own[0].event for own in pooled})
    ]

    def mean(sample):
        return fmean(score for event in sample for score in event)

    expected = (len(pooled), mean(events), *naive.interval(events, mean, RESAMPLES))
    people = fmean(map(naive.brier, pooled))
    assert astuple(scores.references["base_rate"]) == approx((*expected, people))
