"""The method's worked examples, and each rule at its edges."""

from dataclasses import astuple
from datetime import date

import numpy as np
import pytest
from pytest import approx
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score

import brierbook
from brierbook.model.claims import ClaimBook, Decision, Item, Outcome, Person, Price, Rejection
from brierbook.reports.claims.results import ClaimScores
from brierbook.rules.claims.loading import built_in
from brierbook.scoring.claims import bootstrap
from tests import naive_claims as naive

day = date.fromisoformat
TODAY = day("2026-09-14")


def item(event="E", said="2020-01-01", due="2021-01-01", words="A", person="P", **more):
    name = f"{person}-{event}-{said}-{due}-{words}"
    return Item(person, name, event, day(said), due and day(due), words, **more)


def never(event="E"):
    return Outcome(event, None, "not_occurred", None, TODAY)


def happened(on, event="E"):
    return Outcome(event, None, "occurred", day(on))


def score(items, outcomes=None, as_of=TODAY, **more):
    outcomes = outcomes or [never(event) for event in {each.event for each in items}]
    book = ClaimBook.of(items, outcomes, **more)
    return ClaimScores.of(book, built_in("psychiatry"), as_of, details=True)


def record(person, words):
    """One claim in each of these bins, on events that never happened."""
    return [item(f"E{n:02}", words=word, person=person) for n, word in enumerate(words)]


def test_six_deadlines_for_one_event_are_one_vote_of_0_757():
    dues = ["2021-12-31", "2022-12-31", "2023-06-30", "2023-12-31", "2024-06-30", "2024-08-31"]
    scores = score([item(due=due, words=word) for due, word in zip(dues, "AAAAAB", strict=True)])
    assert scores.details["brier"].to_list() == approx([0.81] * 5 + [0.49])
    assert scores.details["cluster_brier"].round(3).unique().to_list() == [0.757]
    card = scores["P"]
    assert (card.n, card.tier, card.brier, card.composition.most_deadlines) == (1, "T0", None, 6)


def test_a_compound_claim_is_two_clusters_that_wait_for_their_deadline():
    items = [item(event, "2026-01-01", "2026-12-31", statement="both") for event in "XY"]
    card = score(items)["P"]
    assert (card.n, card.states["pending"]) == (0, 2)

    outcomes = [happened("2026-06-01", "X"), never("Y")._replace(checked_through=day("2026-12-31"))]
    early, due = (score(items, outcomes, day(on)) for on in ("2026-12-30", "2026-12-31"))
    assert (early["P"].n, early.details["state"].to_list()) == (0, ["known_true", "pending"])
    assert (due["P"].n, due.details["brier"].to_list()) == (2, approx([0.01, 0.81]))


def test_an_earlier_day_knows_nothing_of_later_statements_or_outcomes():
    items = [item(due="2025-01-01"), item(said="2023-01-01", due="2025-01-01", words="E")]
    then = score(items, [happened("2024-01-01")], day("2022-01-01"))
    assert then.details["probability", "state"].rows() == [(approx(0.9), "pending")]
    assert [note.code for note in then.notes] == ["later"]


def test_an_ambiguous_item_is_void_and_merges_with_no_other():
    details = score([item(), item(words="E", void="AMBIGUOUS")]).details
    expected = [(approx(0.9), "false", None), (approx(0.1), "void", "AMBIGUOUS")]
    assert details["probability", "state", "void"].rows() == expected


@pytest.mark.parametrize(
    ("condition", "code"),
    [(never("IF"), "CONDITION_UNMET"), (Outcome("IF", None, "unresolvable"), "UNRESOLVABLE")],
)
def test_a_void_claim_gives_its_reason(condition, code):
    assert score([item(condition="IF")], [never(), condition]).details["void"].to_list() == [code]


def test_an_event_from_before_the_statement_is_flagged():
    assert [note.code for note in score([item()], [happened("2019-12-31")]).notes] == ["known"]
    assert score([item()], [happened("2020-01-01")]).notes == ()


