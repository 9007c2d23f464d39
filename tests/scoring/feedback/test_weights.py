"""Weights, the consensus that they give, and the calibration block."""

import math
from datetime import date, timedelta
from random import Random
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from brierbook import weigh

TODAY = date(2031, 3, 31)


def row(who, question, probability, outcome="yes", ago=1, domain="work", **more):
    known = {"known_at": f"{TODAY - timedelta(ago)}T12:00:00Z"} if outcome else {}
    said = {"forecaster": who, "question": str(question), "probability": probability}
    return said | {"outcome": outcome, "domain": domain, **known, **more}


def scoring(who, brier, question="q", **more):
    return row(who, question, 1 - math.sqrt(brier), **more)


def weighed(rows, **options):
    return weigh(rows, as_of=f"{TODAY}T12:00:00Z", **options)


def test_the_published_ratio_and_the_line_of_disqualification():
    briers = {"A": 0.10, "B": 0.35, "C": 0.40, "D": 0.41}
    a, b, c, d = weighed([scoring(*each) for each in briers.items()]).weights
    assert round(a.weight / b.weight, 2) == 2.67
    assert a.weight + b.weight + c.weight == approx(1)
    assert [(each.disqualified, each.weight > 0) for each in (c, d)] == [
        (False, True),
        (True, False),
    ]


@given(
    st.dictionaries(
        st.tuples(st.sampled_from("ABC"), st.integers(0, 11)), st.integers(0, 20), min_size=1
    )
)
def test_the_weights_are_those_of_a_naive_twin(said):
    def facts(q):
        return {"outcome": ["no", "yes"][q % 2], "ago": 3 * q, "domain": "xy"[q % 3 == 0]}

    def brier(who, domain, ages):
        own = [
            (p / 20 - q % 2) ** 2
            for (name, q), p in said.items()
            if (name, facts(q)["domain"]) == (who, domain) and 3 * q in ages
        ]
        return fmean(own) if own else None

    rows = [row(who, q, p / 20, **facts(q)) for (who, q), p in said.items()]
    found = {(w.forecaster, w.domain): w for w in weighed(rows, scale="fraction").weights}
    whole = {(who, domain): brier(who, domain, range(30)) for who in "ABC" for domain in "xy"}
    raw = {k: (round(b, 9) <= 0.4) / (b + 0.05) for k, b in whole.items() if b is not None}
    assert found.keys() == raw.keys()
    for key, own in found.items():
        total = sum(each for (_, domain), each in raw.items() if domain == key[1])
        assert (own.brier, own.weight) == approx((whole[key], total and raw[key] / total))
        later, earlier = brier(*key, range(15)), brier(*key, range(15, 30))
        change = None if None in (later, earlier) else round(later - earlier, 9)
        word = (
            change is not None
            and ["stable", "degrading", "improving"][(change > 0.02) - (change < -0.02)]
        )
        assert own.trend == (word or None)


def test_a_cluster_counts_once():
    rows = [scoring("A", 0.36, n, cluster="same") for n in range(3)] + [
        scoring("A", 0, cluster="c")
    ]
    [found] = weighed(rows).weights
    assert (found.n, found.brier) == (2, approx(0.18))


@pytest.mark.parametrize(
    ("briers", "expected"),
    [
        ({"A": 0.05, "B": 0.15}, (0.9 * 10 + 0.3 * 5) / 15),
        ({"A": 0.05, "B": 0.5}, 0.9),
        ({"A": 0.05}, (0.9 * 10 + 0.3 / 0.3) / (10 + 1 / 0.3)),
        ({"A": 0.6, "B": 0.5}, 0.6),
    ],
    ids=["both", "one disqualified", "a newcomer", "all disqualified"],
)
def test_the_weighted_consensus(briers, expected):
    rows = [scoring(*each) for each in briers.items()] + [scoring("B", 0, "other", domain="sport")]
    rows += [row("A", "next", 0.9, None), row("B", "next", 0.3, None)]
    found = weighed(rows, question="next")
    assert (found.consensus.values, found.consensus.unweighted) == (
        [approx(expected)],
        [approx(0.6)],
    )
    assert ("disqualified" in [note.code for note in found.notes]) == (min(briers.values()) > 0.4)


def block(said):
    rows = [row("A", n, p, "yes" if happened else "no") for n, (p, happened) in enumerate(said)]
    return weighed(rows, forecaster="A").calibration


def test_a_block_advises_on_the_range_that_is_off():
    found = block([(0.7, n < 16) for n in range(40)] + [(0.1, n < 2) for n in range(20)])
    assert (found.n, found.label, found.bias) == (60, "needs improvement", "overestimates")
    [advice] = found.advice
    assert (advice.from_, advice.to, advice.n, advice.observed) == approx((0.6, 0.8, 40, 0.4))
    assert "60 to 80%, 40% of 40 happened: go 12 to 30 points lower" in found.text


def test_a_short_record_gets_no_advice_and_an_old_one_no_block():
    found = block([(0.95, False)] * 3)
    assert (found.n, found.lean, found.bias, found.advice) == (3, approx(0.95), None, ())
    assert weighed([row("A", "q", 0.9, ago=31)], forecaster="A").calibration.text == ""


def test_a_calibrated_forecaster_is_seldom_told_to_change():
    random = Random(1)
    chances = ([random.randint(1, 99) / 100 for _ in range(40)] for _ in range(100))
    blocks = [block([(p, random.random() < p) for p in own]) for own in chances]
    assert sum(bool(each.advice) for each in blocks) <= 8
    assert sum(bool(each.bias) for each in blocks) <= 8


def test_the_command_on_a_file_without_dates(command, file):
    path = file("forecaster,question,probability,outcome\nA,q,0.9,yes\nB,q,0.6,yes\nB,r,?!,no\n")
    [first, _] = command("weights", path, "--format", "json").json["weights"]
    assert first == {"forecaster": "A", "domain": None, "n": 1, "brier": approx(0.01)} | {
        "weight": approx(0.21 / 0.27),
        "disqualified": False,
        "trend": None,
    }
    run = command("weights", path)
    assert ("0.778" in run.out, "no date" in run.err, "1 unusable" in run.err) == (True,) * 3
    assert "for the ledger" in command("weights", path, "--cohort", "human").err