@pytest.mark.parametrize(
    ("due", "name", "rate"),
    [
        ("2023-01-01", "phase3_to_approval_psychiatry", 0.563),
        ("2022-12-31", "phase3_to_approval_psychiatry", 0.2815),
        (None, "phase3_to_approval_psychiatry", 0.2815),
        ("2020-01-20", "pdufa_extension", 0.12),
        ("2023-01-01", "generic_binary_company_event", None),
    ],
)
def test_a_base_rate_is_halved_for_a_window_under_the_median(due, name, rate):
    details = score([item(said="2020-01-15", due=due, base_class=name)]).details
    assert details["base_rate"].to_list() == [rate]


@pytest.mark.parametrize(
    ("quoted", "closes", "counts"),
    [
        ("2020-03-10", "2020-12-31", True),
        ("2020-03-03", "2020-12-31", True),
        ("2020-03-02", "2020-12-31", False),
        ("2020-03-11", "2020-12-31", False),
        ("2020-03-09", "2021-03-31", True),
        ("2020-03-09", "2021-04-01", False),
        ("2020-03-09", "2020-09-30", True),
        ("2020-03-09", "2020-09-29", False),
    ],
)
def test_a_price_counts_for_seven_days_on_a_question_within_a_quarter(quoted, closes, counts):
    prices = [Price("E", day(quoted), day(closes), 0.4)]
    details = score([item(said="2020-03-10", due="2020-12-31")], prices=prices).details
    assert details["market_price"].to_list() == [0.4 if counts else None]


def test_the_last_price_counts_unless_the_item_has_its_own():
    quotes = [("2019-12-30", 0.1), ("2019-12-30", 0.2), ("2019-12-28", 0.3)]
    prices = [Price(event, day(on), day("2021-01-01"), p) for event in "EF" for on, p in quotes]
    details = score([item("E"), item("F", market_price=0.6), item("G")], prices=prices).details
    assert details["market_price"].to_list() == [0.2, 0.6, None]


@pytest.mark.parametrize(
    ("n", "tier", "calibrated", "decomposed"),
    [(9, "T0", 0, 0), (10, "T1", 0, 0), (19, "T1", 0, 0), (20, "T1", 1, 0), (30, "T2", 1, 1)],
)
def test_each_figure_waits_for_its_minimum(n, tier, calibrated, decomposed):
    card = score(record("P", "A" * n))["P"]
    shown = (card.brier, card.default_interval, card.hit_rate.value, card.variants["kent"].value)
    assert [figure is not None for figure in shown] == [n >= 10] * 4
    assert (card.tier, len(card.calibration), bool(card.decomposition)) == (
        tier,
        calibrated,
        decomposed,
    )


def test_the_block_without_ties_needs_ten_on_both_sides():
    def card(tied):
        items = record("P", "A" * (10 + tied))
        return score([e._replace(tags=("affiliated",) * (n < tied)) for n, e in enumerate(items)])[
            "P"
        ]

    assert (card(9).non_affiliated, card(9).variants["non_affiliated"].n) == (None, 10)
    assert card(10).non_affiliated.brier.value == approx(0.81)


def test_thin_bins_join_their_neighbours_toward_even_odds():
    card = score(record("P", "AAAA" + "B" * 14 + "DDEE"))["P"]
    assert [(b.bins, b.n) for b in card.calibration] == [(("A", "B"), 18), (("D", "E"), 4)]


def test_a_confident_denial_is_binned_with_never_and_murphy_is_then_exact():
    items = [e._replace(asserts=n < 15) for n, e in enumerate(record("P", "A" * 30))]
    card = score(items)["P"]
    assert [(b.bins, b.n) for b in card.calibration] == [(("A",), 15), (("E",), 15)]
    assert astuple(card.decomposition) == approx((0.41, 0, 0, 0))


def test_only_people_of_one_coverage_tier_whose_intervals_lie_apart_are_ranked():
    records = {"good": "E" * 10, "bad": "AB" * 5, "also bad": "AAB" * 4, "few": "E" * 9}
    records |= {"searched": "C" * 10, "unstated": "C" * 10, "twin 1": "D" * 10, "twin 2": "D" * 13}
    tiers = {"searched": "C", "unstated": None, "twin 1": "B", "twin 2": "B"}
    scores = score(
        [each for name, words in records.items() for each in record(name, words)],
        people=[Person(name, tiers.get(name, "A")) for name in records],
    )
    ranks = {card.name: astuple(card.rank) for card in scores if card.rank}
    assert ranks == {"good": (1, 1, 3), "also bad": (2, 3, 3), "bad": (2, 3, 3)}
    assert "good is clearly first in coverage tier A" in scores.summary


def test_the_default_interval_is_the_one_that_any_forecaster_gets():
    words = "EEEEEEEEDE"
    card = score(record("P", words))["P"]
    same = brierbook.score([{"probability": naive.WORDS[word], "outcome": "no"} for word in words])
    assert astuple(card.default_interval) == approx(astuple(same["me"].brier))
    assert card.default_interval.high > 3 * card.brier.high


def test_shares_count_statements_and_have_wilsons_interval():
    reasons = [
        ("VAGUE", None),
        ("SATIRE", None),
        *(("REPORT", r) for r in (True, True, False, None)),
    ]
    items = [item("X", statement="both"), item("Y", statement="both"), item("Z")]
    card = score(items, rejections=[Rejection("P", r, None, held) for r, held in reasons])["P"]
    for share, (hits, n) in [(card.composition.scoreable, (2, 7)), (card.reports, (2, 3))]:
        assert astuple(share) == approx(
            (n, hits / n, *binomtest(hits, n).proportion_ci(0.95, "wilson"))
        )
    assert card.composition.not_admitted == {"REPORT": 4, "SATIRE": 1, "VAGUE": 1}
    others = [Rejection("Q", "VAGUE")]
    assert score(items, rejections=others)["P"].composition.scoreable.value is None


def test_kappas_equal_those_of_scikit_learn():
    rng = np.random.default_rng(0)

    def decision():
        due = [None, TODAY][rng.integers(2)]
        return Decision(
            rng.random() < 0.7, rng.choice(["X", "Y"]), due, rng.choice(list("ABE")), True
        )

    pairs = [(a, a if rng.random() < 0.5 else decision()) for a in (decision() for _ in range(80))]
    found = score([item()], decisions=pairs).agreement
    admitted = [(a, b) for a, b in pairs if a.admit and b.admit]

    def expected(field, among=admitted, **options):
        sides = ([str(getattr(pair[n], field)) for pair in among] for n in (0, 1))
        return approx((len(among), cohen_kappa_score(*sides, **options)))

    assert astuple(found["admit"]) == expected("admit", pairs)
    assert [astuple(found[name]) for name in ("event", "deadline", "bin")] == [
        expected(name) for name in ("event", "deadline", "bin")
    ]
    assert astuple(found["bin_weighted"]) == expected("bin", weights="linear", labels=list("ABCDE"))
    assert astuple(found["asserts"]) == (len(admitted), None)


def test_the_bootstrap_of_many_records_is_each_one_s_own(monkeypatch):
    monkeypatch.setattr(bootstrap, "_RECORDS_AT_ONCE", 2)
    sizes = np.array([3, 40, 3, 3, 1])
    values, starts = np.random.default_rng(0).random(sizes.sum()), sizes.cumsum() - sizes
    values[values < 0.5] = 0

    def inverse(mean):
        return np.divide(1, mean, out=np.full_like(mean, np.nan), where=mean > 0)

    found = bootstrap.intervals(values[None], starts, sizes, inverse, built_in().bootstrap)
    for own, bounds in zip(np.split(values, starts[1:]), found.T, strict=True):
        expected = (
            naive.interval(own, lambda s: len(s) / sum(s) if any(s) else None, 2000)
            if own.any()
            else [np.nan] * 2
        )
        assert bounds == approx(expected, nan_ok=True)


def test_pairs_of_very_many_people_are_given_one_person_at_a_time():
    book = ClaimBook.of(
        [each for n in range(101) for each in record(f"P{n}", "ABCDE")],
        [never(f"E{n:02}") for n in range(5)],
    )
    everyone, one = (ClaimScores.of(book, built_in(), TODAY, person=p) for p in (None, "p7"))
    assert (everyone.pairs, [note.code for note in everyone.notes]) == ((), ["pairs"])
    assert [(pair.a, pair.ties) for pair in one.pairs] == [("P7", 5)] * 100
